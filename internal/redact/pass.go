package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/shapes"
)

// Kind says why a value is a secret.
type Kind string

// The kinds of finding.
const (
	KindPlace    Kind = "place"
	KindField    Kind = "field"
	KindShape    Kind = "shape"
	KindLearned  Kind = "learned"
	KindPattern  Kind = "pattern"
	KindPersonal Kind = "personal"
	KindHidden   Kind = "hidden" // no secret, but opaque: only at the strict level
)

// Finding describes one replacement. It holds nothing secret.
type Finding struct {
	Kind Kind
	Rule string // such as "sensitive-name", "cookie" or "github-token"
	Name string // the key that the value stood under, if any
}

// Span is a secret's place in a text, in bytes.
type Span struct {
	Start, End int
	Finding
}

// Options tune a Pass.
type Options struct {
	// Origin picks whose short codes apply; "" applies every origin's.
	Origin string
	// IPAddresses makes IP addresses personal data, under a policy that covers it.
	IPAddresses bool
	// Guesses are redacted too, besides what the engine has learned.
	Guesses *Guesses
	// OnFinding is called once for each replacement, and never for what
	// already is a marker.
	OnFinding func(Finding)
	// Mark returns the replacement for a decoded secret; nil gives Marker.
	Mark func(secret string) string
	// SeenOn is the origin on which the values that this pass hides may be put
	// back. Set it only for text that comes from that origin or was sent to it.
	SeenOn string
	// Unredacted says that the text is as a page wrote it, so that any handle in it is forged.
	Unredacted bool

	// Review, if set, is told the secrets themselves.
	Review *Review

	secretsOnly bool
}

// A Pass redacts. It never learns. Each method returns its input, without
// allocating, if there is nothing to replace.
type Pass struct {
	engine  *Engine
	options Options
}

// Pass returns a pass with the options.
func (e *Engine) Pass(options Options) Pass { return Pass{e, options} }

// Text redacts any text: learned values, shapes, patterns, and the values of
// the sensitive names in whatever the text quotes.
func (p Pass) Text(s string) string {
	if len(s) < minCode && len(p.engine.rules.patterns) == 0 {
		return s
	}
	return p.redact(input{kind: textInput, text: s})
}

// Spans returns what Text would replace, sorted and not overlapping.
func (p Pass) Spans(s string) []Span { return p.spans(input{kind: textInput, text: s}) }

func (p Pass) spans(in input) []Span {
	sc := p.scan(in)
	defer sc.release()
	var spans []Span
	for _, h := range sc.hits {
		spans = append(spans, Span{h.Start, h.End, p.finding(h)})
	}
	return spans
}

// URL redacts an absolute or relative URL.
func (p Pass) URL(s string) string { return p.redact(input{kind: urlInput, text: s}) }

// Header redacts a header's value, or several joined by newlines. Cookie
// names, cookie attributes and the authorization scheme stay.
func (p Pass) Header(name, value string) string {
	return p.redact(input{kind: headerInput, name: name, text: value})
}

// Cookie returns the marker for any value but an empty one.
func (p Pass) Cookie(name, value string) string {
	return p.redact(input{kind: cookieInput, name: name, text: value})
}

// Pair redacts the value of a decoded name and value.
func (p Pass) Pair(name, value string) string {
	return p.redact(input{kind: pairInput, name: name, text: value})
}

// Body redacts a body of any format, whatever the content type claims. If it
// cannot be inspected, clean is "" and withheld gives the reason.
func (p Pass) Body(contentType, body string) (clean, withheld string) {
	return p.body(input{kind: bodyInput, name: contentType, text: body})
}

// RequestBody is Body for what a client sends. That holds no captions or
// messages, so a password goes even if it reads like one.
func (p Pass) RequestBody(contentType, body string) (clean, withheld string) {
	return p.body(input{kind: bodyInput, name: contentType, text: body, request: true})
}

func (p Pass) body(in input) (clean, withheld string) {
	switch {
	case len(in.text) > MaxBody:
		return "", "too large"
	case isBinary(in.text):
		return "", "binary"
	}
	sc := p.scan(in)
	defer sc.release()
	if sc.tooDeep {
		return "", "too deep"
	}
	return p.replace(in.text, sc.hits), ""
}

func (p Pass) redact(in input) string {
	sc := p.scan(in)
	defer sc.release()
	return p.replace(in.text, sc.hits)
}

func (p Pass) scan(in input) *scanner {
	sc := newScanner(p.engine)
	sc.origin, sc.withIPs, sc.guesses = p.options.Origin, p.options.IPAddresses, p.options.Guesses
	if sc.withIPs && in.name != "" && p.engine.rules.policy.PersonalData && shapes.NamesVersion(in.name) {
		sc.withIPs = false
	}
	if !sc.readPlain(in) {
		sc.readContext(in)
		sc.read(in)
	}
	if p.engine.Strict() && !p.options.secretsOnly {
		p.hideOpaque(sc, in.text)
	}
	if p.overrule(sc, in.text); len(sc.hits) > 0 {
		sc.merge()
		sc.hits = fitToJSON(in.text, sc.hits)
	}
	return sc
}

func (p Pass) replace(s string, hits []hit) string {
	if len(hits) == 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s) + len(Marker))
	from := 0
	for _, h := range hits {
		mark := Marker
		if h.Kind == KindHidden {
			mark = p.handleOf(h)
		} else if p.options.Mark != nil {
			mark = p.options.Mark(strings.Clone(h.secret))
		}
		if p.options.OnFinding != nil && mark != "" {
			p.options.OnFinding(p.finding(h))
		}
		if p.options.Review != nil && mark != "" {
			p.options.Review.OnSecret(Secret{p.finding(h), s[h.Start:h.End], h.secret}, false)
		}
		for _, part := range [...]string{s[from:h.Start], h.quote, mark, h.quote} {
			b.WriteString(part)
		}
		from = h.End
	}
	b.WriteString(s[from:])
	return b.String()
}

// finding returns a hit's finding, without its name if that may hold a secret.
func (p Pass) finding(h hit) Finding {
	f := h.Finding
	quiet := p.engine.Pass(Options{})
	if len(f.Name) > maxKey || shapes.Opaque(f.Name) || f.Name != "" && len(quiet.Spans(f.Name)) > 0 {
		f.Name = ""
	}
	f.Name = strings.Clone(f.Name)
	return f
}
