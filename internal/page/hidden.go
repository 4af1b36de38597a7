package page

import (
	"sort"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// hiddenValue is an opaque value in a document's text, at the strict level.
// It gets its handle only if it is written, so that no number is skipped.
type hiddenValue struct {
	text string
	span redact.Span
}

// mark returns the value's handle, or the marker of a secret if v is nil.
func (v *hiddenValue) mark(d *Doc) string {
	if v == nil {
		return redact.Marker
	}
	return d.pass.Mark(v.text, v.span)
}

// hiddenValue narrows a span to the nodes that make up its value. It returns nil
// if the nodes only touch, as the links of a menu may.
func (r runs) hiddenValue(span *redact.Span) *hiddenValue {
	var parts []string
	var starts []int
	i := sort.Search(len(r.parts), func(i int) bool { return r.parts[i].at+len(r.parts[i].node.Text) > span.Start })
	for ; i < len(r.parts) && r.parts[i].at < span.End; i++ {
		start, end := max(span.Start, r.parts[i].at), min(span.End, r.parts[i].at+len(r.parts[i].node.Text))
		parts, starts = append(parts, r.text[start:end]), append(starts, start)
	}
	first, end := redact.SplitValue(parts)
	if first == end {
		return nil
	}
	span.Start, span.End = starts[first], starts[end-1]+len(parts[end-1])
	return &hiddenValue{r.text, *span}
}

var cssEscapes = strings.NewReplacer("[", `\[`, ":", `\:`, "]", `\]`)

// quoteHandles makes each [HIDDEN:n] in a selector match that handle in the
// redacted page. The value itself never meets the selector, which so cannot probe it.
func (p *Page) quoteHandles(selector string) (string, error) {
	var origins []string
	for _, d := range p.Docs {
		origins = append(origins, d.Origin)
	}
	return redact.RespellHandles(selector, cssEscapes.Replace), p.Root.pass.CheckHandles(selector, origins)
}
