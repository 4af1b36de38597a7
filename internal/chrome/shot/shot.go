// Package shot takes screenshots with opaque masks over all that the page model
// redacted. It is the only package that can make an Image.
package shot

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

// maxSide bounds an image's width and height: model APIs shrink or refuse larger ones.
const maxSide = 2000

// Image is a screenshot that has been masked. The zero value is no image.
type Image struct {
	data          []byte
	format        string
	width, height int
	masked        int
	uninspected   int
	note          string
}

// Data is the encoded image.
func (i Image) Data() []byte { return i.data }

// MIMEType is the image's media type.
func (i Image) MIMEType() string { return "image/" + i.format }

// Size is the image's size in pixels.
func (i Image) Size() (width, height int) { return i.width, i.height }

// Masked is how many masks were painted.
func (i Image) Masked() int { return i.masked }

// Uninspected is how many pictures are shown without having been read.
func (i Image) Uninspected() int { return i.uninspected }

// Note says why pictures were masked whole, if they were.
func (i Image) Note() string { return i.note }

// Options says what to take.
type Options struct {
	Format   string // png, jpeg or webp
	Quality  int    // of a JPEG
	Ref      string // one element
	FullPage bool
	From     int // where a tile of the full page starts, in CSS pixels
	MaxBytes int // of the encoded image; 0 is no limit
	// KeepFocus does not bring the tab to the front, which could raise its window over what a person is doing.
	KeepFocus bool
}

// Take returns a screenshot, and where the next tile starts (0 if there is none).
func Take(ctx context.Context, tab *browser.Tab, o Options) (Image, int, error) {
	anyFormat := o.Format == ""
	if anyFormat {
		o.Format = "png"
	}
	if o.Quality == 0 {
		o.Quality = 80
	}
	if !o.KeepFocus {
		tab.Main().Send(proto.PageBringToFront{})
	}
	if o.Ref != "" {
		restore, err := reveal(ctx, tab, o.Ref)
		if err != nil {
			return Image{}, 0, err
		}
		defer restore()
	}
	if o.FullPage { // to draw past the viewport the browser resizes it, and then scrolls to the field that has the focus
		top := tab.Main().Document(tab.Main().ID)
		if _, err := top.Call(ctx, saveScrollScript); err == nil {
			defer func() { _, _ = top.Call(ctx, restoreScrollScript) }() // the document may be gone
		}
	}
	if tab.ThreadedAnimation() { // an animation that is frozen before it has started may never start
		starting, cancel := context.WithTimeout(ctx, time.Second)
		_, _ = tab.Main().Document(tab.Main().ID).Call(starting, animationsReadyScript)
		cancel()
	}
	for range 3 {
		image, next, err := attempt(ctx, tab, o)
		if err == nil {
			image, err = image.shrink(o, anyFormat)
		}
		if err == errChanging { //nolint:errorlint // this very value
			awaitAnimations(ctx, tab)
			continue
		}
		if !cdp.Refused(err) && err != errMoved && err != browser.ErrFrameGone { //nolint:errorlint // these very values
			return image, next, err
		}
	}
	return Image{}, 0, errMoved
}

var errMoved = fault.New(fault.Timeout, "The page could not be held still, so no screenshot was taken. Wait for it to load, then try again.")

// errChanging is met while an animation draws what cannot be measured: a view transition, which shows
// a picture of the page as it was, or a secret that is moved off the page's thread.
var errChanging = errors.New("an animation is running")

// awaitAnimations gives those that have an end some time to reach it. The next attempt looks again.
func awaitAnimations(ctx context.Context, tab *browser.Tab) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	top := tab.Main().Document(tab.Main().ID)
	top.NextFrame(ctx)
	_, _ = top.Call(ctx, animationsFinishedScript)
	top.NextFrame(ctx)
}

// attempt freezes the page, and measures it before and after the capture.
func attempt(ctx context.Context, tab *browser.Tab, o Options) (Image, int, error) {
	_, commits := tab.Frames()
	frozen, thaw, err := tab.Freeze(ctx)
	if err != nil {
		return Image{}, 0, err
	}
	defer thaw()
	before, data, err := capture(ctx, tab, frozen, o)
	if err != nil {
		return Image{}, 0, err
	}
	// The masks are painted while the page is measured again.
	paintCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	var image Image
	var paintErr error
	var painting fault.Group
	painting.Go(func() { image, paintErr = finish(paintCtx, data, before, o) })
	err = confirmStill(ctx, tab, frozen, before, o)
	thaw()
	if _, now := tab.Frames(); err == nil && now != commits { // a new document is not frozen, and was not measured
		err = errMoved
	}
	if err != nil {
		cancel()
	}
	painting.Wait()
	if err = cmp.Or(err, paintErr); err != nil {
		return Image{}, 0, err
	}
	return image, before.next, nil
}

// confirmStill fails if anything that is masked has moved since it was measured.
func confirmStill(ctx context.Context, tab *browser.Tab, frozen map[*browser.Target]bool, before plan, o Options) error {
	if !before.hasSecrets {
		return nil
	}
	after, err := measure(ctx, tab, frozen, o)
	if err == nil && (after.area != before.area || !slices.Equal(after.maskedRegions(), before.maskedRegions())) {
		return errMoved
	}
	return err
}

func capture(ctx context.Context, tab *browser.Tab, frozen map[*browser.Target]bool, o Options) (plan, []byte, error) {
	before, err := measure(ctx, tab, frozen, o)
	if err != nil {
		return before, nil, err
	}
	request := proto.PageCaptureScreenshot{Format: "png", OptimizeForSpeed: true, CaptureBeyondViewport: before.beyondViewport, Clip: before.clip}
	if !before.needsDecoding() && o.Format == "jpeg" {
		request.Format, request.Quality = "jpeg", &o.Quality
	}
	// A cross-site frame draws on its own clock, and its last drawing may be older than what was measured.
	// A capture makes every frame draw, so the second one is current.
	if len(frozen) > 1 {
		if err := tab.Main().Do(ctx, proto.PageCaptureScreenshot{Format: "jpeg", Quality: new(1), OptimizeForSpeed: true}); err != nil {
			return before, nil, err
		}
	}
	reply, err := tab.Main().Call(ctx, request)
	if err != nil {
		return before, nil, err
	}
	data, err := base64.StdEncoding.DecodeString(reply.Get("data").Str)
	return before, data, err
}
