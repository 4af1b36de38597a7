package shot

import (
	"context"
	"math"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// plan is what to capture and what to mask, in CSS pixels from the viewport's corner.
type plan struct {
	area      page.Rect
	masks     []page.Rect
	codes     []page.Rect // to be masked if their pixels are a QR code's
	secretive bool        // the page has something to mask, if only outside the area
	clip      *proto.PageViewport
	beyond    bool
	next      int
}

func (p plan) plain() bool { return len(p.masks) == 0 && len(p.codes) == 0 }

func measure(ctx context.Context, tab *browser.Tab, held map[*browser.Target]bool, o Options) (plan, error) {
	asked := tab.Main().Send(proto.PageGetLayoutMetrics{})
	p, err := read.ForPixels(ctx, tab)
	if err != nil {
		return plan{}, err
	}
	metrics, err := asked.Wait(ctx)
	if err != nil {
		return plan{}, err
	}
	window, err := browser.Of(p.Root).Call(ctx, `() => ({width: innerWidth, height: innerHeight, ratio: devicePixelRatio,
		changing: CSS.supports("selector(:active-view-transition)") && !!document.querySelector(":active-view-transition")})`)
	if err != nil {
		return plan{}, err
	}
	if window.Get("changing").Bool() {
		return plan{}, errChanging
	}
	visual := metrics.Get("cssVisualViewport")
	if visual.Get("scale").Num != 1 || visual.Get("clientWidth").Num == 0 {
		return plan{}, fault.New(fault.NotActionable, "The page is pinch-zoomed or has no size, so masks cannot be placed on it.")
	}
	// The model's boxes are in device pixels where the screen is scaled, and in CSS pixels where that is emulated.
	l := layout{ctx: ctx, held: held, threaded: tab.ThreadedAnimation(), unit: metrics.Get("visualViewport.clientWidth").Num / visual.Get("clientWidth").Num}
	screen := page.Rect{W: window.Get("width").Num, H: window.Get("height").Num}
	// A page that overflows to the left or the top starts scrolled, which only the layout viewport says.
	scroll := func(name string) float64 {
		return visual.Get(name).Num + math.Round(metrics.Get("cssLayoutViewport."+name).Num-math.Floor(visual.Get(name).Num))
	}
	scrollX, scrollY := scroll("pageX"), scroll("pageY")
	out := plan{area: screen}
	scale := 1.0
	fit := func(side float64) { scale = min(scale, maxSide/(side*window.Get("ratio").Num)) }
	switch {
	case o.Ref != "":
		n, err := p.ByRef(o.Ref)
		if err != nil {
			return out, err
		}
		whole := p.Root.Size().Scale(1/l.unit).Shift(-scrollX, -scrollY).Union(screen)
		if out.area = whole.Intersect(l.place(n)); out.area.Empty() || !view.Shows(n) {
			return out, errHidden
		}
		x, y := math.Floor(out.area.X), math.Floor(out.area.Y)
		out.area = page.Rect{X: x, Y: y, W: math.Ceil(out.area.X + out.area.W - x), H: math.Ceil(out.area.Y + out.area.H - y)}
	case o.FullPage:
		size := p.Root.Size().Scale(1 / l.unit)
		if height := math.Ceil(max(size.H, screen.H)); float64(o.From) < height {
			out.area.Y, out.area.H = float64(o.From)-scrollY, height-float64(o.From)
		} else {
			return out, fault.New(fault.InvalidArguments, "The cursor lies past the end of the page, which has become shorter. Start again without it.")
		}
		out.area.X, out.area.W = -scrollX, max(screen.W, min(math.Ceil(size.W), maxSide))
		fit(out.area.W)
		if tile := math.Floor(maxSide / (scale * window.Get("ratio").Num)); out.area.H > tile {
			out.area.H, out.next = tile, o.From+int(tile)
		}
	}
	fit(max(out.area.W, out.area.H))
	if out.area != screen || scale < 1 {
		out.clip = &proto.PageViewport{X: out.area.X + scrollX, Y: out.area.Y + scrollY, Width: out.area.W, Height: out.area.H, Scale: scale}
		out.beyond = out.area.Intersect(screen) != out.area
	}
	out.masks, out.codes = l.masks(p.Root, out.area, showsOTPSetup(p))
	out.masks = append(out.masks, l.bubbles(p, out.area)...)
	out.secretive = l.met
	return out, l.err
}
