package extension_test

import (
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// BenchmarkSources times a snapshot and a click in the same Chromium, launched and through the extension.
func BenchmarkSources(b *testing.B) {
	page := agenttest.NewSite(b).Page("/", `<button onclick="n.textContent++">Add</button><p id="n">0</p>`+strings.Repeat(`<p>A row of text with <a href="/x">a link</a></p>`, 50))
	for _, source := range []string{"launched", "extension"} {
		b.Run(source, func(b *testing.B) {
			config := protocol.Config{BrowserPath: agenttest.FullBrowser(b)}
			if source == "extension" {
				browser := agenttest.NewOwnBrowser(b)
				config = protocol.Config{Extension: true, ExtensionPairing: browser.Pairing}
				browser.Start("about:blank")
			}
			a := agenttest.New(b, config)
			a.Open(page)
			for tool, arguments := range map[string]string{"accessibility_snapshot": `{}`, "click": `{"ref":"` + a.Ref("Add") + `"}`} {
				call := func(b *testing.B) {
					if result, err := a.Server.Call(b.Context(), "browser_"+tool, []byte(arguments)); err != nil || result.IsError() {
						b.Fatal(err, result.Text())
					}
				}
				for range 100 { // the browser is still starting its own services
					call(b)
				}
				b.Run(tool, func(b *testing.B) {
					for b.Loop() {
						call(b)
					}
				})
			}
		})
	}
}
