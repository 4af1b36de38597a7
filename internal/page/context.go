package page

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/judge"
)

// copiedValue is the source of text that a Copy button holds in an attribute.
const copiedValue = -1

// maxPooledNodes is the size of the largest page whose outline is kept for the next.
const maxPooledNodes = 20_000

var outlines = sync.Pool{New: func() any { return new(judge.Outline) }}

// judgeValues has the firewall judge a raw document's values by their context,
// and notes where the credentials are. A node's source is its place in the document.
func (s *sanitizer) judgeValues(d *Doc) {
	outline := outlines.Get().(*judge.Outline)
	if len(d.nodes) <= maxPooledNodes {
		defer outlines.Put(outline)
		defer outline.Reset()
	}
	texts := 0
	for i := range d.nodes {
		if d.nodes[i].IsText() {
			texts++
		}
	}
	outline.Grow(len(d.nodes)-texts, texts)
	outline.Title, outline.Describe = d.subject(), func(source int) judge.Element { return d.nodes[source].describe() }
	outline.Target(d.url)
	outline.Open(judge.Landmark, -1)
	outline.Text(d.title, copiedValue, 0)
	outline.Close()
	s.outline(outline, d.Root)

	marks := d.Live.Marks()
	wasRedacted := func(source int) bool { return source >= 0 && marks[d.nodes[source].ID()]&MarkJudged != 0 }
	for _, v := range s.engine.Learner(d.Origin).WithGuesses(&s.guesses).Page(outline, wasRedacted) {
		s.reasons["its context: "+v.String()]++
		for i, part := range v.Parts {
			if part.Source == copiedValue {
				continue
			}
			n := &d.nodes[part.Source]
			s.credentials[n] = append(s.credentials[n], piece{start: part.Start, end: part.End, continues: i > 0 && !n.IsField()})
			// The banner that announced it may go away, and leave the value.
			if v.Confidence == judge.Possible && len(strings.TrimSpace(n.Text)) == part.End-part.Start && !wasRedacted(part.Source) {
				d.Live.Mark(n.ID(), MarkJudged)
			}
		}
	}
}

// subject is what a document is about as a whole: its title, its frame's, or its file's name.
func (d *Doc) subject() string {
	if d.title == "" && d.Owner != nil {
		return d.Owner.Attr("title")
	}
	address, _, _ := strings.Cut(d.url, "?")
	if name := path.Base(address); d.title == "" && path.Ext(name) != "" && strings.Count(address, "/") > 2 {
		return name
	}
	return d.title
}

// outline adds a node to the outline, hidden or not, since a read may return either.
func (s *sanitizer) outline(o *judge.Outline, n *Node) {
	switch {
	case n.IsText():
		switch {
		case n.Tag == "::marker":
		case n.Style.KeepsLines || !n.Rendered() && n.Parent.Closest(func(a *Node) bool { return a.Tag == "pre" }) != nil:
			o.Lines(n.Text, int(n.order), 0)
		default:
			o.Text(n.Text, int(n.order), 0)
		}
		return
	case n.Tag == "head" || n.Tag == "script" || n.Tag == "style" || n.Tag == "noscript":
		return
	case n.InputType() == "hidden":
		o.Target("?" + n.Attr("name") + "=" + n.Text)
		return
	}
	role := n.outlineRole()
	for _, a := range n.Attrs {
		switch {
		case a.Name == "href" || a.Name == "action":
			o.Target(a.Value)
		case judge.CopyAttribute(role, a.Name) || a.Name == "value" && n.Tag == "clipboard-copy":
			o.Open(judge.Field, int(n.order))
			o.Text(a.Value, copiedValue, 0)
			o.Close()
		}
	}
	// What is hidden says nothing about what is shown.
	hidden := !n.Rendered() && n.Parent != nil && n.Parent.Rendered() && n.First != nil && role >= judge.Block && role != judge.Alert
	if hidden {
		o.Open(judge.Section, -1)
	}
	if role == judge.Link && n.Style.Block {
		o.Open(judge.Block, -1)
		defer o.Close()
	}
	o.Open(role, int(n.order))
	switch {
	case role != judge.Field:
		for c := n.First; c != nil; c = c.Next {
			s.outline(o, c)
		}
	case n.Sensitive() && n.Text != "":
		o.Text(redact.Marker, copiedValue, 0)
	case judge.ShowsValue(n.InputType()):
		o.Lines(n.Text, int(n.order), 0)
	}
	if o.Close(); hidden {
		o.Close()
	}
}

func (n *Node) outlineRole() judge.Role {
	role := judge.RoleOf(n.Tag, n.Attr("role"))
	switch {
	case n.Tag == "input" || n.Tag == "textarea":
		return judge.Field
	case role > judge.Block || role == judge.Link || n.Tag == "br" || !n.is(hasBox):
		return role
	case n.Attr("aria-modal") == "true":
		return judge.Dialog
	case n.Style.Inline:
		return judge.Inline
	case n.Style.Block || role == judge.Block:
		return judge.Block
	}
	return role
}

// describe returns what an element's attributes and labels say of it.
func (n *Node) describe() (e judge.Element) {
	for _, a := range n.Attrs {
		e.Add(a.Name, a.Value)
	}
	if labels := n.Labels(); len(labels) > 0 {
		e.Label = labels[0].words(maxCaption)
	} else if n.Has("aria-labelledby") {
		e.Label = n.Name()
	}
	if n.IsField() {
		e.Label = cmp.Or(e.Label, n.floatingLabel(), n.Attr("placeholder"))
	}
	return e
}

// withoutCredentials returns a field's value, with a marker for each credential that was judged to be in it.
func (s *sanitizer) withoutCredentials(field *Node) string {
	text := field.Text
	for _, p := range slices.Backward(s.credentials[field]) {
		text = text[:p.start] + redact.Marker + text[p.end:]
	}
	return text
}

// NoteAction tells the firewall that the agent is about to use the node, since what then appears may be a new credential.
func (n *Node) NoteAction(engine *redact.Engine) {
	const reach = 400 // nodes back to the heading
	section := n.Doc.title
	for i := n.order; i > 0 && n.order-i < reach; i-- {
		if before := &n.Doc.nodes[i]; before.IsElement() && before.Visible() && (before.Role() == "heading" || before.Tag == "legend" || before.Tag == "summary") {
			section = before.Content(maxCaption)
			break
		}
	}
	engine.Acted(n.Doc.Origin, cmp.Or(n.Name(), n.Content(maxCaption)), section)
}
