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
	"github.com/seawall/seawall/internal/chrome/cdp"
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
	typed      int
	slowest    time.Duration // of the keys or bursts so far
	burst      int           // how many keys to send without waiting, if nothing has to be checked between them
	unanswered int           // keys that were sent when the typing failed
}

// A remote browser gets keys in bursts, each as long as the page is likely to take in burstTime.
const (
	burstTime = time.Second
	maxBurst  = 250
	// A key that takes less than this, round trips included, is waited for: pages expect a gap between keys.
	slowKey = 20 * time.Millisecond
)

var errOutOfTime = errors.New("no time for another key")

func (t *typist) hasTime(ctx context.Context) bool {
	const reserve = 2 * time.Second // to read the page afterwards
	deadline, ok := ctx.Deadline()
	return !ok || time.Until(deadline) >= reserve+2*t.slowest
}

func (t *typist) strike(ctx context.Context, r *Runner, c rune) error {
	if !t.hasTime(ctx) {
		return errOutOfTime
	}
	began := time.Now()
	k, modifiers := keyFor(c)
	if err := r.stroke(ctx, k, modifiers); err != nil {
		return err
	}
	took := time.Since(began)
	t.typed, t.slowest = t.typed+1, max(t.slowest, took)
	if took >= slowKey && !r.Tab.Session().IsNearby() {
		t.burst = max(t.burst, int(burstTime/took))
	}
	return nil
}

// strikeAll sends a burst of keys, and then waits for them.
func (t *typist) strikeAll(ctx context.Context, r *Runner, characters []rune) error {
	if t.slowest = max(t.slowest, burstTime); !t.hasTime(ctx) {
		return errOutOfTime
	}
	began := time.Now()
	var replies []*cdp.Reply
	for _, c := range characters {
		down, up := keyEvents(keyFor(c))
		replies = append(replies, r.Tab.Main().Send(down), r.Tab.Main().Send(up))
	}
	r.settled = false
	for i, reply := range replies {
		if _, err := reply.Wait(ctx); err != nil {
			t.typed, t.unanswered = t.typed+i/2, len(characters)-i/2
			return err
		}
	}
	took := time.Since(began)
	t.typed, t.slowest = t.typed+len(characters), max(t.slowest, took)
	t.burst = min(maxBurst, int(time.Duration(len(characters))*burstTime/took))
	return nil
}

// explain adds to an error how much of the text had been typed.
func (t *typist) explain(err error, text string) error {
	total := utf8.RuneCountInString(text)
	switch {
	case errors.Is(err, errOutOfTime):
		return fault.New(fault.Timeout, "Time ran out after %d of %d characters. Do not repeat those: send the rest, from character %d, in a keys step.", t.typed, total, t.typed+1)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout, "The page stopped answering after %d of %d characters, and may have got %d more. Do not repeat those: take a snapshot, then send only the rest.",
			t.typed, total, max(1, t.unanswered))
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
	characters, entry := []rune(text), strings.TrimRight(text, "\t\n")
	unchecked := len(guarded) == 0 && !checksPointer(ctx) // no key could reach a secret, or need approval
	for i, length := 0, utf8.RuneCountInString(entry); i < len(characters); i++ {
		if burst := characters[i:max(i, min(i+t.burst, length))]; unchecked && i > 0 && len(burst) > 1 {
			if err := t.strikeAll(ctx, r, burst); err != nil {
				return err
			}
			i += len(burst) - 1
			continue
		}
		c := characters[i]
		k, modifiers := keyFor(c)
		if err := r.guardKey(ctx, guarded, k, modifiers); err != nil {
			return err
		}
		if i == 0 && entry != "" {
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
