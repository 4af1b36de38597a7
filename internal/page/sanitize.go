package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

var (
	urlAttributes = set("href xlink:href src action formaction poster data cite background")
	// Attributes whose text is drawn on the page.
	drawnAttributes = set("value placeholder alt label")
	// Attributes that may say again what an element shows.
	wordedAttributes = set("value alt label title content datetime href src srcset aria-label aria-description aria-valuetext aria-valuenow")
)

// sanitizer turns a raw page into a redacted one: it learns from every frame, and only then redacts.
type sanitizer struct {
	engine    *redact.Engine
	selectors []cascadia.Matcher
	names     map[string]bool // whether a name is sensitive
	concealed map[*Node]bool  // texts that go whole, and elements whose worded attributes do
	found     int
	reasons   map[string]int

	// What is a credential by its context: where it stands, and its value.
	credentials map[*Node][]piece
	guesses     redact.Guesses
}

// ErrFlooded withholds the content of an origin whose secrets no longer fit its quota.
var ErrFlooded = fault.New(fault.Limit, "This site has shown more secrets than can be remembered, so its content is withheld. Other sites still work, and so does a new session.")

func (p *Page) sanitize(engine *redact.Engine, address string) error {
	s := sanitizer{engine: engine, reasons: map[string]int{}, credentials: map[*Node][]piece{}, names: map[string]bool{}, concealed: map[*Node]bool{}}
	var err error
	if s.selectors, err = sensitiveSelectors(s.engine.Policy()); err != nil {
		return err
	}
	s.engine.Learner(p.Origin).URL(address)
	p.collect(p.Root)
	texts := map[*Doc][]runs{}
	for _, d := range p.Docs {
		d.index()
		d.markControls()
		s.findFields(d)
		s.learnNamedValues(d)
		s.judgeValues(d)
		s.learnAttributes(d)
		s.learnScripts(d)
		texts[d] = d.textRuns()
		for _, r := range texts[d] {
			s.engine.Learner(d.Origin).Text(r.text)
		}
	}
	if p.revision = s.engine.Revision(); s.engine.Overflowed(p.Origin) {
		return ErrFlooded
	}
	for _, d := range p.Docs {
		if s.engine.Overflowed(d.Origin) {
			d.Owner.Frame = nil
		}
	}
	p.Docs = nil
	p.collect(p.Root)
	for _, d := range p.Docs {
		d.pass = s.engine.Pass(redact.Options{Origin: d.Origin, SeenOn: d.Origin, Unredacted: true, Guesses: &s.guesses})
		s.redact(d, texts[d])
	}
	p.Reasons = s.reasons
	p.URL, p.Title, p.Redactions = p.Root.pass.URL(address), p.Root.pass.Text(p.Root.title), s.found
	return nil
}

func (p *Page) collect(d *Doc) {
	p.Docs = append(p.Docs, d)
	for i := range d.nodes {
		if frame := d.nodes[i].Frame; frame != nil {
			frame.Origin = cmp.Or(OriginOf(frame.url), d.Origin)
			p.collect(frame)
		}
	}
}

// key is the name under which the firewall judges an attribute.
func (n *Node) key(a Attr) string {
	switch {
	case a.Name == "content" && n.Tag == "meta":
		return cmp.Or(n.Attr("name"), n.Attr("property"), n.Attr("http-equiv"), n.Attr("itemprop"))
	case a.Name == "value" && (n.InputType() == "hidden" || n.Tag == "param"):
		return cmp.Or(n.Attr("name"), n.Attr("id"))
	}
	return a.Name
}

func (s *sanitizer) learnAttributes(d *Doc) {
	learner := s.engine.Learner(d.Origin)
	learner.URL(d.url)
	seen := map[Attr]bool{}
	for i := range d.nodes {
		n := &d.nodes[i]
		for j, a := range n.Attrs {
			if a.Name == "srcdoc" || strings.HasPrefix(a.Value, "data:") {
				// The frame is read in its own right, and an embedded file cannot be inspected.
				kind, _, _ := strings.Cut(a.Value, ",")
				if n.Attrs[j].Value = "…"; a.Name != "srcdoc" && len(kind) < 60 {
					n.Attrs[j].Value = kind + ",…"
				}
				continue
			}
			pair := Attr{n.key(a), a.Value}
			if len(a.Value) < 8 || seen[pair] { // nothing shorter is learned
				continue
			}
			if seen[pair] = true; urlAttributes[pair.Name] {
				learner.URL(a.Value)
			} else {
				learner.Pair(pair.Name, a.Value)
			}
		}
		if n.IsField() && !n.Sensitive() {
			learner.Text(n.Text)
		}
	}
}

// learnScripts reads each inline script once. Only data blocks for search engines stay in the model.
func (s *sanitizer) learnScripts(d *Doc) {
	marks := d.Live.Marks()
	for i := range d.nodes {
		n := &d.nodes[i]
		if !n.is(isText) || (n.Parent.Tag != "script" && n.Parent.Tag != "style" && n.Parent.Tag != "noscript") {
			continue
		}
		if n.Parent.Tag == "script" && marks[n.ID()]&MarkLearned == 0 {
			s.engine.Learner(d.Origin).ResponseBody("", n.Text)
			d.Live.Mark(n.ID(), MarkLearned)
		}
		if n.Parent.Attr("type") != "application/ld+json" && !n.Rendered() {
			n.Text = ""
		}
	}
}

func (s *sanitizer) redact(d *Doc, texts []runs) {
	s.redactText(d, texts)
	s.withholdCodes(d)
	d.addresses = map[*Node]string{}
	clean := map[Attr]string{}
	names := map[string]string{}
	name := func(raw string) string {
		if len(raw) < 8 {
			return raw
		}
		if _, ok := names[raw]; !ok {
			names[raw] = d.pass.Text(raw)
		}
		return names[raw]
	}
	for i := range d.nodes {
		n := &d.nodes[i]
		if !n.IsElement() {
			continue
		}
		entry := n.Text
		if n.Role(); n.IsField() { // the role is settled while its attributes are whole
			s.redactField(n)
		}
		keys := make([]string, 0, 8)
		for _, a := range n.Attrs {
			keys = append(keys, n.key(a))
		}
		for j, a := range n.Attrs {
			pair := Attr{keys[j], a.Value}
			value, known := clean[pair]
			if !known {
				value = d.cleanAttribute(pair)
				clean[pair] = value
			}
			if n.Sensitive() && a.Value != "" && (a.Name == "value" || strings.HasPrefix(a.Name, "aria-value") || (a.Value == entry && strings.HasPrefix(a.Name, "data-"))) {
				value = redact.Marker
			}
			concealed := s.concealed[n] && a.Value != "" && (wordedAttributes[a.Name] || strings.HasPrefix(a.Name, "data-"))
			if concealed && (a.Name != "aria-label" || !n.IsField()) {
				value = redact.Marker
			} else if a.Name == "href" || a.Name == "action" || a.Name == "src" {
				d.addresses[n] = a.Value
			}
			if value != a.Value {
				s.found++
				if n.flags |= redactedAttr; drawnAttributes[a.Name] && n.Checked() == "" && (n.Tag != "option" || a.Name != "value") {
					n.flags |= redactedText
				}
			}
			n.Attrs[j] = Attr{name(a.Name), value}
		}
		n.Tag = name(n.Tag)
	}
	for i := len(d.nodes) - 1; i > 0; i-- {
		if n := &d.nodes[i]; n.is(redactedText | redactedAttr | holdsRedaction) {
			n.flags |= holdsRedaction
			n.Parent.flags |= holdsRedaction
		}
	}
	d.index()
	d.markCodeEditors()
	d.prune()
}

func (d *Doc) cleanAttribute(a Attr) string {
	switch {
	case a.Value == "":
		return ""
	case strings.HasPrefix(a.Value, "data:") && strings.HasSuffix(a.Value, ",…"):
		return d.pass.Text(a.Value)
	case urlAttributes[a.Name]:
		return d.pass.URL(a.Value)
	}
	return d.pass.Pair(a.Name, a.Value)
}

func (s *sanitizer) redactField(n *Node) {
	raw := n.Text
	switch {
	case n.Sensitive() && n.Tag == "select":
		for _, o := range n.Options() {
			if o.is(checked) && o.OptionValue() != "" {
				n.Text = redact.Marker
			}
			o.flags &^= checked
		}
	case raw == "":
	case n.Sensitive():
		n.Text = redact.Marker
	case n.InputType() == "hidden":
		n.Text = n.Doc.pass.Pair(n.key(Attr{Name: "value"}), raw)
	default:
		n.Text = n.Doc.pass.Text(s.withoutCredentials(n))
	}
	if n.Text != raw && n.Checked() == "" {
		n.noteOriginal(original{text: raw})
		if n.Sensitive() {
			s.reasons["a sensitive field"]++
		} else if s.credentials[n] == nil {
			s.reasons["a secret in a field"]++
		}
		s.found++
		n.flags |= redactedText
	}
}

func (d *Doc) prune() {
	var alive map[int]bool
	d.Live.Prune(len(d.nodes), func(id int) bool {
		if alive == nil {
			alive = make(map[int]bool, len(d.nodes))
			for i := range d.nodes {
				alive[d.nodes[i].ID()] = true
			}
		}
		return alive[id]
	})
}

// Address is the absolute, redacted target of a link, form or image, or "".
func (n *Node) Address() string {
	raw, ok := n.Doc.addresses[n]
	if !ok {
		return ""
	}
	raw = strings.TrimSpace(raw)
	if base, err := url.Parse(n.Doc.base); err == nil && !strings.HasPrefix(raw, "data:") {
		if resolved, err := base.Parse(raw); err == nil {
			raw = resolved.String()
		}
	}
	return n.Doc.cleanAttribute(Attr{"href", raw})
}

// RedactedWithin reports whether anything was redacted in an element with that id.
func (d *Doc) RedactedWithin(id string) bool {
	return slices.ContainsFunc(d.ids[id], (*Node).HoldsRedaction)
}
