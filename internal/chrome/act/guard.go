package act

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// A secret that is edited or moved in part is no longer recognised, so keys may do neither.

var (
	errEditsSecret  = fault.New(fault.Blocked, "That field holds a secret, so it takes no keys. Change the text beside the secret with a replace step, or the whole value with fill.")
	errCopiesSecret = fault.New(fault.Blocked, "The selection holds a secret, which cannot be copied or cut. To carry it to another field, use browser_keep_secret.")
)

var (
	exposureScript = script("exposure")
	deselectScript = script("deselect")
)

// mayBeProxy reports whether a field is small enough to be a code editor's.
func mayBeProxy(n *page.Node) bool { return n.Tag == "textarea" && n.Rendered() && n.Box.H <= 24 }

// secrets returns the nodes that show redacted text, all or only those that keys might change,
// and the inputs of the code editors that hold some.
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
		} else if editor := n.CodeEditor(); editor != nil && editor.MayHoldSecret() {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// exposed returns the first of the nodes for which one of exposure's answers is true, or nil.
func exposed(ctx context.Context, nodes []*page.Node, answers ...string) (*page.Node, error) {
	for _, n := range nodes {
		state, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), exposureScript)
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

// guardKey refuses a key that would reach a secret. Leaving its field, or saving or submitting it, is allowed.
func (r *Runner) guardKey(ctx context.Context, guarded []*page.Node, k key, modifiers int) error {
	n, err := exposed(ctx, guarded, "typedInto", "proxied")
	switch {
	case n == nil:
		return err
	case k.name == "Escape", n.Tag == "input" && k.name == "Enter", n.IsField() && n.CodeEditor() == nil && k.name == "Tab" && modifiers&^shift == 0:
		return nil
	case (modifiers == control || modifiers == meta) && (k.code == "KeyS" || k.name == "Enter" && n.CodeEditor() != nil): // save, and run
		return nil
	}
	return errEditsSecret
}

// deselectSecrets drops a selection or caret that reaches into a secret, which a page's own buttons could then move or split.
func (r *Runner) deselectSecrets(ctx context.Context) {
	if n, _ := exposed(ctx, r.secrets(false), "selected", "typedInto"); n != nil {
		_, _ = browser.Of(n.Doc).CallOn(ctx, n.ID(), deselectScript) // the page may have gone on
	}
}

// deselectAll leaves nothing to drag along.
func (r *Runner) deselectAll(ctx context.Context) {
	for _, d := range r.Page.Docs {
		_, _ = browser.Of(d).Call(ctx, deselectScript) // a frame may have gone on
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
	if editor := cmp.Or(n.CodeEditor(), n.EnclosingCodeEditor()); editor != nil && editor.MayHoldSecret() {
		return true
	}
	return drawsSecret(n, true)
}
