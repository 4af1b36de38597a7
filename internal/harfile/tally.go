package harfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/redact"
)

// An entryTally is what a walker found in one piece. Its methods do nothing on nil.
type entryTally struct {
	method, url, host string
	findings          []Finding
	here              map[redact.Finding]int // indexes of the findings at the latest place
	place             string
	placePath         []step
	kept              []Finding
	withheldBodies    []Body
	uninspectedBodies []Body

	// What did not fit the lists, which one long WebSocket can fill.
	moreFindings                  map[redact.Finding]int
	moreWithheld, moreUninspected int
}

// request notes the entry's URL, which must have been redacted.
func (t *entryTally) request(cleanURL string) {
	if t == nil || t.url != "" {
		return
	}
	t.url, t.host = forReport(cleanURL), hostOf(cleanURL)
	if !redact.HasMarker(t.host) {
		t.host = strings.ToLower(t.host)
	}
	t.host = forReport(t.host)
}

func hostOf(address string) string {
	// url.Parse would refuse a marker in the user's part, and stray percent signs.
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(scheme, ":/?#") {
		if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
			rest = rest[:end]
		}
		return rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return ""
}

func (t *entryTally) overruled(w *walker, f redact.Finding) {
	kept := Finding{Place: w.place(), Name: w.label(f.Name), Kind: string(f.Kind), Rule: f.Rule}
	if last := len(t.kept) - 1; last >= 0 {
		if kept.Count = t.kept[last].Count; kept == t.kept[last] {
			t.kept[last].Count++
			return
		}
	}
	kept.Count = 1
	t.kept = append(t.kept, kept)
}

func (t *entryTally) finding(w *walker, f redact.Finding) {
	if t == nil {
		return
	}
	if len(t.findings) == MaxListed {
		if t.moreFindings == nil {
			t.moreFindings = map[redact.Finding]int{}
		}
		t.moreFindings[redact.Finding{Kind: f.Kind, Rule: f.Rule}]++
		return
	}
	if t.place == "" || !slices.Equal(t.placePath, w.path) {
		t.place, t.placePath = w.place(), append(t.placePath[:0], w.path...)
		clear(t.here)
	}
	if i, ok := t.here[f]; ok {
		t.findings[i].Count++
		return
	}
	if t.here == nil {
		t.here = map[redact.Finding]int{}
	}
	t.here[f] = len(t.findings)
	t.findings = append(t.findings, Finding{Place: t.place, Name: w.label(f.Name), Kind: string(f.Kind), Rule: f.Rule, Count: 1})
}

func (t *entryTally) withheld(w *walker, reason, detail string) {
	if t != nil {
		noteBody(w, &t.withheldBodies, &t.moreWithheld, reason, detail)
	}
}

func (t *entryTally) uninspected(w *walker, reason, detail string) {
	if t != nil {
		noteBody(w, &t.uninspectedBodies, &t.moreUninspected, reason, detail)
	}
}

func noteBody(w *walker, bodies *[]Body, more *int, reason, detail string) {
	if len(*bodies) == MaxListed {
		*more++
		return
	}
	*bodies = append(*bodies, Body{Place: w.place(), Reason: reason, Detail: w.label(detail)})
}

// forReport shortens s for a report. The result shares no memory with s, which may
// be part of a large body.
func forReport(s string) string { return strings.Clone(clip.Text(s, maxLabel)) }

// A tally adds up the pieces of a file.
type tally struct {
	result Result
	hosts  map[string]Host
}

func newTally(firewall redact.Policy, options Options) *tally {
	return &tally{hosts: map[string]Host{}, result: Result{
		Summary: Summary{ByKind: map[string]int{}},
		ByRule:  map[string]int{},
		Policy:  newPolicy(firewall, options),
	}}
}

func (t *tally) add(p piece, e *entryTally) {
	r := &t.result
	request, prefix := "", ""
	if p.entry > 0 {
		r.Summary.Entries++
		p.entry = r.Summary.Entries // its number in the output, which dropped entries are not in
		request = strings.TrimSpace(e.method + " " + e.url)
	} else if p.depth == 2 {
		prefix = "log."
	}

	before := r.Summary.Findings
	for _, f := range e.findings {
		t.count(f.Kind, f.Rule, f.Count)
		f.Entry, f.Request, f.Place = p.entry, request, prefix+f.Place
		r.Findings = list(r, r.Findings, f)
	}
	for _, f := range e.kept {
		f.Entry, f.Request, f.Place = p.entry, request, prefix+f.Place
		if r.MoreOverruled = len(r.Overruled) == maxOverruled; !r.MoreOverruled {
			r.Overruled = append(r.Overruled, f)
		}
	}
	for f, n := range e.moreFindings {
		t.count(string(f.Kind), f.Rule, n)
	}
	r.Truncated = r.Truncated || len(e.moreFindings)+e.moreWithheld+e.moreUninspected > 0
	r.Summary.Withheld += len(e.withheldBodies) + e.moreWithheld
	for _, b := range e.withheldBodies {
		b.Entry, b.Request, b.Place = p.entry, request, prefix+b.Place
		r.Withheld = list(r, r.Withheld, b)
	}
	r.Summary.NotInspected += len(e.uninspectedBodies) + e.moreUninspected
	for _, b := range e.uninspectedBodies {
		b.Entry, b.Request, b.Place = p.entry, request, prefix+b.Place
		r.NotInspected = list(r, r.NotInspected, b)
	}

	if p.entry == 0 || e.host == "" {
		return
	}
	if host, known := t.hosts[e.host]; known || len(t.hosts) < MaxListed {
		t.hosts[e.host] = Host{e.host, host.Entries + 1, host.Findings + r.Summary.Findings - before}
	} else {
		r.Truncated = true
	}
}

func (t *tally) count(kind, rule string, n int) {
	t.result.Summary.Findings += n
	t.result.Summary.ByKind[kind] += n
	t.result.ByRule[rule] += n
}

func list[T Finding | Body](r *Result, items []T, item T) []T {
	if len(items) == MaxListed {
		r.Truncated = true
		return items
	}
	return append(items, item)
}

func (t *tally) finish() *Result {
	t.result.Hosts = slices.SortedFunc(maps.Values(t.hosts), func(a, b Host) int {
		return cmp.Or(b.Entries-a.Entries, strings.Compare(a.Name, b.Name))
	})
	return &t.result
}
