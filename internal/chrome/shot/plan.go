package shot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

// plan is what to capture and what to mask, in CSS pixels from the viewport's corner.
type plan struct {
	area           page.Rect
	regions        []region
	hasSecrets     bool   // the page has something to mask, if only outside the area
	pictures       string // the firewall's setting
	pass           redact.Pass
	clip           *proto.PageViewport
	density        float64   // the capture's pixels for each CSS pixel
	padding        page.Rect // the width and height that are captured beyond the area, and cut off again
	beyondViewport bool
	next           int
}

func (p plan) regionsOf(kinds ...regionKind) []region {
	return slices.DeleteFunc(slices.Clone(p.regions), func(r region) bool { return !slices.Contains(kinds, r.kind) })
}

// maskedRegions returns the regions that are masked or inspected by their position, and so must not move.
func (p plan) maskedRegions() []region {
	if p.pictures == redact.PicturesShow {
		return p.regionsOf(secretRegion)
	}
	return p.regionsOf(secretRegion, pictureRegion, backgroundRegion)
}

func (p plan) needsPainting() bool {
	return len(p.maskedRegions())+len(p.regionsOf(qrCandidateRegion)) > 0
}

// needsDecoding reports whether the capture may show anything that must not be passed on.
func (p plan) needsDecoding() bool { return p.needsPainting() || p.padding != (page.Rect{}) }

// hasSize reports whether a capture of so many pixels is the planned one, rounding aside.
func (p plan) hasSize(width, height int) bool {
	fits := func(pixels int, cssPixels float64) bool {
		return math.Abs(float64(pixels)-cssPixels*p.density) <= 2*max(1, p.density)
	}
	return fits(width, p.area.W+p.padding.W) && fits(height, p.area.H+p.padding.H)
}

// setClip asks for the area, given from the document's corner. A clip is in the window's pixels, of which zoom
// make a CSS pixel. Its size must be whole, and is padded until the capture has leastSide pixels each way.
func (p *plan) setClip(area page.Rect, scale, zoom, leastSide float64) {
	clip := area.Scale(zoom)
	width, height := max(1, math.Round(clip.W)), max(1, math.Round(clip.H))
	least := math.Ceil(leastSide * zoom / p.density)
	p.clip = &proto.PageViewport{X: clip.X, Y: clip.Y, Width: max(width, least), Height: max(height, least), Scale: scale}
	p.area.W, p.area.H = width/zoom, height/zoom
	p.padding = page.Rect{W: p.clip.Width - width, H: p.clip.Height - height}.Scale(1 / zoom)
}

func measure(ctx context.Context, tab *browser.Tab, frozen map[*browser.Target]bool, o Options) (plan, error) {
	asked := tab.Main().Send(proto.PageGetLayoutMetrics{})
	measured := tab.Main().Document(tab.Main().ID).Start(ctx, measureWindowScript)
	p, err := read.ForPixels(ctx, tab)
	if err != nil {
		return plan{}, err
	}
	metrics, err := asked.Wait(ctx)
	if err != nil {
		return plan{}, err
	}
	window, err := measured.Wait(ctx)
	if err != nil {
		return plan{}, err
	}
	if window.Get("inTransition").Bool() {
		return plan{}, errChanging
	}
	visual := metrics.Get("cssVisualViewport")
	if visual.Get("scale").Num != 1 || visual.Get("clientWidth").Num == 0 {
		return plan{}, fault.New(fault.NotActionable, "The page is pinch-zoomed or has no size, so masks cannot be placed on it.")
	}
	zoom := browser.ZoomOf(metrics)
	if math.Abs(zoom.Screen/p.Root.Zoom-1) > 1e-5 { // the masks would land elsewhere
		return plan{}, errMoved
	}
	l := layout{ctx: ctx, ask: newQuestions(), frozen: frozen, threaded: tab.ThreadedAnimation()}
	screen := page.Rect{W: window.Get("width").Num, H: window.Get("height").Num}
	// A page that overflows to the left or the top starts scrolled, which only the layout viewport says.
	scroll := func(name string) float64 {
		return visual.Get(name).Num + math.Round(metrics.Get("cssLayoutViewport."+name).Num-math.Floor(visual.Get(name).Num))
	}
	scrollX, scrollY := scroll("pageX"), scroll("pageY")
	l.pictures, l.otpSetup = tab.Session().Engine().Pictures(), showsOTPSetup(p)
	out := plan{area: screen, pictures: l.pictures, pass: p.Pass()}
	scale := 1.0
	fit := func(side float64) { scale = min(scale, maxSide/(side*window.Get("ratio").Num)) }
	switch {
	case o.Ref != "":
		n, err := p.ByRef(o.Ref)
		if err != nil {
			return out, err
		}
		l.ask.answer(ctx) // none so far: from here on, a frame's box is waited for
		whole := p.Root.Size().Shift(-scrollX, -scrollY).Union(screen)
		if out.area = whole.Intersect(l.place(n)); out.area.Empty() || !view.Shows(n) {
			return out, errHidden
		}
		x, y := math.Floor(out.area.X), math.Floor(out.area.Y)
		out.area = page.Rect{X: x, Y: y, W: math.Ceil(out.area.X + out.area.W - x), H: math.Ceil(out.area.Y + out.area.H - y)}
	case o.FullPage:
		size := p.Root.Size()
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
	out.density = scale * window.Get("ratio").Num
	if out.area != screen || scale < 1 {
		out.beyondViewport = out.area.Intersect(screen) != out.area
		out.setClip(out.area.Shift(scrollX, scrollY), scale, zoom.Window, tab.LeastCaptureSide())
	}
	find := func() []region { return append(l.regions(p.Root, out.area), l.validationBubbles(p, out.area)...) }
	l.ask = newQuestions()
	if out.regions = find(); len(l.ask.calls)+len(l.ask.boxes) > 0 {
		l.ask.answer(ctx)
		out.regions = find()
	}
	out.hasSecrets = l.foundSecret
	return out, cmp.Or(ctx.Err(), l.err)
}
