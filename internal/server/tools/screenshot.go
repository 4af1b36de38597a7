package tools

import (
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/internal/server/seal"
)

var screenshotWave = map[string]dispatch.Handler{
	"browser_screenshot_full":    dispatch.Typed(needsBrowser, screenshot),
	"browser_screenshot_element": dispatch.Typed(needsBrowser, screenshot),
}

// maxImageBytes keeps a result under 1 MiB once the image is in base64. Claude Desktop refuses a larger one.
const maxImageBytes = 740_000

type imageView struct {
	Format  string `json:"format,omitempty"`
	Quality int    `json:"quality,omitempty"`
}

type screenshotArgs struct {
	imageView
	Ref      a11y.Ref `json:"ref"`
	FullPage bool     `json:"full_page"`
	Cursor   string   `json:"cursor"`
}

type screenshotResult struct {
	MIMEType    seal.Verbatim `json:"mime_type"`
	Width       int           `json:"width"`
	Height      int           `json:"height"`
	Masked      int           `json:"masked"`
	Uninspected int           `json:"uninspected,omitempty"`
	Note        string        `json:"note,omitempty"`
	NextCursor  seal.Verbatim `json:"next_cursor,omitzero"`
}

func screenshot(ctx context.Context, e *env, args screenshotArgs) (reply, error) {
	from, err := resume(args.Cursor, &args.imageView)
	if err != nil {
		return reply{}, err
	}
	tab, err := e.Tab(ctx, args.Ref)
	if err != nil {
		return reply{}, err
	}
	image, err := capture.Take(ctx, tab, capture.Options{Format: args.Format, Quality: args.Quality, Ref: args.Ref, FullPage: args.FullPage, From: from, MaxBytes: maxImageBytes})
	if err != nil {
		return reply{}, err
	}
	result := screenshotResult{MIMEType: seal.Exempt(image.MIMEType()), Masked: image.Masked(), Uninspected: image.Uninspected(), Note: image.Note()}
	result.Width, result.Height = image.Size()
	if image.Next() > 0 {
		result.NextCursor = encodeCursor(image.Next(), args.imageView)
	}
	answer := dispatch.Value(result)
	answer.Image = image
	return answer, nil
}
