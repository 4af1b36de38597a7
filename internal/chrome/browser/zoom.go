package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// A snapshot measures in the screen's pixels. On a dense screen, or a page that a person has zoomed, those are not CSS pixels.
// The ratio is asked for once, and again when the tab navigates or is resized, which zooming counts as.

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

// Zoom returns how many of a snapshot's pixels make a CSS pixel.
func (t *Tab) Zoom(ctx context.Context) (float64, error) {
	reply := t.RequestZoom()
	select {
	case <-reply.Done():
	case <-ctx.Done(): // Wait would abandon the reply, which others share
		return 0, ctx.Err()
	}
	metrics, err := reply.Wait(ctx)
	if err != nil {
		t.session.update(func() { t.metrics = nil })
	}
	return ZoomOf(metrics), err
}

// ZoomOf returns the zoom in a reply to Page.getLayoutMetrics.
func ZoomOf(metrics gjson.Result) float64 {
	screen, css := metrics.Get("visualViewport.clientWidth").Num, metrics.Get("cssVisualViewport.clientWidth").Num
	if screen <= 0 || css <= 0 {
		return 1
	}
	return screen / css
}

func (t *Target) onResized(gjson.Result) { t.tab.metrics = nil }
