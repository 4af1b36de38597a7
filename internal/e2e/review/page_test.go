// Package review_test uses the HAR review page in a real browser.
package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

func press(t *testing.T, page *rig.Window, keys ...string) {
	for _, key := range keys {
		event := proto.InputDispatchKeyEvent{Type: "keyDown", Key: key, WindowsVirtualKeyCode: map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key]}
		if key == "Enter" {
			event.Text = "\r"
		}
		require.NoError(t, page.Do(t.Context(), event))
	}
}

// tabTo presses Tab until a button with that text has the focus.
func tabTo(t *testing.T, page *rig.Window, text string) {
	for range 60 {
		if strings.HasPrefix(page.Eval(`document.activeElement.matches("button") && document.activeElement.textContent`).Str, text) {
			return
		}
		press(t, page, "Tab")
	}
	require.FailNow(t, "the keyboard does not reach "+text)
}

func TestReviewingAHARThatAnAgentCaptured(t *testing.T) {
	dir, site, missed := t.TempDir(), agenttest.NewSite(t), agenttest.Token()
	const markup = `<img src=x onerror="document.title='ran'">`
	site.Handle("/api", agenttest.Reply("application/json", fmt.Sprintf(`{"note":%q,"grant":%q}`, markup, missed)))
	a := agenttest.New(t, protocol.Config{OutputDir: dir})
	a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
	a.Open(site.Page("/", `<script>fetch('/api?colour=sea+green')</script>`))
	a.Call("browser_network_get_har", `{"save_as":"run.har"}`)
	path := func(name string) string { return filepath.Join(dir, name) }
	captured, err := os.ReadFile(path("run.har"))
	require.NoError(t, err)
	// What a browser's own export would have besides.
	raw := strings.Replace(string(captured), `"headers": [`, `"headers": [{"name":"Cookie","value":"theme=dark-blue"},`, 1)
	require.NoError(t, os.WriteFile(path("run.har"), []byte(raw), 0o600))
	review, err := har.StartReview(t.Context(), path("run.har"), path("decisions"), har.Files{HAR: path("clean"), Report: path("report"), Manifest: path("my manifest")}, har.Options{})
	require.NoError(t, err)
	defer review.Close()

	browser := agenttest.NewOwnBrowser(t)
	browser.Start("--disable-extensions", "--remote-debugging-port=0", "about:blank")
	page := rig.NewPerson(t, browser.Data).Find("about:blank")
	require.NoError(t, page.Do(t.Context(), proto.PageNavigate{URL: review.URL()}))
	page.AwaitText(missed)
	assert.Empty(t, page.Eval(`location.hash`).Str)

	tabTo(t, page, "grant")
	press(t, page, "ArrowDown")
	page.AwaitText("sea+green")
	tabTo(t, page, "Redact this name")
	press(t, page, "Enter")
	page.AwaitText("Saved: Redact every value named colour.")
	tabTo(t, page, "Redact this value")
	press(t, page, "Enter")
	page.AwaitText("Decisions (2)")

	page.Eval(`document.getElementById("to-removed").click()`)
	page.Eval(`document.querySelector('[title=theme]').click()`)
	page.AwaitText("theme=[REDACTED]")
	assert.NotContains(t, page.Eval(`document.documentElement.outerHTML`).Str, "dark-blue")
	page.Press("Show the original")
	page.AwaitText("theme=dark-blue")
	page.Press("Keep this value")
	page.AwaitText("1 overruled")

	page.Press("Entries")
	page.AwaitText("2 of 2 entries")
	page.Eval(`text.value = "ONERROR"; filter.oninput()`)
	page.AwaitText("1 of 1 entry")
	page.Eval(`document.querySelector('#rows button').click()`)
	page.AwaitText(`<img src=x onerror=`)
	assert.Equal(t, "seawall review 0", page.Eval(`document.title + " " + document.images.length`).Str)
	page.Press("Drop this entry")
	page.AwaitText("It is dropped")
	page.Press("Undo")
	page.AwaitText("Undone.")
	page.Eval(`document.querySelector('#entry input').value = "onerror"`)
	page.Press("Redact this text")
	page.AwaitText(`<img src=x [REDACTED]=`)

	page.Press("Export")
	page.AwaitText("seawall har sign --manifest '" + path("my manifest") + "' --key")
	clean, err := os.ReadFile(path("clean"))
	require.NoError(t, err)
	assert.NotRegexp(t, missed+"|sea.green", string(clean))
	assert.Contains(t, string(clean), "theme=dark-blue")
}
