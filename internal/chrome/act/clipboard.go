package act

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

var (
	refusePasteScript    = script("refuse-paste")
	focusIsHereScript    = script("focus-is-here")
	clipboardEventScript = script("clipboard-event")
)

const plainText = "text/plain"

// refusePasting starts or stops blocking the system's selection, which a middle click anywhere pastes at the focus.
func (r *Runner) refusePasting(ctx context.Context, refuse bool) error {
	for _, d := range r.Page.Docs {
		if _, err := browser.Of(d).Call(ctx, refusePasteScript, browser.Value(refuse)); err != nil && browser.Of(d).Current() {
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

// clipboardKey is a press of copy, cut or paste. The page gets its events, but the browser never
// gets the key, so what a page or a person put on the system's clipboard stays out of reach.
type clipboardKey struct {
	doc  *page.Doc // where the focus is
	init keyboardEventInit
}

type keyboardEventInit struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Alt     bool   `json:"altKey"`
	Control bool   `json:"ctrlKey"`
	Meta    bool   `json:"metaKey"`
	Shift   bool   `json:"shiftKey"`
}

// pageReply is what a page made of one event. Its text is raw.
type pageReply struct {
	Handled   bool              `json:"handled"`
	Changed   bool              `json:"changed"`
	Editable  bool              `json:"editable"`
	Selection string            `json:"selection"`
	Data      map[string]string `json:"data"`
}

// acted reports whether the page did something of its own. An editor redraws for any key, so there a change is no sign.
func (p pageReply) acted() bool { return p.Handled || p.Changed && !p.Editable }

func (k clipboardKey) send(ctx context.Context, event string, data map[string]string) (reply pageReply, err error) {
	raw, err := browser.Of(k.doc).Call(ctx, clipboardEventScript, browser.Value(event), browser.Value(k.init), browser.Value(data))
	if err == nil {
		err = json.Unmarshal([]byte(raw.Raw), &reply)
	}
	return reply, err
}

// useClipboard acts out copy, cut or paste, on a clipboard of the session's own.
func (r *Runner) useClipboard(ctx context.Context, command string, k key, modifiers int) error {
	if command == "paste" {
		if err := r.guardKey(ctx, r.secrets(true), key{}, 0); err != nil {
			return err
		}
	} else if n, err := exposed(ctx, r.secrets(false), "selected", "typedInto", "proxied"); err != nil || n != nil {
		return cmp.Or(err, errCopiesSecret)
	}
	press := clipboardKey{r.Page.Root, keyboardEventInit{k.name, k.code, k.keyCode, modifiers&alt != 0, modifiers&control != 0, modifiers&meta != 0, modifiers&shift != 0}}
	for _, d := range r.Page.Docs[1:] {
		if here, _ := browser.Of(d).Call(ctx, focusIsHereScript); here.Bool() { // a frame that is gone has no focus
			press.doc = d
		}
	}
	r.acted = browser.Of(press.doc)
	down, err := press.send(ctx, "keydown", nil)
	if err != nil {
		return err
	}
	defer func() { _, _ = press.send(ctx, "keyup", nil) }() // the page may have gone on
	switch {
	case down.Handled:
		return nil
	case command == "paste":
		return r.paste(ctx, press, down)
	}
	return r.copySelection(ctx, press, down, command == "cut")
}

func (r *Runner) copySelection(ctx context.Context, press clipboardKey, down pageReply, cut bool) error {
	session := r.Tab.Session()
	session.Clipboard = browser.Clipboard{} // so that a copy that fails is not followed by a paste of something older
	copied, err := press.send(ctx, "copy", nil)
	if err != nil {
		return err
	}
	if !copied.Handled { // the browser would drop what the page offered
		copied.Data = nil
	}
	pass := session.Engine().Pass(redact.Options{})
	if slices.ContainsFunc(append(slices.Collect(maps.Values(copied.Data)), copied.Selection), func(text string) bool { return pass.Text(text) != text }) {
		return errCopiesSecret
	}
	switch {
	case len(copied.Data) > 0 || copied.Selection != "":
	case down.acted() || copied.acted():
		return nil
	case len(r.secrets(false)) > 0:
		return fault.New(fault.Blocked, "Nothing is selected: a selection that reaches into a secret is dropped. Select only other text.")
	default:
		return fault.New(fault.NotActionable, "Nothing is selected. Select text first, for example with Control+a.")
	}
	session.Clipboard = browser.Clipboard{Data: copied.Data, Origin: press.doc.Origin}
	for _, text := range []string{copied.Data[plainText], copied.Selection} {
		if session.Clipboard.Text == "" && (text == down.Selection || r.isReadable(ctx, text)) {
			session.Clipboard.Text = text
		}
	}
	// An editor's markup may be pasted as text only if its plain form is what the editor shows.
	session.Clipboard.FromEditor = copied.Editable && session.Clipboard.Text == copied.Data[plainText]
	if !cut {
		return nil
	}
	removed, err := press.send(ctx, "cut", nil)
	switch {
	case err != nil || removed.Handled:
		return err
	case !removed.Editable:
		return fault.New(fault.NotApplied, "The selection was copied but not cut, as it cannot be edited.")
	case removed.Changed: // the editor has cut it already
		return nil
	}
	return r.stroke(ctx, namedKeys["delete"], 0)
}

// isReadable reports whether the agent could read a text that a page's copy handler offers: all its lines are
// in the redacted page, or it comes from a code editor without secrets, where the rest is a scroll away.
func (r *Runner) isReadable(ctx context.Context, text string) bool {
	if field := r.focusedField(ctx); field != nil && field.CodeEditor() != nil && field.CodeEditor().Known() {
		return !field.CodeEditor().MayHoldSecret()
	}
	flow := page.Flow{Whole: true}
	flow.Add(r.Page.Root.Root)
	shown := squeeze(flow.String())
	return !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.Contains(shown, squeeze(line)) })
}

func (r *Runner) paste(ctx context.Context, press clipboardKey, down pageReply) error {
	clipboard := r.Tab.Session().Clipboard
	data := map[string]string{}
	// What the agent has not seen goes back only to the page that offered it, and never from elsewhere into text.
	if clipboard.Origin == press.doc.Origin && (clipboard.FromEditor || !down.Editable) {
		maps.Copy(data, clipboard.Data)
	}
	if clipboard.Text != "" {
		data[plainText] = clipboard.Text
	}
	switch {
	case len(data) > 0:
	case down.acted():
		return nil
	case len(clipboard.Data) > 0:
		return fault.New(fault.Blocked, "The page copied something that it does not show. That can be pasted only on the same origin, and not into a text field.")
	default:
		return fault.New(fault.Blocked, "Only text that you copied yourself can be pasted, and there is none.")
	}
	r.typed.Text(clipboard.Text)
	pasted, err := press.send(ctx, "paste", data)
	switch {
	case err != nil || pasted.acted():
		return err
	case pasted.Editable && clipboard.Text != "":
		return r.insert(ctx, clipboard.Text)
	case down.acted():
		return nil
	}
	return fault.New(fault.NotApplied, "Nothing took the paste. Click a field or an editor first, or name one in the step.")
}
