// Package capture takes masked screenshots of a tab, and records its traffic as a redacted HAR.
//
// Start with [Take] for a screenshot, and with [Record] for traffic. Errors are [*tabs.Error].
package capture

import (
	"context"
	"fmt"
	"slices"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/tabs"
)

// Options says what a screenshot shows. The zero value is the viewport as a PNG.
type Options struct {
	// Format is "png", "jpeg" or "webp".
	Format string
	// Quality is that of a JPEG, from 1 to 100.
	Quality int
	// Ref narrows the screenshot to one element.
	Ref a11y.Ref
	// FullPage takes the whole page. A long one comes in tiles.
	FullPage bool
	// From is where a tile starts: the [Image.Next] of the one before.
	From int
	// MaxBytes, if set, bounds the encoded image. A larger one becomes a JPEG if Format
	// is empty, and is scaled down if it is still too large. [Image.Note] then says so.
	MaxBytes int
}

// Image is a screenshot with opaque masks over every sensitive field and every
// run of redacted text. Only [Take] can make one, and the zero value is no image.
type Image struct {
	masked shot.Image
	next   int
}

// Take returns a screenshot of the tab.
func Take(ctx context.Context, tab *tabs.Tab, options Options) (Image, error) {
	t := (*edge.Tab)(tab)
	return edge.OnTab(ctx, t, func(raw *browser.Tab) (Image, error) {
		if !slices.Contains([]string{"", "png", "jpeg", "webp"}, options.Format) || options.Quality < 0 || options.Quality > 100 || options.From < 0 {
			return Image{}, fault.New(fault.InvalidArguments, "Format is png, jpeg or webp, Quality is from 1 to 100, and From is the Next of an earlier image.")
		}
		options.FullPage = options.FullPage || options.From > 0
		masked, next, err := shot.Take(ctx, raw, edge.Convert[shot.Options](options))
		if err != nil {
			return Image{}, err
		}
		t.Session().NoteRedactions(masked.Masked())
		return Image{masked, next}, nil
	})
}

// Screenshot returns the tab's viewport as a masked PNG.
func Screenshot(ctx context.Context, tab *tabs.Tab) ([]byte, error) {
	image, err := Take(ctx, tab, Options{})
	return image.Data(), err
}

// Data is the encoded image.
func (i Image) Data() []byte { return i.masked.Data() }

// MIMEType is the image's media type.
func (i Image) MIMEType() string { return i.masked.MIMEType() }

// Size is the image's size in pixels.
func (i Image) Size() (width, height int) { return i.masked.Size() }

// Masked is how many masks were painted.
func (i Image) Masked() int { return i.masked.Masked() }

// Uninspected is how many pictures (canvas, images, video) the screenshot shows unread.
// It is 0 unless the firewall's Pictures setting is "show".
func (i Image) Uninspected() int { return i.masked.Uninspected() }

// Note says why pictures were masked whole, or how the image was made smaller. Usually it is empty.
func (i Image) Note() string { return i.masked.Note() }

// Next is where the next tile of a full page starts, or 0 if there is none.
func (i Image) Next() int { return i.next }

// Format prints the image's size, and not its bytes.
func (i Image) Format(f fmt.State, _ rune) {
	width, height := i.Size()
	_, _ = fmt.Fprintf(f, "capture.Image(%dx%d)", width, height)
}
