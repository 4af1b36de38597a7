package har

import (
	"errors"
	"io"
	"maps"

	"github.com/seawall/seawall/internal/harfile"
)

// MaxListed is the length at which each list in a [Result] stops.
const MaxListed = harfile.MaxListed

// Result says where a HAR's secrets were, never what they were. Its strings
// come from the redacted file, and are cut to 200 bytes.
type Result struct {
	// Counts cover the whole file.
	Counts Counts
	// Findings are in the order of the entries.
	Findings []Finding
	// Withheld are the bodies that were taken out.
	Withheld []Body
	// NotInspected are the bodies that were kept unread, or are in side files.
	NotInspected []Body
	// Hosts are the servers contacted, the busiest first.
	Hosts []Host
	// Overruled are the places at which a reviewer's decision kept what would be redacted.
	Overruled []Finding
	// Dropped counts the entries that decisions took out, and SkippedDecisions those that are about another recording.
	Dropped, SkippedDecisions int
	// Truncated is set if one of the lists stopped at [MaxListed] items.
	Truncated bool
	// SHA256 is the hash of the redacted file, in hex. It is empty after a scan.
	SHA256 string

	inner *harfile.Result
}

// Counts are the totals of a [Result].
type Counts struct {
	Entries      int            `json:"entries"`
	Findings     int            `json:"findings"` // values replaced; a secret counts each time it occurs
	ByKind       map[string]int `json:"findings_by_kind"`
	Withheld     int            `json:"withheld"`
	NotInspected int            `json:"not_inspected"`
}

// Finding is a place where one rule replaced one or more values.
type Finding struct {
	Entry   int    `json:"entry"`             // counted from 1; 0 outside the entries
	Request string `json:"request,omitempty"` // the entry's method and redacted URL
	Place   string `json:"place"`             // such as "request.headers[2].value"
	Name    string `json:"name,omitempty"`    // the header, cookie, parameter or key that the value stood under
	Kind    string `json:"kind"`              // "place", "field", "shape", "learned", "pattern", "personal" or "hidden"
	Rule    string `json:"rule"`              // such as "cookie" or "github-token"
	Count   int    `json:"count"`
}

// Body is a body or a WebSocket message that was withheld or not inspected.
// Entry, Request and Place are as in a [Finding].
type Body struct {
	Entry   int    `json:"entry"`
	Request string `json:"request,omitempty"`
	Place   string `json:"place"`
	Reason  string `json:"reason"`
	Detail  string `json:"detail,omitempty"` // the media type, or the side file's name
}

// Host is a server, with the number of entries for it and of findings in them.
type Host struct {
	Name     string `json:"name"`
	Entries  int    `json:"entries"`
	Findings int    `json:"findings"`
}

var errForeignResult = errors.New("har: the Result did not come from this package")

// WriteReport writes one self-contained HTML page for a reviewer. It describes
// the file, whatever has since been done to r's fields.
func (r *Result) WriteReport(w io.Writer) error {
	if r.inner == nil {
		return errForeignResult
	}
	return r.inner.WriteReport(w)
}

// WriteManifest writes the JSON that [Verify] checks the redacted file against.
// It fails for the result of a scan, which has no such file.
func (r *Result) WriteManifest(w io.Writer) error {
	if r.inner == nil {
		return errForeignResult
	}
	return r.inner.WriteManifest(w)
}

// export converts what package harfile returns.
func export(r *harfile.Result, err error) (*Result, error) {
	if bad, ok := errors.AsType[*harfile.InputError](err); ok {
		err = &InputError{Cause: bad.Cause, Entry: bad.Entry, Line: bad.Line, Column: bad.Column}
	}
	if r == nil {
		return nil, err
	}
	counts := Counts(r.Summary)
	counts.ByKind = maps.Clone(counts.ByKind)
	body := func(b harfile.Body) Body { return Body(b) }
	return &Result{
		Counts:           counts,
		Findings:         convert(r.Findings, func(f harfile.Finding) Finding { return Finding(f) }),
		Withheld:         convert(r.Withheld, body),
		NotInspected:     convert(r.NotInspected, body),
		Hosts:            convert(r.Hosts, func(h harfile.Host) Host { return Host(h) }),
		Overruled:        convert(r.Overruled, func(f harfile.Finding) Finding { return Finding(f) }),
		Dropped:          r.Dropped,
		SkippedDecisions: r.Skipped,
		Truncated:        r.Truncated || r.MoreOverruled,
		SHA256:           r.SHA256,
		inner:            r,
	}, err
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
