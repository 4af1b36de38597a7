// Package files_test checks downloads, the reading of files and printing, through real calls.
package files_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	_ "github.com/seawall/seawall/files/pdfium"
	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// user is an agent and the site that it visits.
type user struct {
	*agenttest.Agent
	site *agenttest.Site
}

func visit(a *agenttest.Agent) user { return user{a, agenttest.NewSite(a.T)} }

func attachment(name, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name))
		_, _ = io.WriteString(w, body)
	}
}

// download fetches a file, and returns the name that the agent is told.
func (u user) download(name, body string) string {
	u.T.Helper()
	result := u.Open(u.site.Handle("/get/"+name, attachment(name, body)))
	saved := result.Get(`events.#(outcome=="saved").file`).Str
	require.NotEmpty(u.T, saved, result.Raw)
	return saved
}

// read returns all of a file's text.
func (u user) read(name string) string {
	u.T.Helper()
	var text strings.Builder
	for page := u.Call("browser_read_file", `{"name":%q}`, name); ; {
		text.WriteString(page.Get("content").Str)
		if !page.Get("truncated").Bool() {
			return text.String()
		}
		page = u.Call("browser_read_file", `{"cursor":%s,"max_bytes":300000}`, page.Get("next_cursor").Raw)
	}
}

// zipOf makes an archive of names and their contents.
func zipOf(t testing.TB, pairs ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(pairs); i += 2 {
		member, err := archive.Create(pairs[i])
		require.NoError(t, err)
		_, err = io.WriteString(member, pairs[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return file.String()
}

// run returns what a program of poppler or tesseract prints.
func run(t testing.TB, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	require.NoError(t, err, "%s; run make fixtures", program)
	return string(out)
}
