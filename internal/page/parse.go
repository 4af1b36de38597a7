package page

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The computed styles that are asked for, in the order that newStyle reads them.
var (
	BaseStyles  = []string{"display", "visibility", "cursor", "-webkit-text-security", "white-space-collapse", "font-family", "content-visibility"}
	PixelStyles = append(slices.Clone(BaseStyles), "text-shadow", "overflow", "position", "background-image", "content")
)

var noStyle = &Style{Inline: true}

func newStyle(values []string) *Style {
	values = append(values, make([]string, max(0, len(PixelStyles)-len(values)))...)
	display, font := values[0], strings.ToLower(values[5])
	s := &Style{
		Inline:     display == "inline" || display == "contents" || display == "ruby",
		Hidden:     values[1] == "hidden" || values[1] == "collapse",
		Pointer:    values[2] == "pointer",
		KeepsLines: values[4] != "collapse",
		Skippable:  values[6] == "auto",
		Clips:      values[8] != "" && !strings.Contains(values[8], "visible") && !strings.Contains(values[8], "clip"),
		OutOfFlow:  values[9] == "absolute" || values[9] == "fixed",
		Image:      strings.Contains(values[10], "url(") || strings.Contains(values[11], "url("),
	}
	s.Block = !s.Inline && !strings.HasPrefix(display, "inline") && display != "table-cell"
	s.Bullets = (values[3] != "none" && values[3] != "") ||
		strings.Contains(font, "text-security") || strings.Contains(font, "dotsfont") || strings.HasPrefix(strings.TrimLeft(font, `"`), "password")
	if values[7] != "none" {
		s.Shadow = values[7]
	}
	return s
}

// parser turns one DOMSnapshot.captureSnapshot into documents.
type parser struct {
	zoom   float64
	table  []string
	tags   map[int]string
	styles map[string]*Style
}

func parse(snapshot gjson.Result, zoom float64, live func(frameID string) Live) []*Doc {
	top := members(snapshot)
	p := parser{zoom: zoom, tags: map[int]string{}, styles: map[string]*Style{}}
	top["strings"].ForEach(func(_, s gjson.Result) bool {
		p.table = append(p.table, s.Str)
		return true
	})
	raw := top["documents"].Array()
	docs := make([]*Doc, len(raw))
	frames := make([]map[int]int, len(raw))
	for i := range raw {
		fields := members(raw[i])
		docs[i], frames[i] = p.document(fields)
		docs[i].Live = live(strings.Clone(p.text(int(fields["frameId"].Int()))))
	}
	for i, d := range docs {
		for node, content := range frames[i] {
			if content > i && content < len(docs) && node < len(d.nodes) {
				d.nodes[node].Frame, docs[content].Owner = docs[content], &d.nodes[node]
			}
		}
	}
	return docs
}

func members(object gjson.Result) map[string]gjson.Result { return object.Map() }

// integers reads a JSON array of whole numbers, which is most of a snapshot.
func integers(into []int, array string) []int {
	value, sign, open := 0, 1, false
	into = slices.Grow(into, strings.Count(array, ",")+1)
	for i := range len(array) {
		switch c := array[i]; {
		case c >= '0' && c <= '9':
			value, open = value*10+int(c-'0'), true
		case c == '-':
			sign = -1
		case open:
			into = append(into, sign*value)
			value, sign, open = 0, 1, false
		}
	}
	return into
}

func (p *parser) text(index int) string {
	if index < 0 || index >= len(p.table) {
		return ""
	}
	return p.table[index]
}

// rare reads one of the snapshot's sparse columns.
func rare(column gjson.Result) map[int]int {
	found := map[int]int{}
	values := integers(nil, column.Get("value").Raw)
	for i, node := range integers(nil, column.Get("index").Raw) {
		found[node] = at(values, i)
	}
	return found
}

func at(column []int, i int) int {
	if i < len(column) {
		return column[i]
	}
	return -1
}

func (p *parser) document(fields map[string]gjson.Result) (*Doc, map[int]int) {
	text := func(name string) string { return p.text(int(fields[name].Int())) }
	d := &Doc{url: text("documentURL"), base: text("baseURL"), title: text("title"), Zoom: p.zoom}
	length := func(name string) float64 { return fields[name].Num / p.zoom }
	columns := members(fields["nodes"])
	p.nodes(d, columns)
	p.layout(d, members(fields["layout"]))
	d.Viewport = Rect{length("scrollOffsetX"), length("scrollOffsetY"), d.Root.Box.W, d.Root.Box.H}
	d.contentSize = Rect{W: length("contentWidth"), H: length("contentHeight")}
	d.findCodeEditors()
	return d, rare(columns["contentDocumentIndex"])
}

// The DOM's node types.
const (
	elementNode = 1
	textNode    = 3
	cdataNode   = 4
)

func (p *parser) nodes(d *Doc, columns map[string]gjson.Result) {
	column := func(name string) []int { return integers(nil, columns[name].Raw) }
	parents, kinds, names, values, ids := column("parentIndex"), column("nodeType"), column("nodeName"), column("nodeValue"), column("backendNodeId")
	d.nodes = make([]Node, max(1, len(parents)))
	d.Root = &d.nodes[0]
	last := make([]*Node, len(d.nodes))
	for i := range d.nodes {
		n := &d.nodes[i]
		n.Doc, n.Style, n.id, n.order = d, noStyle, int32(at(ids, i)), int32(i)
		switch kind := at(kinds, i); {
		case i == 0:
			continue
		case kind == elementNode:
			n.Tag = p.tag(at(names, i))
		case kind == textNode || kind == cdataNode:
			n.flags, n.Text = isText, p.text(at(values, i))
		default:
			n.flags = isText // a comment or doctype, kept as empty text
		}
		parent := at(parents, i)
		if parent < 0 || parent >= i {
			parent = 0
		}
		if n.Parent = &d.nodes[parent]; last[parent] == nil {
			n.Parent.First = n
		} else {
			last[parent].Next = n
		}
		last[parent] = n
	}
	p.attributes(d, columns["attributes"])
	each := func(name string, set func(n *Node, value int)) {
		for i, value := range rare(columns[name]) {
			if i > 0 && i < len(d.nodes) {
				set(&d.nodes[i], value)
			}
		}
	}
	for name, flag := range map[string]flags{
		"shadowRootType": inShadow, "pseudoType": isPseudo, "isClickable": listens, "inputChecked": checked, "optionSelected": checked,
	} {
		each(name, func(n *Node, _ int) { n.flags |= flag })
	}
	for _, name := range []string{"inputValue", "textValue"} {
		each(name, func(n *Node, value int) { n.Text = p.text(value) })
	}
	each("pseudoType", func(n *Node, _ int) { n.moveAfterLast() })
}

// moveAfterLast puts ::after behind its siblings. The snapshot lists it before them.
func (n *Node) moveAfterLast() {
	if n.Tag != "::after" || n.Next == nil {
		return
	}
	link := &n.Parent.First
	for *link != n {
		link = &(*link).Next
	}
	for *link = n.Next; *link != nil; {
		link = &(*link).Next
	}
	*link, n.Next = n, nil
}

func (p *parser) tag(index int) string {
	tag, ok := p.tags[index]
	if !ok {
		tag = strings.ToLower(p.text(index))
		p.tags[index] = tag
	}
	return tag
}

func (p *parser) attributes(d *Doc, column gjson.Result) {
	var pairs []int
	i := 0
	column.ForEach(func(_, list gjson.Result) bool {
		if pairs = integers(pairs[:0], list.Raw); len(pairs) > 1 && i < len(d.nodes) {
			attrs := make([]Attr, len(pairs)/2)
			for j := range attrs {
				attrs[j] = Attr{p.text(pairs[2*j]), p.text(pairs[2*j+1])}
			}
			d.nodes[i].Attrs = attrs
		}
		i++
		return true
	})
}

func (p *parser) layout(d *Doc, columns map[string]gjson.Result) {
	owners, texts := integers(nil, columns["nodeIndex"].Raw), integers(nil, columns["text"].Raw)
	each := func(name string, set func(n *Node, i int, value gjson.Result)) {
		i := 0
		columns[name].ForEach(func(_, value gjson.Result) bool {
			if owner := at(owners, i); owner >= 0 && owner < len(d.nodes) {
				set(&d.nodes[owner], i, value)
			}
			i++
			return true
		})
	}
	each("styles", func(n *Node, i int, list gjson.Result) {
		if !n.is(hasBox) && len(list.Raw) > len("[]") {
			n.Style = p.style(list.Raw)
		}
		n.flags |= hasBox
		if n.is(isPseudo) && n.Tag != "::first-letter" { // whose letter its text node has too
			n.Text += p.text(at(texts, i))
		}
	})
	each("bounds", func(n *Node, _ int, list gjson.Result) {
		var box [4]float64
		i := 0
		list.ForEach(func(_, number gjson.Result) bool {
			box[i] = number.Num / p.zoom
			i++
			return i < len(box)
		})
		n.Box = n.Box.Union(Rect{box[0], box[1], box[2], box[3]})
	})
	d.markRendered()
}

func (p *parser) style(list string) *Style {
	s := p.styles[list]
	if s == nil {
		var values []string
		for _, index := range integers(nil, list) {
			values = append(values, p.text(index))
		}
		s = newStyle(values)
		p.styles[list] = s
	}
	return s
}

// markRendered settles the nodes that have no box of their own: those with
// display: contents, and those that the browser skips while they are far off screen.
func (d *Doc) markRendered() {
	for i := len(d.nodes) - 1; i > 0; i-- {
		if n := &d.nodes[i]; n.is(hasBox | rendered) {
			n.flags |= rendered
			n.Parent.flags |= rendered
		}
	}
	for i := range d.nodes {
		n := &d.nodes[i]
		if !n.Style.Skippable || n.IsText() || slices.ContainsFunc(slices.Collect(n.Children()), (*Node).Rendered) {
			continue
		}
		n.assumeRendered()
	}
}

var blockStyle = &Style{Block: true}

func (n *Node) assumeRendered() {
	for c := range n.Children() {
		if c.Has("hidden") || c.Attr("type") == "hidden" || c.is(isPseudo) || unshownTags[c.Tag] {
			continue
		}
		if c.flags |= rendered; blockTags[c.Tag] {
			c.Style = blockStyle
		}
		c.assumeRendered()
	}
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	unshownTags = set("head script style template noscript option optgroup datalist")
	blockTags   = set("address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table tr ul")
)
