package page

import (
	"reflect"

	"github.com/seawall/seawall/internal/redact"
)

// IsRedactedFor reports whether the firewall has learned nothing since it redacted the page.
func (p *Page) IsRedactedFor(engine *redact.Engine) bool {
	return engine.Revision() == p.revision && !engine.Overflowed(p.Origin)
}

// keptView is a view that was made of a page, and the options that it was made with.
type keptView[K comparable, V any] struct {
	options K
	view    V
}

// KeepView returns the page's last view of a type if that was made with the same options, and otherwise makes
// and keeps a new one. So the parts of a long result are cut from one view. The caller must not change it.
func KeepView[K comparable, V any](p *Page, options K, render func() (V, error)) (V, error) {
	slot := reflect.TypeFor[V]()
	stored, _ := p.views.Load(slot)
	if last, ok := stored.(keptView[K, V]); ok && last.options == options {
		return last.view, nil
	}
	view, err := render()
	if err == nil {
		p.views.Store(slot, keptView[K, V]{options, view})
	}
	return view, err
}

// NodeCount is how many nodes the document has.
func (d *Doc) NodeCount() int { return len(d.nodes) }

// HasShadowTrees reports whether any node of the document is in a shadow tree.
func (d *Doc) HasShadowTrees() bool { return d.has(func(n *Node) bool { return n.is(inShadow) }) }

// HasFrames reports whether the document has a frame, read or not.
func (d *Doc) HasFrames() bool { return d.has((*Node).IsFrame) }

func (d *Doc) has(match func(*Node) bool) bool {
	for i := range d.nodes {
		if match(&d.nodes[i]) {
			return true
		}
	}
	return false
}
