package protocol

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/shot"
)

type imageView struct {
	Format  string `json:"format,omitempty"`
	Quality int    `json:"quality,omitempty"`
}

type screenshotArgs struct {
	imageView
	Ref      string `json:"ref"`
	FullPage bool   `json:"full_page"`
	Cursor   string `json:"cursor"`
}

type screenshotResult struct {
	MIMEType   string `json:"mime_type"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	Masked     int    `json:"masked"`
	NextCursor string `json:"next_cursor,omitempty"`
}

func screenshot(ctx context.Context, c *call, args screenshotArgs) (result screenshotResult, err error) {
	from, err := resume(args.Cursor, &args.imageView)
	if err != nil {
		return result, err
	}
	tab, err := c.openTab(ctx, args.Ref)
	if err != nil {
		return result, err
	}
	image, next, err := shot.Take(ctx, tab, shot.Options{Format: args.Format, Quality: args.Quality, Ref: args.Ref, FullPage: args.FullPage || from > 0, From: from})
	if err != nil {
		return result, err
	}
	c.image, c.redactions = image, image.Masked()
	result = screenshotResult{MIMEType: image.MIMEType(), Masked: image.Masked()}
	if result.Width, result.Height = image.Size(); next > 0 {
		result.NextCursor = encodeCursor(next, args.imageView)
	}
	return result, nil
}
