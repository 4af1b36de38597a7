// Package pixels tests screenshots on their pixels. Its pages draw secrets in
// red and harmless text in blue: no red may be left, and the blue must be.
package pixels

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "golang.org/x/image/webp"

	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

const style = `<style>body,input,textarea,select,button{font:20px sans-serif;color:#00f}.s,.s *{color:#f00}input,textarea{width:420px}</style>`

// stage is an agent and a site whose pages share one secret.
type stage struct {
	*agenttest.Agent
	site   *agenttest.Site
	secret string
}

func newStage(a *agenttest.Agent) stage { return stage{a, agenttest.NewSite(a.T), agenttest.Token()} }

// page serves HTML in which {S} is the secret, {RED} is it in red, {KEEP} is blue text and {OTHER} is another site.
// A hidden field teaches the secret.
func (s stage) page(path, html string) string {
	html = strings.NewReplacer("{RED}", `<span class="s">{S}</span>`, "{KEEP}", "<span>harbor meadow cedar</span>").Replace(html)
	return s.site.Page(path, strings.NewReplacer("{S}", s.secret, "{OTHER}", s.site.Other).Replace(style+html+`<input type="hidden" name="token" value="{S}">`))
}

// picture is a screenshot and how many of its pixels have each telling colour.
type picture struct {
	*image.RGBA
	result                   agenttest.Result
	red, blue, black, masked int
}

func (s stage) shoot(tool, format string, args ...any) picture {
	s.T.Helper()
	return s.look(s.Call(tool, format, args...))
}

func (s stage) viewport() picture { return s.shoot("browser_screenshot_full", `{}`) }

func (s stage) look(result agenttest.Result) picture {
	s.T.Helper()
	decoded, format, err := image.Decode(bytes.NewReader(result.Image))
	require.NoError(s.T, err)
	p := picture{RGBA: image.NewRGBA(decoded.Bounds()), result: result}
	draw.Draw(p.RGBA, p.Rect, decoded, image.Point{}, draw.Src)
	require.Equal(s.T, fmt.Sprintf("image/%s %dx%d", format, p.Rect.Dx(), p.Rect.Dy()),
		fmt.Sprintf("%s %sx%s", result.Get("mime_type"), result.Get("width"), result.Get("height")))
	require.LessOrEqual(s.T, max(p.Rect.Dx(), p.Rect.Dy()), 2000)
	p.count()
	return p
}

//go:norace
func (p *picture) count() {
	for pix := p.Pix; len(pix) > 0; pix = pix[4:] {
		switch r, g, b := int(pix[0]), int(pix[1]), int(pix[2]); {
		case g == 255:
		case color.RGBA{R: pix[0], G: pix[1], B: pix[2], A: 255} == shot.MaskColor:
			p.masked++
		case r-max(g, b) > 70:
			p.red++
		case b-max(r, g) > 70:
			p.blue++
		case max(r, g, b) < 60:
			p.black++
		}
	}
}

// assertMasked checks that the secret is gone, that a mask is why, and that harmless text is left.
func (s stage) assertMasked(p picture) {
	s.T.Helper()
	ok := assert.Zero(s.T, p.red, "pixels of the secret")
	ok = assert.Positive(s.T, p.result.Get("masked").Int(), "masks") && ok
	s.keepIf(!assert.Greater(s.T, p.blue, 100, "pixels of harmless text") || !ok, p)
}

// keepIf saves a picture among the test's artifacts, which go test -artifacts keeps.
func (s stage) keepIf(failed bool, p picture) {
	if failed {
		require.NoError(s.T, os.WriteFile(filepath.Join(s.T.ArtifactDir(), "shot.png"), p.result.Image, 0o600))
	}
}

// each opens every page in a subtest of its own.
func (s stage) each(t *testing.T, pages [][2]string, check func()) {
	for i, page := range pages {
		t.Run(page[0], func(t *testing.T) {
			s.T = t
			s.Open(s.page(fmt.Sprintf("/%d", i), page[1]))
			check()
		})
	}
	s.T = t
}
