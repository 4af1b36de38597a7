package tools

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var networkWave = map[string]dispatch.Handler{
	"browser_network_start_capture": dispatch.Typed(needsBrowser, startCapture),
	"browser_network_get_har":       dispatch.Typed(needsBrowser, getHAR),
	"browser_network_stop_capture":  dispatch.Typed(needsBrowser, stopCapture),
}

type captureArgs struct {
	Bodies     bool `json:"include_response_bodies"`
	MaxEntries int  `json:"max_entries"`
}

type capturingResult struct {
	Capturing bool `json:"capturing"`
}

func startCapture(ctx context.Context, e *env, args captureArgs) (reply, error) {
	tab, err := anyTab(ctx, e)
	if err != nil {
		return reply{}, err
	}
	capture.Record(tab, capture.RecordOptions{ResponseBodies: args.Bodies, MaxEntries: args.MaxEntries})
	return dispatch.Value(capturingResult{true}), nil
}

type stoppedResult struct {
	Stopped bool `json:"stopped"`
}

func stopCapture(ctx context.Context, e *env, _ none) (reply, error) {
	tab, err := anyTab(ctx, e)
	if err != nil {
		return reply{}, err
	}
	return dispatch.Value(stoppedResult{capture.Stop(tab)}), nil
}

type harArgs struct {
	URLContains string `json:"url_contains"`
	SaveAs      string `json:"save_as"`
	paged
}

type harResult struct {
	HAR        capture.HAR `json:"har"`
	EntryCount int         `json:"entry_count"`
	more
	Saved *capture.Files `json:"saved,omitempty"`
}

// maxCursorFilter bounds the url_contains that a cursor remembers. A longer one must be passed again.
const maxCursorFilter = 250

func getHAR(ctx context.Context, e *env, args harArgs) (reply, error) {
	var cursorFilter string
	from, err := resume(args.Cursor, &cursorFilter)
	if err != nil {
		return reply{}, err
	}
	tab, err := e.Tab(ctx, "")
	if err != nil {
		return reply{}, err
	}
	archive, err := capture.Export(ctx, tab)
	if err != nil {
		return reply{}, err
	}
	saved, err := saveHAR(e, archive, args.SaveAs)
	if err != nil {
		return reply{}, err
	}
	filter := cmp.Or(args.URLContains, cursorFilter)
	cursorFilter = filter
	if jsonsize.Of(filter) > maxCursorFilter || e.Browser.Redact(filter) != filter {
		cursorFilter = ""
	}
	return bounded(cmp.Or(args.MaxBytes, harBytes), func(budget int) (harResult, error) {
		result := harResult{EntryCount: archive.Len, more: longestMore(cursorFilter), Saved: saved}
		har, next, err := archive.HAR(filter, from, budget-jsonsize.Of(result))
		result.HAR, result.more = har, more{Truncated: archive.Dropped > 0}
		if next > 0 {
			result.more = continued(next, cursorFilter)
		}
		return result, err
	})
}

var errNoOutputDir = &tabs.Error{Code: tabs.CodeBlocked, Message: "Saving is off. The operator turns it on with --output-dir."}

// saveHAR does nothing if name is "".
func saveHAR(e *env, archive *capture.Archive, name string) (*capture.Files, error) {
	switch {
	case name == "":
		return nil, nil
	case e.OutputDir == "":
		return nil, errNoOutputDir
	}
	files, err := archive.Save(e.OutputDir, name)
	return &files, err
}
