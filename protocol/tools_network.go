package protocol

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/record"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/redact"
)

type captureArgs struct {
	Bodies     bool `json:"include_response_bodies"`
	MaxEntries int  `json:"max_entries"`
}

type capturingResult struct {
	Capturing bool `json:"capturing"`
}

func startCapture(ctx context.Context, c *call, args captureArgs) (capturingResult, error) {
	tab, err := c.freshTab(ctx)
	if err == nil {
		tab.StartCapture(args.Bodies, cmp.Or(args.MaxEntries, record.DefaultEntries))
	}
	return capturingResult{true}, err
}

type stoppedResult struct {
	Stopped bool `json:"stopped"`
}

func stopCapture(ctx context.Context, c *call, _ none) (stoppedResult, error) {
	tab, err := c.freshTab(ctx)
	if err != nil {
		return stoppedResult{}, err
	}
	return stoppedResult{tab.StopCapture()}, nil
}

type harArgs struct {
	URLContains string `json:"url_contains"`
	SaveAs      string `json:"save_as"`
	paged
}

// savedFiles are relative to the output folder.
type savedFiles struct {
	HAR      string `json:"har"`
	Report   string `json:"report"`
	Manifest string `json:"manifest"`
}

type harResult struct {
	HAR        record.HAR `json:"har"`
	EntryCount int        `json:"entry_count"`
	more
	Saved *savedFiles `json:"saved,omitempty"`
}

// maxCarriedFilter bounds the url_contains that a cursor remembers. A longer one must be passed again.
const maxCarriedFilter = 250

func getHAR(ctx context.Context, c *call, args harArgs) (result harResult, err error) {
	var filter string
	from, err := resume(args.Cursor, &filter)
	if err != nil {
		return result, err
	}
	args.URLContains = cmp.Or(args.URLContains, filter)
	if filter = args.URLContains; jsonsize.Of(filter) > maxCarriedFilter || c.engine().Pass(redact.Options{}).Text(filter) != filter {
		filter = ""
	}
	tab, err := c.openTab(ctx, "")
	if err != nil {
		return result, err
	}
	recording, err := record.Read(ctx, tab)
	if err != nil {
		return result, err
	}
	if args.SaveAs != "" && c.saved == nil { // when a result is made again, smaller, the files are there already
		if c.saved, err = c.save(recording, args.SaveAs); err != nil {
			return result, err
		}
	}
	result = harResult{HAR: record.NewHAR(), EntryCount: recording.Held(), more: longest(filter), Saved: c.saved}
	var next int
	result.HAR, next, err = recording.Page(args.URLContains, from, c.budget(cmp.Or(args.MaxBytes, harBytes), result))
	if result.more = (more{Truncated: next > 0 || recording.Dropped() > 0}); next > 0 {
		result.NextCursor = encodeCursor(next, filter)
	}
	c.redactions = recording.Redactions
	return result, err
}

var fileName = regexp.MustCompile(`^[\pL\pN][\pL\pN ._-]*$`)

// save never replaces a file: a reviewer may have signed it off.
func (c *call) save(recording *record.Recording, name string) (*savedFiles, error) {
	dir := c.server.config.OutputDir
	switch {
	case dir == "":
		return nil, fault.New(fault.Blocked, "Saving is off. The operator turns it on with --output-dir.")
	case !fileName.MatchString(name) || !filepath.IsLocal(name):
		return nil, invalid("save_as is a plain file name of letters, digits, spaces, dots, _ and -, with no folder.")
	case c.engine().Pass(redact.Options{}).Text(name) != name:
		return nil, invalid("save_as holds a secret. Choose another name.")
	}
	c.server.saving.Lock()
	defer c.server.saving.Unlock()
	stem := strings.TrimSuffix(name, ".har")
	for n, base := 2, stem; ; n, stem = n+1, fmt.Sprintf("%s-%d", base, n) {
		files := &savedFiles{stem + ".har", stem + ".report.html", stem + ".manifest.json"}
		paths := []string{filepath.Join(dir, files.HAR), filepath.Join(dir, files.Report), filepath.Join(dir, files.Manifest)}
		if slices.ContainsFunc(paths, exists) {
			continue
		}
		if err := recording.Save(paths[0], paths[1], paths[2]); err != nil {
			c.server.log.through(c.engine()).Error().Err(err).Msg("a HAR cannot be saved")
			return nil, fault.New(fault.Unavailable, "The files could not be written: the output folder may be full or read-only. The capture is still there.")
		}
		return files, nil
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
