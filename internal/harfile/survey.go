package harfile

import (
	"cmp"
	"hash/maphash"
	"net"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/publicsuffix"

	"github.com/seawall/seawall/internal/redact"
)

// field is one string of a piece, as a walker has met it.
type field struct {
	at         int
	raw, clean string
	name       string // of the header, parameter or key that it stands under
	mediaType  string // set for a body
	removed    []redact.Secret
}

// observe shows the string at v to the walker's observer, if it has one.
func (w *walker) observe(v int, raw, clean, mediaType string) {
	if w.observer != nil {
		w.observer(field{v, raw, clean, w.name, mediaType, w.removed})
	}
	w.removed = w.removed[:0]
}

// reviewed is the OnSecret of the walker's own redact.Pass.
func (w *walker) reviewed(secret redact.Secret, kept bool) {
	switch {
	case w.quiet:
	case kept:
		w.tally.overruled(w, secret.Finding)
	case w.observer != nil:
		w.removed = append(w.removed, secret)
	}
}

// Row is a line in the list of a file's entries. Its text is redacted.
type Row struct {
	Number   int    `json:"number"` // in the raw file, from 1
	Method   string `json:"method"`
	URL      string `json:"url"`
	Host     string `json:"host"`
	Status   string `json:"status"`
	Type     string `json:"type"`
	Findings int    `json:"findings"`
	Dropped  bool   `json:"dropped,omitempty"`
}

// Survey gathers, during a job, what a reviewer should look at. Its methods for the job do nothing on nil.
type Survey struct {
	// Entries lists them all, the dropped ones too.
	Entries []Row

	engine   *redact.Engine
	personal redact.Pass
	groups   map[groupKey]*gathered
	// searched has what remains in each large body, by a hash of its clean text. It and plain outlast a job, for the next one on the same file.
	searched sync.Map
	plain    redact.PlainBodies
}

func (s *Survey) begin(engine *redact.Engine) {
	if s != nil {
		personal, _ := redact.New(redact.Policy{PersonalData: true}) // the policy is valid
		s.Entries, s.engine, s.personal, s.groups = nil, engine, personal.Pass(redact.Options{IPAddresses: true}), map[groupKey]*gathered{}
	}
}

// entrySurvey is a worker's part of a survey.
type entrySurvey struct {
	*Survey
	entry    Row
	hasQuery bool // the URL has it, so the list of its parameters repeats it
	hasBody  bool // the same for a form
	groups   map[groupKey]*gathered
}

func (s *Survey) watch(w *walker, p piece) *entrySurvey {
	if s == nil {
		return nil
	}
	request := w.member(0, "request")
	e := &entrySurvey{Survey: s, entry: Row{Number: p.entry}, groups: map[groupKey]*gathered{}}
	e.hasQuery, e.hasBody = strings.Contains(w.text(w.member(request, "url")), "?"), w.kind(w.member(w.member(request, "postData"), "text")) == '"'
	w.observer = func(f field) { e.look(w, f) }
	return e
}

func (s *Survey) dropped(w *walker, p piece) *entrySurvey {
	if s == nil {
		return nil
	}
	request := w.member(0, "request")
	w.quiet = true
	w.tally.request(w.inspect.URL(w.text(w.member(request, "url"))))
	w.quiet, w.tally.method = false, w.label(w.text(w.member(request, "method")))
	e := &entrySurvey{entry: Row{Number: p.entry, Dropped: true}}
	e.finish(w)
	return e
}

func (e *entrySurvey) finish(w *walker) {
	if e == nil {
		return
	}
	response := w.member(0, "response")
	e.entry.Method, e.entry.URL, e.entry.Host = w.tally.method, w.tally.url, w.tally.host
	e.entry.Status, e.entry.Type = w.label(w.text(w.member(response, "status"))), mediaType(w.label(w.text(w.member(w.member(response, "content"), "mimeType"))))
	for _, f := range w.tally.findings {
		e.entry.Findings += f.Count
	}
	for kind, bodies := range map[string][]Body{KindUninspected: w.tally.uninspectedBodies, KindWithheld: w.tally.withheldBodies} {
		for _, b := range bodies {
			if b.Reason != reasonDropped && b.Reason != reasonReviewer {
				name := cmp.Or(mediaType(b.Detail), unknownType)
				if b.Reason == reasonSideFile {
					name = ""
				}
				e.note(groupKey{kind: kind, name: name, rule: b.Reason}, b.Place, func() Sample { return Sample{Entry: e.entry.Number, Place: b.Place} })
			}
		}
	}
}

// note counts a value, and takes a sample of it if its group has room for one.
func (e *entrySurvey) note(key groupKey, value string, sample func() Sample) {
	g := e.groups[key]
	if g == nil {
		if len(e.groups) >= maxGroups {
			key.name = ""
		}
		if g = e.groups[key]; g == nil {
			g = &gathered{entries: 1}
			key.name = strings.Clone(key.name)
			e.groups[key] = g
		}
	}
	hash := maphash.String(hashSeed, value)
	if g.count++; len(g.samples) < maxSamples && !slices.ContainsFunc(g.samples, func(s Sample) bool { return s.hash == hash }) {
		g.samples = append(g.samples, sample())
		g.samples[len(g.samples)-1].hash = hash
	}
}

var hashSeed = maphash.MakeSeed()

func (s *Survey) add(r result) {
	if s == nil || r.survey == nil {
		return
	}
	entry := r.survey.entry
	if entry.Number > 0 {
		s.Entries = append(s.Entries, entry)
	}
	for key, found := range r.survey.groups {
		if key.site = siteOf(entry.Host); len(s.groups) >= maxGroups && s.groups[key] == nil {
			key.name = ""
		}
		if s.groups[key] == nil {
			s.groups[key] = &gathered{}
		}
		s.groups[key].merge(found)
	}
}

// siteOf returns the domain that a host's owner registered, or the host itself.
func siteOf(host string) string {
	host = withoutPort(host)
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}
