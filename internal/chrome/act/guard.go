package act

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// A secret that is edited or moved in part is no longer recognised, so keys may do neither.

var (
	errEditsSecret  = fault.New(fault.Blocked, "That field holds a secret, which cannot be edited in part. Replace the whole value with fill or browser_type.")
	errCopiesSecret = fault.New(fault.Blocked, "The selection holds a secret, which cannot be copied or cut.")
)

// exposure says whether keys would go to this node, and whether it is selected.
// A code editor takes its keys in a tiny textarea beside the text that it draws.
const exposure = `function () {
	const element = this instanceof Element ? this : this.parentElement ?? this.getRootNode().host, root = this.getRootNode();
	const active = root.activeElement ?? (document.designMode === "on" ? document.body : null);
	let selected = false;
	for (let node = this; node; node = node.getRootNode().host) {
		const selection = node.getRootNode().getSelection?.();
		selected ||= selection?.type === "Range" && selection.getRangeAt(0).intersectsNode(node);
	}
	return {
		typedInto: !!active && ((active === element && !!active.select) || (active.isContentEditable && active.contains(element))),
		proxied: active?.localName === "textarea" && active !== element && active.offsetHeight <= 24 &&
			getComputedStyle(active).position === "absolute" && !!active.parentElement?.parentElement?.contains(element),
		selected,
	};
}`

// mayBeProxy reports whether a field is small enough to be a code editor's.
func mayBeProxy(n *page.Node) bool { return n.Tag == "textarea" && n.Rendered() && n.Box.H <= 24 }

// secrets returns the nodes that show redacted text: all, or those that keys might change.
func (r *Runner) secrets(editable bool) (nodes []*page.Node) {
	hiddenInput := map[*page.Doc]bool{}
	for n := range r.Page.Nodes() {
		if mayBeProxy(n) {
			hiddenInput[n.Doc] = true
		}
	}
	for n := range r.Page.Nodes() {
		shows := n.Redacted() && n.Rendered() && (n.Tag == "" || (n.IsField() && redact.HasMarker(n.Text)))
		if shows && (!editable || n.MayBeEdited() || hiddenInput[n.Doc]) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// exposed returns the first of the nodes for which one of exposure's answers is true, or nil.
func exposed(ctx context.Context, nodes []*page.Node, answers ...string) (*page.Node, error) {
	for _, n := range nodes {
		state, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), exposure)
		if err != nil && !fault.Is(err, fault.StaleRef) {
			return nil, err
		}
		for _, answer := range answers {
			if state.Get(answer).Bool() {
				return n, nil
			}
		}
	}
	return nil, nil
}

// guardKey refuses a key that would reach a secret. Leaving its field, or submitting it, is allowed.
func (r *Runner) guardKey(ctx context.Context, guarded []*page.Node, k key, modifiers int) error {
	n, err := exposed(ctx, guarded, "typedInto", "proxied")
	switch {
	case n == nil:
		return err
	case k.name == "Escape", n.Tag == "input" && k.name == "Enter", n.IsField() && k.name == "Tab" && modifiers&^shift == 0:
		return nil
	}
	return errEditsSecret
}

// guardProxy refuses to fill a code editor that shows a secret: the text would go in at its caret.
func (r *Runner) guardProxy(ctx context.Context, field *page.Node) error {
	if !mayBeProxy(field) {
		return nil
	}
	n, err := exposed(ctx, r.secrets(true), "proxied")
	if n != nil {
		return fault.New(fault.Blocked, "That editor shows a secret, and its text cannot be replaced whole from outside.")
	}
	return err
}

// deselect leaves no selection, and a field's caret at its end.
const deselect = `function () {
	if (this.selectionStart != null) this.setSelectionRange(this.value.length, this.value.length);
	else getSelection().removeAllRanges();
}`

// deselectSecrets drops a selection or caret that reaches into a secret, which a page's own buttons could then move or split.
func (r *Runner) deselectSecrets(ctx context.Context) {
	if n, _ := exposed(ctx, r.secrets(false), "selected", "typedInto"); n != nil {
		_, _ = browser.Of(n.Doc).CallOn(ctx, n.ID(), deselect) // the page may have gone on
	}
}

// deselectAll leaves nothing to drag along.
func (r *Runner) deselectAll(ctx context.Context) {
	for _, d := range r.Page.Docs {
		_, _ = browser.Of(d).Call(ctx, `() => getSelection().removeAllRanges()`) // a frame may have gone on
	}
}

// drawsSecret reports whether redacted text is drawn in an element, in its frames too. With editable, only text that keys could change counts.
func drawsSecret(root *page.Node, editable bool) bool {
	for n := range root.Subtree() {
		if n.Redacted() && n.Rendered() && (!editable || n.MayBeEdited()) || n.Frame != nil && drawsSecret(n.Frame.Root, editable) {
			return true
		}
	}
	return false
}

// editsSecret reports whether the pointer on an element could put a caret into a secret.
func editsSecret(n *page.Node) bool {
	for around := n; around != nil; around = around.Parent {
		if around.IsEditor() {
			n = around
		}
	}
	return drawsSecret(n, true)
}
