//go:build apps

package host

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const startTimeout = 3 * time.Minute

// command prepares a program to run in the application's folder and environment.
func (a *App) command(program string, args ...string) *exec.Cmd {
	search := strings.Join(append(slices.Clone(a.path), os.Getenv("PATH")), string(filepath.ListSeparator))
	// env looks the program up in the new PATH, which exec.Command would not.
	cmd := exec.Command("env", append([]string{"PATH=" + search, program}, args...)...)
	cmd.Dir, cmd.Env = a.Dir, a.env
	return cmd
}

// Run runs a program in the application's folder and environment, and returns its trimmed output.
func (a *App) Run(program string, args ...string) string {
	a.t.Helper()
	return a.RunWithInput("", program, args...)
}

// RunWithInput is Run with text on standard input.
func (a *App) RunWithInput(input, program string, args ...string) string {
	a.t.Helper()
	var stderr bytes.Buffer
	cmd := a.command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	output, err := cmd.Output()
	require.NoError(a.t, err, "%s %q:\n%s%s", program, args, output, &stderr)
	return strings.TrimSpace(string(output))
}

// spawn starts a server and waits until it is ready. It is killed, with its children, when the test ends.
func (a *App) spawn(ready func() bool, program string, args ...string) {
	a.t.Helper()
	logName := filepath.Base(program) + ".out"
	log, err := os.Create(a.File(logName))
	require.NoError(a.t, err)
	defer log.Close()

	cmd := a.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL, Credential: a.server}
	require.NoError(a.t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	a.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		<-exited
	})

	deadline := time.After(startTimeout)
	for !ready() {
		select {
		case <-exited:
			a.t.Fatalf("%s exited:\n%s", program, a.Read(logName))
		case <-deadline:
			a.t.Fatalf("%s was not ready after %v:\n%s", program, startTimeout, a.Read(logName))
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// dropRoot hands the folder and the servers yet to be started to the user nobody, if the test runs as root.
func (a *App) dropRoot() {
	a.t.Helper()
	const nobody = 65534
	if os.Geteuid() == 0 {
		a.Run("chown", "--recursive", fmt.Sprint(nobody), a.Dir)
		a.server = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}

// serve starts the application's web server, and waits until it answers for a path.
func (a *App) serve(path, program string, args ...string) {
	a.t.Helper()
	a.spawn(func() bool {
		response, err := client.Get(a.DirectURL + path)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode < http.StatusInternalServerError && response.StatusCode != http.StatusNotFound
	}, program, args...)
}

// listening reports whether the application's port is open.
func (a *App) listening() bool {
	conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", a.Port))
	return err == nil && conn.Close() == nil
}

var client = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Request sends a request straight to the application, and returns the status and the body.
// A body is sent as JSON unless a header, given as "Name: value", says otherwise.
func (a *App) Request(method, path, body string, headers ...string) (int, string) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.DirectURL+path, strings.NewReader(body))
	require.NoError(a.t, err)
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	require.NoError(a.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(a.t, err)
	return response.StatusCode, string(answer)
}

// API is Request for a call that must succeed and answers in JSON.
func (a *App) API(method, path, body string, headers ...string) gjson.Result {
	a.t.Helper()
	status, answer := a.Request(method, path, body, headers...)
	require.Less(a.t, status, http.StatusMultipleChoices, "%s %s: %s", method, path, answer)
	return gjson.Parse(answer)
}

// Accepts reports whether the application serves a path to a request with these headers.
func (a *App) Accepts(path string, headers ...string) bool {
	a.t.Helper()
	status, _ := a.Request(http.MethodGet, path, "", headers...)
	return status == http.StatusOK
}

// BasicAuth returns the header for HTTP Basic authentication.
func BasicAuth(user, password string) string {
	request := http.Request{Header: http.Header{}}
	request.SetBasicAuth(user, password)
	return "Authorization: " + request.Header.Get("Authorization")
}
