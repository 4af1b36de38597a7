package act

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// maxKeystrokes keeps a keys step within a call's time.
const maxKeystrokes = 2000

var (
	hasFocusScript = script("has-focus")
	isMacScript    = script("is-mac")
)

func canType(text string) bool {
	return utf8.RuneCountInString(text) <= maxKeystrokes && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\n' })
}

// insert puts text in the place of the selection.
func (r *Runner) insert(ctx context.Context, text string) error {
	if text == "" {
		return r.stroke(ctx, namedKeys["backspace"], 0)
	}
	r.settled = false
	return r.Tab.Main().Do(ctx, proto.InputInsertText{Text: text})
}

// shortcut presses a letter with the modifier that the page of n expects: Meta on a Mac, and Control elsewhere.
func (r *Runner) shortcut(ctx context.Context, n *page.Node, letter rune) error {
	mac, err := browser.Of(n.Doc).Call(ctx, isMacScript)
	if err != nil {
		return err
	}
	k, _ := keyFor(letter)
	if mac.Bool() {
		return r.stroke(ctx, k, meta)
	}
	return r.stroke(ctx, k, control)
}

// typist types one character after another, and stops while there is still time to say how far it got.
type typist struct {
	typed   int
	slowest time.Duration // of the keys so far
}

var errOutOfTime = errors.New("no time for another key")

func (t *typist) strike(ctx context.Context, r *Runner, c rune) error {
	const reserve = 2 * time.Second // to read the page afterwards
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < reserve+2*t.slowest {
		return errOutOfTime
	}
	began := time.Now()
	k, modifiers := keyFor(c)
	if err := r.stroke(ctx, k, modifiers); err != nil {
		return err
	}
	t.typed, t.slowest = t.typed+1, max(t.slowest, time.Since(began))
	return nil
}

// explain adds to an error how much of the text had been typed.
func (t *typist) explain(err error, text string) error {
	total := utf8.RuneCountInString(text)
	switch {
	case errors.Is(err, errOutOfTime):
		return fault.New(fault.Timeout, "Time ran out after %d of %d characters. Do not repeat those: send the rest, from character %d, in a keys step.", t.typed, total, t.typed+1)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout, "The page stopped answering after %d of %d characters, and may have got one more. Do not repeat those: take a snapshot, then send only the rest.", t.typed, total)
	case err != nil && t.typed > 0:
		failure := fault.From(err)
		return fault.New(failure.Code, "%s The first %d of %d characters were typed.", failure.Message, t.typed, total)
	}
	return err
}

// typeInto types text key by key into a field that has the focus. It stops if the page moves the focus.
func (r *Runner) typeInto(ctx context.Context, field *page.Node, text string) error {
	var t typist
	for _, c := range text {
		if focused, err := callOn(ctx, field, hasFocusScript); err != nil || !focused.Bool() {
			return t.explain(err, text) // reading the field back reports the rest as missing
		}
		if err := t.strike(ctx, r, c); err != nil {
			return t.explain(err, text)
		}
	}
	return nil
}

func (r *Runner) keys(ctx context.Context, s Step) error {
	if s.Text == nil || *s.Text == "" {
		return invalid("A keys step needs text.")
	}
	text := strings.ReplaceAll(*s.Text, "\r\n", "\n")
	if !canType(strings.ReplaceAll(text, "\t", " ")) {
		return invalid("A keys step takes at most %d printable characters, newlines and tabs. Use fill for long text, and press for other keys.", maxKeystrokes)
	}
	target, err := r.focusOn(ctx, s)
	if err != nil {
		return err
	}
	var t typist
	before, guarded, field := r.Page, r.secrets(true), target
	// A tab or a newline may move the focus, so each part has a field of its own.
	for rest := text; rest != ""; {
		end := strings.IndexAny(rest, "\t\n") + 1
		if end == 0 {
			end = len(rest)
		}
		if err := r.typePart(ctx, &t, guarded, field, rest[:end]); err != nil {
			return t.explain(err, text)
		}
		field, rest = nil, rest[end:]
	}
	if target == nil || !target.IsField() || !target.TakesText() || s.Submit || strings.ContainsAny(text, "\t\n") {
		return nil
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	if now := r.current(target); now != nil && (now.Value() == "" || now.Has("readonly")) && now.CodeEditor() == nil && r.hadNoEffect(before) {
		return r.notApplied(target, "")
	}
	return nil
}

// typePart types text into the field that has the focus, which is looked for if nil.
func (r *Runner) typePart(ctx context.Context, t *typist, guarded []*page.Node, field *page.Node, text string) error {
	for i, c := range text {
		k, modifiers := keyFor(c)
		if err := r.guardKey(ctx, guarded, k, modifiers); err != nil {
			return err
		}
		if entry := strings.TrimRight(text, "\t\n"); i == 0 && entry != "" {
			if r.typed.Text(entry); field == nil {
				field = r.focusedSensitive(ctx)
			}
			if field != nil {
				r.entering(field, entry)
			}
		}
		if err := t.strike(ctx, r, c); err != nil {
			return err
		}
	}
	return nil
}

// focusedSensitive returns the sensitive field that has the focus, or nil.
func (r *Runner) focusedSensitive(ctx context.Context) *page.Node {
	for n := range r.Page.Nodes() {
		if n.Sensitive() && n.TakesText() && n.Visible() {
			if has, _ := callOn(ctx, n, hasFocusScript); has.Bool() { // a frame that is gone has no focus
				return n
			}
		}
	}
	return nil
}
