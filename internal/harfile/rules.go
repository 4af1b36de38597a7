package harfile

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact"
)

// rules are a job's decisions, made ready for its passes. The methods that a walker calls do nothing on nil.
type rules struct {
	keptNames, droppedBodies map[string]bool
	droppedHosts             []string

	// values has the text of each decision on a value, once the first pass has come by it.
	mu     sync.Mutex
	wanted map[int][]Decision // by entry
	values map[Decision]string

	// These are set between the passes.
	applied        []Decision
	keptValues     map[string]bool
	droppedEntries map[int]bool
}

// newRules also returns an engine that knows the names to redact.
func newRules(engine *redact.Engine, decisions []Decision, plain *redact.PlainBodies) (*rules, *redact.Engine, error) {
	if len(decisions) == 0 {
		engine = engine.Child()
		engine.UsePlainBodies(plain, nil)
		return nil, engine, nil
	}
	r := &rules{
		keptNames: map[string]bool{}, droppedBodies: map[string]bool{}, wanted: map[int][]Decision{}, values: map[Decision]string{},
		keptValues: map[string]bool{}, droppedEntries: map[int]bool{},
	}
	var redacted []string
	for _, d := range decisions {
		switch name := strings.ToLower(d.Name); {
		case d.About == AboutValue:
			r.wanted[d.Entry] = append(r.wanted[d.Entry], d)
		case d.About == AboutHost:
			r.droppedHosts = append(r.droppedHosts, name)
		case d.About == AboutBody:
			r.droppedBodies[name] = true
		case d.About == AboutName && d.Action == Keep:
			r.keptNames[foldName(d.Name)] = true
		case d.About == AboutName:
			redacted = append(redacted, d.Name)
		}
	}
	for _, name := range redacted { // of two decisions that contradict each other, the safer holds
		delete(r.keptNames, foldName(name))
	}
	engine, err := engine.WithSensitiveKeys(redacted)
	if err == nil {
		engine.UsePlainBodies(plain, redacted)
	}
	return r, engine, err
}

func foldName(name string) string { return strings.ToLower(unescape(name)) }

func (r *rules) keepsName(name string) bool {
	return name != "" && len(r.keptNames) > 0 && r.keptNames[foldName(name)]
}

// keeps reports whether the reviewer has overruled a finding. What is kept by name still goes if it is a secret elsewhere too, or has a token's shape.
func (r *rules) keeps(s redact.Secret) bool {
	return r.keptValues[s.Text] || r.keptValues[s.Value] || r.keepsName(s.Name)
}

func (r *rules) dropsBody(mimeType string) bool {
	return r != nil && len(r.droppedBodies) > 0 && r.droppedBodies[cmp.Or(mediaType(mimeType), unknownType)]
}

func (r *rules) dropsEntry(entry int, address func() string) bool {
	if r == nil || entry == 0 {
		return false
	}
	return r.droppedEntries[entry] || slices.ContainsFunc(r.droppedHosts, func(dropped string) bool {
		host := strings.ToLower(hostOf(address()))
		return host == dropped || strings.HasSuffix("."+withoutPort(host), "."+dropped)
	})
}

func withoutPort(host string) string { return (&url.URL{Host: host}).Hostname() }

// finder returns what looks for the decided values in the strings of a piece, or nil.
func (r *rules) finder(p piece) func(field) {
	if r == nil || len(r.wanted[p.entry]) == 0 {
		return nil
	}
	return func(f field) {
		for _, d := range r.wanted[p.entry] {
			if d.Index == f.at && d.Offset <= len(f.raw) && d.Length <= len(f.raw)-d.Offset {
				r.mu.Lock()
				r.values[d] = strings.Clone(f.raw[d.Offset:][:d.Length])
				r.mu.Unlock()
			}
		}
	}
}

// settle applies the decisions that hold in a recording, once the first pass is over.
func (r *rules) settle(decisions []Decision, recording string, engine *redact.Engine) error {
	var redacted []string
	for i, d := range decisions {
		if d.Recording != "" && d.Recording != recording {
			continue
		}
		r.applied = append(r.applied, d)
		switch value, found := r.values[d]; {
		case d.About == AboutEntry:
			r.droppedEntries[d.Entry] = true
		case d.About != AboutValue:
		case !found:
			return fmt.Errorf("decision %d is about a value that entry %d does not have; the file has been changed since its review", i+1, d.Entry)
		case d.Action == Keep:
			r.keptValues[value], r.keptValues[redact.Decoded(value)] = true, true
		default:
			redacted = append(redacted, value, redact.Decoded(value))
		}
	}
	for _, value := range redacted {
		delete(r.keptValues, value)
		engine.Know(value)
	}
	return nil
}

// recordingPart is what an entry adds to the id of its recording. It tells files apart without holding anything that could be a secret.
func (w *walker) recordingPart() string {
	return fmt.Sprintf("%s %s %d\n", w.text(w.member(0, "startedDateTime")), w.text(w.member(0, "time")), len(w.tokens))
}
