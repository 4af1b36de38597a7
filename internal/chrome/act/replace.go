package act

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

var (
	selectInFieldScript = script("select-in-field")
	setValueScript      = script("set-value")

	errChangedMeanwhile = fault.New(fault.NotApplied, "The text changed while the step was reading it, so nothing was entered. Take a snapshot and try again.")
)

// checkReplace refuses a replace step that is wrong whatever the page holds.
func checkReplace(s Step) error {
	switch {
	case s.Find == "" || s.Text == nil:
		return invalid("A replace step needs find and text; an empty text deletes the piece.")
	case redact.HasMarker(s.Find):
		return errTouchesSecret
	}
	return nil
}

func (r *Runner) replace(ctx context.Context, s Step) error {
	find, text := strings.ReplaceAll(s.Find, "\r\n", "\n"), strings.ReplaceAll(*s.Text, "\r\n", "\n")
	var t textTarget
	err := r.on(ctx, s, func(n *page.Node, try int) (err error) {
		if t, err = r.textTargetOf(ctx, n, try); err != nil {
			return err
		}
		if t.field.Sensitive() {
			return errTouchesSecret
		}
		if t.editor == nil && t.field.IsField() {
			return focus(ctx, t.field, false)
		}
		t, err = focusTarget(ctx, t)
		return err
	})
	if err != nil {
		return err
	}
	r.acted = browser.Of(t.field.Doc)
	r.typed.Field(t.field)
	switch {
	case t.editor != nil:
		return r.replaceInCode(ctx, t, find, text, s.Nth)
	case t.field.IsField():
		return r.replaceInField(ctx, t.field, find, text, s.Nth)
	}
	return r.replaceInRich(ctx, t, find, text, s.Nth)
}

func literal(text string) *regexp.Regexp {
	return regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
}

// pass returns the firewall as it applies to the raw text of a node's document.
func (r *Runner) pass(n *page.Node) redact.Pass {
	return r.Tab.Session().Engine().Pass(redact.Options{Origin: n.Doc.Origin, Unredacted: true})
}

// fieldContent returns the value of an input or text area, with the secrets that the model hides in it.
func (r *Runner) fieldContent(ctx context.Context, field *page.Node) (content, error) {
	raw, err := rawValue(ctx, field)
	c := content{raw: raw}
	if err != nil || raw == field.Text {
		return c, err
	}
	// If the page's context hides more than the text alone does, no piece is known to be safe.
	pass := r.pass(field)
	if c.hide(spansOf(pass, raw)...); pass.SeenOn(field.Doc.Origin).Text(raw) != field.Text {
		c.hide(c.whole())
	}
	return c, nil
}

func (r *Runner) replaceInField(ctx context.Context, field *page.Node, find, text string, nth int) error {
	old, err := r.fieldContent(ctx, field)
	if err != nil {
		return err
	}
	piece, err := old.find(literal(find), old.whole(), nth)
	if err != nil {
		return err
	}
	if field.Tag == "input" {
		text = strings.ReplaceAll(text, "\n", " ") // as the browser will
	}
	if err := checkEdit(r.Tab.Session().Engine(), field.Doc.Origin, old, piece, text); err != nil {
		return err
	}
	wanted := old.edited(piece, text)
	if pickers[field.InputType()] != "" {
		return r.fillPicker(ctx, field, wanted.raw)
	}
	selected, err := callOn(ctx, field, selectInFieldScript, browser.Value(old.raw), browser.Value(utf16Len(old.raw[:piece.start])), browser.Value(utf16Len(old.raw[:piece.end])))
	switch {
	case err != nil:
	case selected.Str == "changed":
		err = errChangedMeanwhile
	case selected.Str == "unsupported" || len(old.secrets) > 0 && field.Has("maxlength"): // which would measure the secrets
		_, err = callOn(ctx, field, setValueScript, browser.Value(wanted.raw))
	default:
		err = r.insert(ctx, text)
	}
	if err != nil {
		return err
	}
	if len(old.secrets) > 0 {
		return r.confirmFieldEdit(ctx, field, old, wanted)
	}
	failed, _, err := r.readBack(ctx, field, wanted.raw)
	if err != nil || failed == nil {
		return err
	}
	if err := focus(ctx, failed, true); err != nil {
		return err
	}
	return r.fillField(ctx, failed, wanted.raw, false) // a mask takes its value only whole
}

// confirmFieldEdit checks that a field with secrets holds exactly what it should, and still hides them. If not, it restores the old value.
func (r *Runner) confirmFieldEdit(ctx context.Context, field *page.Node, old, wanted content) error {
	before := r.Page
	if err := r.settle(ctx); err != nil {
		return err
	}
	now := r.current(field)
	if now == nil {
		return nil
	}
	got, err := r.fieldContent(ctx, now)
	if err == nil && got.raw == wanted.raw && hidesAll(got, wanted) {
		return nil
	}
	r.Page = before // the latest read may show a secret
	_, err = callOn(ctx, now, setValueScript, browser.Value(old.raw))
	if restored, _ := callOn(ctx, now, rawTextScript); err != nil || restored.Str != old.raw {
		now.Doc.Live.Mark(now.ID(), page.MarkSensitive)
	}
	if got.raw == wanted.raw {
		return errExposesSecret
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	return r.notApplied(field, "")
}

// hidesAll reports whether each secret of the old content is hidden in the new one, at least as often as it was.
func hidesAll(now, old content) bool {
	hidden := make([]string, len(now.secrets))
	for i, s := range now.secrets {
		hidden[i] = now.text(s)
	}
	return !slices.ContainsFunc(old.secrets, func(s span) bool {
		i := slices.IndexFunc(hidden, func(text string) bool { return strings.Contains(text, old.text(s)) })
		if i >= 0 {
			hidden[i] = strings.Replace(hidden[i], old.text(s), "", 1)
		}
		return i < 0
	})
}
