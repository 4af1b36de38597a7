//go:build apps

// Package host installs real applications and runs them on loopback for tests.
// Each application has a file with one function, such as Gitea, that installs it
// if need be and starts it with fresh data. It is stopped when the test ends.
package host

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// User is the name of the administrator of every application that has accounts.
const User = "ada"

// App is a running application.
type App struct {
	Name    string
	Version string
	// URL is where a browser reaches the application, through Traffic's proxy. It has no final slash.
	URL string
	// DirectURL is the application's own address. What is sent there is not recorded.
	DirectURL string
	// Port is the port of DirectURL.
	Port int
	// Password is the password of User.
	Password string
	// Dir holds the application's data, and is the home and working folder of its processes.
	Dir string
	// Traffic records all that passes through URL.
	Traffic *Traffic

	t      testing.TB
	env    []string            // of every process
	server *syscall.Credential // who runs the servers, if not the user of the test
	path   []string            // folders searched for programs, before those of PATH
}

// newApp reserves a folder and addresses for an application that is yet to be started.
func newApp(t testing.TB, name string) *App {
	t.Helper()
	// Not t.TempDir: its path is too long for the Unix sockets of databases.
	dir, err := os.MkdirTemp("", name+"-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })

	app := &App{Name: name, Password: NewPassword(), Dir: dir, Port: FreePort(t), t: t}
	app.DirectURL = fmt.Sprintf("http://127.0.0.1:%d", app.Port)
	app.Traffic, app.URL = record(t, app.DirectURL)

	// Update checks and telemetry are turned off in each application's settings. This catches one that was missed.
	refuser := refusingProxy(t)
	app.env = []string{
		"HOME=" + dir, "LANG=C.UTF-8", "DO_NOT_TRACK=1",
		"HTTP_PROXY=" + refuser, "HTTPS_PROXY=" + refuser, "NO_PROXY=127.0.0.1,localhost",
		"http_proxy=" + refuser, "https_proxy=" + refuser, "no_proxy=127.0.0.1,localhost",
	}
	return app
}

// NewPassword returns a fresh password that meets the usual rules.
func NewPassword() string {
	text := rand.Text()
	return text[:8] + "-7" + strings.ToLower(text[8:16])
}

// NewChosenPassword returns a fresh password of the kind that people make up, which only its label gives away.
func NewChosenPassword() string {
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[mathrand.IntN(len(list))]
	}
	return fmt.Sprint(pick("Marble Cactus Dolphin Garlic Hammer Oyster Saddle Walnut Velvet Timber"), 10+mathrand.IntN(90),
		pick("kitten napkin ladder pencil rabbit ginger lizard meadow harvest jacket"))
}

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// File returns the path of a file in the application's folder.
func (a *App) File(name string) string { return filepath.Join(a.Dir, name) }

// Read returns the text of a file in the application's folder.
func (a *App) Read(name string) string {
	a.t.Helper()
	text, err := os.ReadFile(a.File(name))
	require.NoError(a.t, err)
	return string(text)
}

// Find returns the name of the one file in the application's folder that matches a pattern of filepath.Glob.
func (a *App) Find(pattern string) string {
	a.t.Helper()
	names, err := fs.Glob(os.DirFS(a.Dir), pattern)
	require.NoError(a.t, err)
	require.Len(a.t, names, 1, pattern)
	return names[0]
}

// Write makes a file in the application's folder, and the folders above it.
func (a *App) Write(name, text string) {
	a.t.Helper()
	require.NoError(a.t, os.MkdirAll(filepath.Dir(a.File(name)), 0o700))
	require.NoError(a.t, os.WriteFile(a.File(name), []byte(text), 0o600))
}

// configure is Write for a template, in which {{dir}}, {{port}}, {{url}}, {{user}} and {{password}} stand for the application's.
func (a *App) configure(name, template string) {
	a.t.Helper()
	a.Write(name, strings.NewReplacer(
		"{{dir}}", a.Dir, "{{port}}", fmt.Sprint(a.Port), "{{url}}", a.URL, "{{user}}", User, "{{password}}", a.Password,
	).Replace(template))
}

// patch replaces a text in a file of the application's folder. Debian builds the system's paths into some programs.
func (a *App) patch(name, old, replacement string) {
	a.t.Helper()
	text := a.Read(name)
	require.Contains(a.t, text, old, name)
	a.Write(name, strings.ReplaceAll(text, old, replacement))
}

// SQLite runs a query on a database in the application's folder, and returns a line for each row.
func (a *App) SQLite(database, query string) []string {
	a.t.Helper()
	NeedDebian(a.t, "sqlite3")
	return lines(a.Run("sqlite3", "-cmd", ".timeout 10000", a.File(database), query))
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
