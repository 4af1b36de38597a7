package browser

import (
	"cmp"
	"context"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// On a dense screen, or a page that a person has zoomed, the browser measures some things in other pixels than CSS's.
// The zoom is asked for once, and again when the tab navigates or is resized, which zooming counts as.

// Zoom says how many other pixels make a CSS pixel.
type Zoom struct {
	Screen float64 // the screen's, which a snapshot uses
	Window float64 // the window's, which a capture's clip and a screencast use; it is the zoom that a person has chosen
}

// RequestZoom makes sure that the answer for Zoom is on its way.
func (t *Tab) RequestZoom() (reply *cdp.Reply) {
	t.session.update(func() {
		if t.metrics == nil {
			t.metrics = t.main.Send(proto.PageGetLayoutMetrics{})
		}
		reply = t.metrics
	})
	return reply
}

// Zoom returns the tab's zoom. With an error, that is 1.
func (t *Tab) Zoom(ctx context.Context) (Zoom, error) {
	reply := t.RequestZoom()
	select {
	case <-reply.Done():
	case <-ctx.Done(): // Wait would abandon the reply, which others share
		return Zoom{1, 1}, ctx.Err()
	}
	metrics, err := reply.Wait(ctx)
	if err != nil {
		t.session.update(func() { t.metrics = nil })
	}
	return ZoomOf(metrics), err
}

// ZoomOf returns the zoom in a reply to Page.getLayoutMetrics.
func ZoomOf(metrics gjson.Result) Zoom {
	screen, css := metrics.Get("visualViewport.clientWidth").Num, metrics.Get("cssVisualViewport.clientWidth").Num
	if screen <= 0 || css <= 0 {
		return Zoom{1, 1}
	}
	return Zoom{screen / css, cmp.Or(metrics.Get("cssVisualViewport.zoom").Num, 1)}
}

func (t *Target) onResized(gjson.Result) { t.tab.metrics = nil }
