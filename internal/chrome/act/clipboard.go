package act

import (
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

const refusePaste = `(on) => {
	globalThis.stopPaste ??= (event) => { event.preventDefault(); event.stopImmediatePropagation() };
	globalThis[on ? "addEventListener" : "removeEventListener"]("paste", stopPaste, true);
}`

// refusePasting holds off, or lets in again, the system's selection, which a middle click anywhere pastes at the focus.
func (r *Runner) refusePasting(ctx context.Context, on bool) error {
	for _, d := range r.Page.Docs {
		if _, err := browser.Of(d).Call(ctx, refusePaste, browser.Value(on)); err != nil && browser.Of(d).Current() {
			return err
		}
	}
	return nil
}

func clipboardCommand(k key, modifiers int) string {
	command := modifiers&(control|meta) != 0
	switch {
	case command && (k.code == "KeyC" || k.name == "Insert"):
		return "copy"
	case command && k.code == "KeyX", modifiers&shift != 0 && k.name == "Delete":
		return "cut"
	case command && k.code == "KeyV", modifiers&shift != 0 && k.name == "Insert":
		return "paste"
	}
	return ""
}

// useClipboard acts out copy, cut and paste on a clipboard of the session's own.
// The keys never reach the browser, so what a page or a person copied stays out of reach.
func (r *Runner) useClipboard(ctx context.Context, command string) error {
	session := r.Tab.Session()
	if command == "paste" {
		if session.Clipboard == "" {
			return fault.New(fault.Blocked, "Only text that you copied yourself can be pasted, and there is none.")
		}
		if err := r.guardKey(ctx, r.secrets(true), key{}, 0); err != nil {
			return err
		}
		r.typed.Text(session.Clipboard)
		return r.Tab.Main().Do(ctx, proto.InputInsertText{Text: session.Clipboard})
	}
	if n, err := exposed(ctx, r.secrets(false), "selected", "typedInto", "proxied"); err != nil {
		return err
	} else if n != nil {
		return errCopiesSecret
	}
	var text string
	for _, d := range r.Page.Docs {
		if selected, _ := browser.Of(d).Call(ctx, `() => document.hasFocus() ? getSelection().toString() : ""`); selected.Str != "" {
			text = selected.Str
		}
	}
	if session.Engine().Pass(redact.Options{}).Text(text) != text {
		return errCopiesSecret
	}
	if text == "" && len(r.secrets(false)) > 0 {
		return fault.New(fault.Blocked, "Nothing is selected: a selection that reaches into a secret is dropped. Select only other text.")
	}
	if text == "" {
		return fault.New(fault.NotActionable, "Nothing is selected. Select text first, for example with Control+a.")
	}
	if session.Clipboard = text; command == "cut" {
		return r.stroke(ctx, namedKeys["delete"], 0)
	}
	return nil
}
