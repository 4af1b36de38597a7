package harfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// harKeys are the keys that HAR and its common extensions define. They are
// never redacted, and say nothing about whether their value is a secret.
var harKeys = func() map[string]string {
	keys := map[string]string{}
	for key := range strings.FieldsSeq(`log version creator browser pages entries comment name value
		startedDateTime id title pageTimings onContentLoad onLoad pageref time request response cache timings
		serverIPAddress connection method url httpVersion cookies headers queryString postData headersSize
		bodySize status statusText content redirectURL path domain expires httpOnly secure sameSite mimeType
		params text fileName contentType size compression encoding beforeRequest afterRequest lastAccess eTag
		hitCount blocked dns connect send wait receive ssl type opcode data stack callFrames functionName
		scriptId lineNumber columnNumber _initiator _priority _resourceType _transferSize _error _file
		_encoding _webSocketMessages _eventSourceMessages _blocked_queueing _connectionId _securityState`) {
		keys[key] = key
	}
	return keys
}()

// An inspector is shown every string of a HAR, each in its role, and returns
// what should stand there. A redact.Pass is one, and so is a learner.
type inspector interface {
	Text(s string) string
	URL(s string) string
	Header(name, value string) string
	Cookie(name, value string) string
	Pair(name, value string) string
	Body(contentType, body string) (clean, withheld string)
	RequestBody(contentType, body string) (clean, withheld string)
}

// A walker takes an inspector over a tape, and collects the edits.
//
// It goes by key and by shape, not by the path that HAR prescribes: a list of
// headers is one wherever it stands, and however the exporter spells it.
// Whatever it does not recognise still reaches the inspector, under its key.
type walker struct {
	tape
	inspect    inspector
	engine     *redact.Engine // set with keepBinary
	rules      *rules
	keepBinary bool
	dropBodies bool

	edits []edit
	path  []step
	sent  bool // the value in hand went from the browser to the server

	// secretParams are the parameters that the request's URL or form gave up
	// because of their neighbours, such as code and state in an OAuth exchange.
	secretParams map[string]bool

	// tally takes the findings and notes; it is nil while learning.
	tally *entryTally
	rule  string // overrides the rule of the findings that the inspector reports
	quiet bool   // the inspector is being asked a question, not making an edit

	// observer, if set, is shown each string, with the name that it stands under and what was removed from it.
	observer func(field)
	name     string
	removed  []redact.Secret
}

// A step leads to a member (key is its position) or an element (key is absent).
type step struct{ key, index int }

// walk inspects src, which must be valid JSON, and leaves w.edits in tape order.
func (w *walker) walk(src []byte) {
	w.index(src)
	w.walkIndexed()
}

func (w *walker) walkIndexed() {
	w.edits, w.path, w.secretParams = nil, w.path[:0], nil
	w.value("", "", 0)
	slices.SortFunc(w.edits, func(a, b edit) int { return a.at - b.at })
}

// value inspects whatever stands at v under key, in an object under parent.
func (w *walker) value(parent, key string, v int) {
	switch w.kind(v) {
	case '{':
		w.object(key, v)
	case '[':
		w.eachElement(v, func(element int) { w.value(parent, key, element) })
	case '"':
		w.replace(v, func(s string) string { return w.loose(parent, key, s) })
	default:
		// A PIN may be stored as a number. HAR's own numbers are sizes and times.
		if harKeys[key] == "" && !slices.Contains(w.raw(v), '.') {
			w.replace(v, func(s string) string { return w.inspect.Pair(key, s) })
		}
	}
}

// loose inspects a string that has no role of its own.
func (w *walker) loose(parent, key, s string) string {
	switch {
	case key == "url" || key == "redirectURL":
		return w.inspect.URL(s)
	case key == "serverIPAddress":
		if clean := w.inspect.Text(s); clean != s { // HAR allows only an address here
			return "0.0.0.0"
		}
	case key == "" || harKeys[key] != "":
		s = w.inspect.Text(s)
	default:
		s = w.inspect.Pair(key, s)
	}
	// "_secrets": {"database": "..."} is told by its parent's name.
	if parent != "" && harKeys[parent] == "" && (key == "value" || redact.TokenLike(s)) {
		s = w.inspect.Pair(parent, s)
	}
	return s
}

func (w *walker) object(key string, v int) {
	switch {
	case key == "request":
		w.request(v)
	case w.isPair(v):
		w.pair(v, w.inspect.Pair)
	case w.isBase64(v):
		w.body(v, "text", w.sent)
	default:
		w.eachMember(v, func(child string, value int) { w.field(key, child, value) })
	}
}

// field inspects a member of an object that stands under parent.
func (w *walker) field(parent, key string, v int) {
	switch key {
	case "queryString", "params":
		w.pairs(v, w.param)
	case "postData":
		w.postData(v)
	case "content":
		if parent == "response" {
			w.body(v, "text", false)
		} else {
			w.value(parent, key, v)
		}
	case "_webSocketMessages", "_eventSourceMessages":
		w.messages(v)
	default:
		switch {
		case hasSuffixFold(key, "cookies"):
			w.cookies(parent, v)
		case hasSuffixFold(key, "headers") || hasSuffixFold(key, "trailers"):
			w.headers(v)
		default:
			w.value(parent, key, v)
		}
	}
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// request takes the URL first, since queryString has to agree with it.
func (w *walker) request(v int) {
	w.sent, w.secretParams = true, nil
	url := w.member(v, "url")
	if w.kind(url) != '"' {
		url = absent
	} else {
		w.path = append(w.path, step{key: url - 1})
		w.replace(url, func(s string) string {
			clean := w.inspect.URL(s)
			if clean != s {
				w.noteSecretParams(clean)
			}
			w.tally.request(clean)
			if !strings.Contains(s, "?") { // some exporters give the query only as a list
				w.askAbout(w.member(v, "queryString"), func(query string) string { return w.inspect.URL(s + "?" + query) })
			}
			return clean
		})
		w.path = w.path[:len(w.path)-1]
	}
	w.eachMember(v, func(key string, value int) {
		if value != url {
			w.field("request", key, value)
		}
	})
	w.sent, w.secretParams = false, nil
}

// eachMember inspects the object's keys, and hands its values to visit.
func (w *walker) eachMember(object int, visit func(key string, v int)) {
	for key, v := range w.members(object) {
		w.path = append(w.path, step{key: v - 1})
		if harKeys[key] == "" {
			w.replace(v-1, w.inspect.Text)
		}
		visit(key, v)
		w.path = w.path[:len(w.path)-1]
	}
}

func (w *walker) eachElement(array int, visit func(v int)) {
	for n, v := range w.elements(array) {
		w.path = append(w.path, step{key: absent, index: n})
		visit(v)
		w.path = w.path[:len(w.path)-1]
	}
}

// replace edits the string or number at v, if clean changes it.
func (w *walker) replace(v int, clean func(string) string) {
	if s := w.text(v); s != "" {
		cleaned := clean(s)
		if w.observe(v, s, cleaned, ""); cleaned != s {
			w.edits = append(w.edits, edit{at: v, json: quote(cleaned)})
		}
	}
}

// label makes text from the HAR fit for a report: redacted, and then cut.
func (w *walker) label(s string) string {
	was := w.quiet
	w.quiet = true
	s = w.inspect.Text(s)
	w.quiet = was
	return forReport(s)
}

// place spells the path to the value in hand, such as "request.headers[2].value".
func (w *walker) place() string {
	var b strings.Builder
	for _, s := range w.path {
		if b.Len() > maxLabel {
			break
		}
		if s.key == absent {
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
			continue
		}
		if b.Len() > 0 {
			b.WriteByte('.')
		}
		key := w.key(s.key)
		if harKeys[key] == "" {
			key = w.label(key)
		}
		b.WriteString(key)
	}
	return forReport(b.String())
}

// found is the OnFinding of the walker's own redact.Pass.
func (w *walker) found(f redact.Finding) {
	if w.quiet {
		return
	}
	if w.rule != "" {
		f.Rule = w.rule
	}
	w.tally.finding(w, f)
}
