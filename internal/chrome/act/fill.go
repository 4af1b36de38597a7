package act

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

var (
	setPickerScript = script("set-picker")
	rawTextScript   = script("raw-text")
)

func (r *Runner) fill(ctx context.Context, s Step) error {
	if s.Text == nil {
		return invalid("A fill step needs text; an empty one clears the field.")
	}
	text := strings.ReplaceAll(*s.Text, "\r\n", "\n")
	var t textTarget
	err := r.on(ctx, s, func(n *page.Node, try int) (err error) {
		if t, err = r.textTargetOf(ctx, n, try); err != nil || pickers[t.field.InputType()] != "" {
			return err
		}
		if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); t.field.InputType() == "number" && text != "" && err != nil {
			return invalid("A number field takes a number, such as 12.5.")
		}
		t, err = focusTarget(ctx, t)
		return err
	})
	if err != nil {
		return err
	}
	r.acted = browser.Of(t.field.Doc)
	r.entering(t.field, text)
	r.typed.Text(text)
	switch boxes, characters := spread(t.field, text); {
	case pickers[t.field.InputType()] != "":
		return r.fillPicker(ctx, t.field, text)
	case t.editor != nil:
		return r.fillCode(ctx, t, text)
	case !t.field.IsField():
		return r.fillRich(ctx, t, text)
	case len(boxes) > 1:
		return r.fillBoxes(ctx, boxes, characters)
	}
	r.action.MayStayStill = !s.Submit
	return r.fillField(ctx, t.field, text, s.Submit)
}

func (r *Runner) fillPicker(ctx context.Context, field *page.Node, text string) error {
	outcome, err := callOn(ctx, field, setPickerScript, browser.Value(text))
	if err != nil || outcome.Str == "set" {
		return err
	}
	if kind := field.InputType(); outcome.Str == "malformed" {
		return invalid("A %s field takes %s.", kind, pickers[kind])
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	return r.notApplied(field, "")
}

// fillField replaces the value of an input or text area, which has the focus and is selected.
// It is read back from the snapshot that ends every step, so the check costs no round trip.
// With beforeEnter a field that holds the text at once is not waited for.
func (r *Runner) fillField(ctx context.Context, field *page.Node, text string, beforeEnter bool) error {
	if field.Redacted() && field.Text != "" {
		if err := r.clearSecret(ctx, field); err != nil || text == "" {
			return err
		}
	}
	if err := r.insert(ctx, text); err != nil {
		return err
	}
	if beforeEnter {
		if value, err := callOn(ctx, field, rawTextScript); err == nil && value.Str == text {
			return nil
		}
	}
	now, value, err := r.readBack(ctx, field, text)
	// A picker that has opened under the pointer previews the entry there, in place of the value.
	if err == nil && now != nil && value != "" && value != field.Text && r.hover(ctx, Step{Type: "hover", Ref: now.Ref()}) == nil {
		r.settled = false
		now, value, err = r.readBack(ctx, field, text)
	}
	if err != nil || now == nil {
		return err
	}
	if most, err := strconv.Atoi(field.Attr("maxlength")); err == nil && most > 0 && utf8.RuneCountInString(value) >= most && strings.HasPrefix(text, value) {
		return r.notApplied(field, "It takes at most "+strconv.Itoa(most)+" characters.")
	}
	if significant(value) == "" && text != "" && (r.sentRequest() || r.showsNewly(field, text)) {
		return r.notApplied(field, "The page may have used the text already, so take a snapshot before you enter it again.")
	}
	if !canType(text) || field.Tag == "input" && strings.Contains(text, "\n") {
		return r.notApplied(field, "")
	}
	// Input masks build their value from key presses, and ignore anything else.
	if _, err := r.clearByKeys(ctx, now); err != nil {
		return err
	}
	if err := r.typeInto(ctx, now, text); err != nil {
		return err
	}
	if now, _, err = r.readBack(ctx, field, text); err != nil || now == nil {
		return err
	}
	return r.notApplied(field, "Typing it key by key did not help.")
}

// readBack waits for the page, and returns the field and its raw value if it does not hold the text.
// A field that the page has taken away, as after a one-time code, has done its job.
func (r *Runner) readBack(ctx context.Context, field *page.Node, text string) (failed *page.Node, value string, err error) {
	if err := r.settle(ctx); err != nil {
		return nil, "", err
	}
	now := r.current(field)
	if now == nil {
		return nil, "", nil
	}
	if value, err = rawValue(ctx, now); fault.Is(err, fault.StaleRef) || err == nil && (value == text || value == "" && !view.Shows(now)) {
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	completes := now.Attr("aria-autocomplete") == "both" || now.Attr("aria-autocomplete") == "inline"
	unchanged := !field.Redacted() && value == field.Text
	switch {
	case now.InputType() == "password":
	case isReformatted(value, text, unchanged), completes && text != "" && strings.HasPrefix(significant(value), significant(text)):
		r.typed.Reformatted(now)
		return nil, "", nil
	}
	if r.spilledOver(ctx, field, now, value, text) {
		return nil, "", nil
	}
	return now, value, nil
}

// rawValue returns a field's value, from the model unless that hides a part of it.
func rawValue(ctx context.Context, field *page.Node) (string, error) {
	if !field.Redacted() {
		return field.Text, nil
	}
	value, err := callOn(ctx, field, rawTextScript)
	return value.Str, err
}

// spilledOver reports whether the page passed the rest of the text on to the next fields, as with the groups of a
// card number. Only fields that were empty count, so the answer cannot depend on a secret.
func (r *Runner) spilledOver(ctx context.Context, old, now *page.Node, value, text string) bool {
	held, wanted, after := significant(value), significant(text), false
	for n := range now.Doc.Root.Subtree() {
		if !after || !n.IsElement() || !n.TakesText() || !n.Visible() {
			after = after || n == now
			continue
		}
		if held == "" || !strings.HasPrefix(wanted, held) {
			return false
		}
		if was := only(old.Doc.Root, func(o *page.Node) bool { return o.ID() == n.ID() }); was != nil && was.Value() != "" {
			return false
		}
		more := n.Value()
		if n.IsField() {
			more, _ = rawValue(ctx, n) // one that is gone holds nothing
		}
		if held += significant(more); more == "" || held == wanted {
			return more != ""
		}
	}
	return false
}

// showsNewly reports whether the page shows the text more often than before, as a field of tags does.
func (r *Runner) showsNewly(old *page.Node, text string) bool {
	now, wanted := r.current(old), significant(text)
	return wanted != "" && strings.Count(significant(now.Doc.Root.Lines()), wanted) > strings.Count(significant(old.Doc.Root.Lines()), wanted)
}

// clearSecret empties a field that holds a secret before the new text goes in. If the text were simply
// compared with what the field holds afterwards, a field that ignores input would confirm a guess.
func (r *Runner) clearSecret(ctx context.Context, field *page.Node) error {
	old, err := rawValue(ctx, field)
	if err != nil {
		return err
	}
	left, err := r.clearByKeys(ctx, field)
	if err == nil && left != old {
		left, err = r.valueOnceSettled(ctx, field) // a page may put the value back a moment later
	}
	const maskLiterals = 2 // such as the country code of an empty phone field
	if err != nil || left == "" || field.InputType() != "password" && len(significant(left)) <= maskLiterals {
		return err
	}
	if left != old {
		field.Doc.Live.Mark(field.ID(), page.MarkSensitive) // what is left of the secret would not be recognised
	}
	return fault.New(fault.NotApplied, "The page does not let the field be emptied. It holds %s.", redact.Marker)
}

// valueOnceSettled waits for the page without reading it, as what is left of a secret would not be recognised, and returns a field's raw value.
func (r *Runner) valueOnceSettled(ctx context.Context, field *page.Node) (string, error) {
	browser.Of(field.Doc).NextFrame(ctx)
	if err := r.action.Settle(ctx, r.acted); err != nil {
		return "", err
	}
	value, err := callOn(ctx, field, rawTextScript)
	return value.Str, err
}

// clearByKeys presses Backspace on a field's selected value for as long as that changes it, and returns what is left.
func (r *Runner) clearByKeys(ctx context.Context, field *page.Node) (left string, err error) {
	for i := range maxKeystrokes {
		if err := focus(ctx, field, true); err != nil {
			return "", err
		}
		value, err := callOn(ctx, field, rawTextScript)
		if err != nil || value.Str == "" || i > 0 && value.Str == left {
			return value.Str, err
		}
		left = value.Str
		if err := r.stroke(ctx, namedKeys["backspace"], 0); err != nil {
			return "", err
		}
	}
	return left, nil
}

// fillBoxes puts one character into each box of a row.
func (r *Runner) fillBoxes(ctx context.Context, boxes []*page.Node, characters []string) error {
	holds := func(box *page.Node, character string) bool {
		value, err := callOn(ctx, box, rawTextScript)
		return err != nil || strings.EqualFold(value.Str, character) // a page may well move on as soon as it has the code
	}
	for i, box := range boxes {
		_, _ = callOn(ctx, box, awaitEnabledScript) // a box that is not ready refuses the focus
		if box.Text != "" {
			if left, err := r.clearByKeys(ctx, box); err != nil || left != "" {
				return cmp.Or(err, fault.New(fault.NotApplied, "The page does not let box %d of %d be emptied.", i+1, len(boxes)))
			}
		}
		if err := r.enter(ctx, box, characters[i]); err != nil {
			return err
		}
		// A page that has the whole code may empty the row.
		if holds(box, characters[i]) || i == len(boxes)-1 && holds(boxes[0], "") {
			continue
		}
		if err := r.typeInto(ctx, box, characters[i]); err != nil {
			return err
		}
		if !holds(box, characters[i]) && (i < len(boxes)-1 || !holds(boxes[0], "")) {
			return fault.New(fault.NotApplied, "Box %d of %d did not take its character. The boxes before it are filled.", i+1, len(boxes))
		}
	}
	return nil
}

// enter replaces a plain field's value, without reading it back.
func (r *Runner) enter(ctx context.Context, field *page.Node, text string) error {
	if err := focus(ctx, field, true); err != nil {
		return err
	}
	return r.insert(ctx, text)
}

// notApplied says what a field holds, as of the latest read, in place of what a step was to put there.
func (r *Runner) notApplied(field *page.Node, advice string) error {
	const quoted = 300
	holds := "is empty"
	if now := r.current(field); now == nil {
		holds = "is gone"
	} else if value := shownValue(now); value != "" {
		holds = "holds " + strconv.Quote(clip.Text(value, quoted))
	}
	return fault.New(fault.NotApplied, "%s", strings.TrimSpace("The page did not take the text as given: the field "+holds+". "+advice))
}

func shownValue(n *page.Node) string {
	if value := n.Value(); value != "" || n.IsField() || takesValue(n) {
		return value
	}
	return n.Lines()
}
