package act

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A code editor keeps its text in a script and draws only some of it. It is read by selecting all and sending it a
// copy event, and written with a paste event, which sets off neither its indentation nor its closing of brackets.

var editorClipboardScript = script("editor-clipboard")

// codeText is the whole raw text of a code editor, which is left selected.
type codeText struct {
	text   string
	source codeSource
}

// codeSource says how a code editor's text was found.
type codeSource int

const (
	fromCopy codeSource = iota
	fromEditContext
	fromDrawnLines // redacted, and perhaps with gutters or without some lines
)

// readCode selects all in an editor that has the focus, and returns its text.
func (r *Runner) readCode(ctx context.Context, e *page.CodeEditor) (codeText, error) {
	if err := r.shortcut(ctx, e.Input, 'a'); err != nil {
		return codeText{}, err
	}
	copied, err := callOn(ctx, e.Input, editorClipboardScript, browser.Value("copy"), browser.Value(""))
	text := strings.ReplaceAll(copied.Get("text").Str, "\r\n", "\n")
	if text == "\n" && e.Text() == "" { // with nothing to select, editors copy the line
		text = ""
	}
	if err != nil || text != "" || e.Text() == "" && (e.Known() || copied.Get("handled").Bool()) {
		return codeText{text, fromCopy}, err
	}
	if !e.Input.IsField() && !e.Known() {
		if held, err := callOn(ctx, e.Input, rawTextScript); err != nil || held.Str != "" {
			return codeText{held.Str, fromEditContext}, err
		}
	}
	return codeText{cmp.Or(e.Text(), e.Input.Text), fromDrawnLines}, nil
}

// pasteInto sends an element a paste event, and reports whether the page handled it.
func pasteInto(ctx context.Context, n *page.Node, text string) (bool, error) {
	pasted, err := callOn(ctx, n, editorClipboardScript, browser.Value("paste"), browser.Value(text))
	return pasted.Get("handled").Bool(), err
}

// writeCode puts text in the place of all that readCode has just selected, and returns what the editor then holds.
// The editor is nil if it is gone. Text with secrets goes only by paste, which cannot reach another element.
func (r *Runner) writeCode(ctx context.Context, e *page.CodeEditor, old codeText, text string, hasSecrets bool) (*page.CodeEditor, codeText, error) {
	var pasted bool
	var err error
	if old.source == fromEditContext {
		_, err = callOn(ctx, e.Input, selectInFieldScript, browser.Value(old.text), browser.Value(0), browser.Value(utf16Len(old.text)))
	}
	if err == nil && text != "" {
		pasted, err = pasteInto(ctx, e.Input, text)
	}
	if err == nil && !pasted && !hasSecrets {
		err = r.insert(ctx, text)
	}
	if err != nil {
		return nil, old, err
	}
	return r.rereadCode(ctx, e, old, pasted)
}

// rereadCode waits for the page, and reads an editor again. With async it gives the editor a second to change:
// Monaco pastes in a later task, and would drop the paste if the selection changed before.
func (r *Runner) rereadCode(ctx context.Context, e *page.CodeEditor, old codeText, async bool) (*page.CodeEditor, codeText, error) {
	drawn := e.Text()
	for deadline := time.Now().Add(time.Second); ; {
		if err := r.settle(ctx); err != nil {
			return nil, old, err
		}
		input := r.current(e.Input)
		if input == nil {
			return nil, old, nil
		}
		now := input.CodeEditor()
		if now == nil {
			now = &page.CodeEditor{Input: input, Root: input, Content: cmp.Or(r.current(e.Content), input)}
		}
		if async && now.Text() == drawn && time.Now().Before(deadline) {
			continue
		}
		if err := focus(ctx, input, false); err != nil {
			return nil, old, err
		}
		got, err := r.readCode(ctx, now)
		return now, got, err
	}
}

// deselectCode ends the selection that readCode made, and leaves the caret at the end.
func (r *Runner) deselectCode(ctx context.Context) {
	_ = r.stroke(ctx, namedKeys["arrowright"], 0) // the step's outcome is known already
}

var gutterLines = regexp.MustCompile(`(?m)^\s*\d+\s*$`)

// holds reports whether an editor that held old now holds the text.
func (got codeText) holds(text string, old codeText) bool {
	if got.source != fromDrawnLines {
		return isSameCode(got.text, text)
	}
	if isSameProse(got.text, text, old.text) || isSameProse(gutterLines.ReplaceAllString(got.text, ""), gutterLines.ReplaceAllString(text, ""), old.text) && got.text != old.text {
		return true
	}
	// Other text may be drawn beside the lines, such as a status. Then some of the old text must have gone.
	rest, wanted := significant(got.text), significant(text)
	return got.text != old.text && strings.Contains(rest, wanted) && len(rest)-len(wanted) < max(1, len(significant(old.text)))
}

func (r *Runner) fillCode(ctx context.Context, t textTarget, text string) error {
	if t.part != nil {
		return r.editCode(ctx, t, text, func(_ content, part span) (span, error) { return part, nil })
	}
	e := t.editor
	old, err := r.readCode(ctx, e)
	if err != nil {
		return err
	}
	defer r.deselectCode(ctx)
	if old.source == fromDrawnLines && e.MayHoldSecret() {
		return fault.New(fault.Blocked, "That editor shows a secret, and does not confirm that all of its text is selected, so the text cannot be replaced.")
	}
	steps := []string{text}
	if text != "" && (e.MayHoldSecret() || len(r.pass(e.Input).Spans(old.text)) > 0) { // for the reason that clearSecret gives
		steps = []string{"", text}
	} else if old.text == text {
		return nil
	}
	for _, text := range steps {
		if old.text == "" && text == "" {
			continue
		}
		now, got, err := r.writeOrTypeCode(ctx, e, old, text)
		if err == nil && now != nil && !now.Known() && !now.MayHoldSecret() && got.keeps(old) && !got.holds(text, old) {
			now, got, err = r.rewriteByKeys(ctx, now, got, text)
		}
		if err != nil || now == nil {
			return err
		}
		if got.source == fromDrawnLines && now.MayHoldSecret() {
			got.text = rawDrawnText(ctx, now)
		}
		if !got.holds(text, old) {
			return r.undoCode(ctx, now, old, got)
		}
		e, old = now, got
	}
	return nil
}

// keeps reports whether an editor still holds about all of its old text, as one does that ignores select-all.
func (got codeText) keeps(old codeText) bool {
	return old.text != "" && got.text != old.text && len(got.text) >= len(old.text)-utf8.UTFMax && canType(got.text)
}

// rewriteByKeys deletes an editor's text one character at a time, on both sides of the caret, and then enters text.
func (r *Runner) rewriteByKeys(ctx context.Context, e *page.CodeEditor, held codeText, text string) (*page.CodeEditor, codeText, error) {
	r.deselectCode(ctx)
	for _, k := range []key{namedKeys["backspace"], namedKeys["delete"]} {
		for range utf8.RuneCountInString(held.text) {
			if err := r.stroke(ctx, k, 0); err != nil {
				return nil, held, err
			}
		}
	}
	now, left, err := r.rereadCode(ctx, e, held, false)
	if err != nil || now == nil || left == held || text == "" {
		return now, left, err
	}
	return r.writeOrTypeCode(ctx, now, left, text)
}

// writeOrTypeCode is writeCode, and then real keys for an editor of no known library that ignored it.
func (r *Runner) writeOrTypeCode(ctx context.Context, e *page.CodeEditor, old codeText, text string) (*page.CodeEditor, codeText, error) {
	now, got, err := r.writeCode(ctx, e, old, text, false)
	if err != nil || now == nil || got != old || e.Known() || !canType(text) {
		return now, got, err
	}
	if err := r.typeInto(ctx, now.Input, text); err != nil {
		return nil, old, err
	}
	return r.rereadCode(ctx, now, old, false)
}

func rawDrawnText(ctx context.Context, e *page.CodeEditor) string {
	drawn, _ := readRich(ctx, e.Content) // what could not be read does not match
	return drawn.raw
}

// undoCode takes back an edit that went wrong, and returns the step's error.
func (r *Runner) undoCode(ctx context.Context, e *page.CodeEditor, old, got codeText) error {
	input, advice := e.Content, ""
	if e.Input.CodeEditor() != nil {
		input = e.Input
	}
	if got.text != old.text {
		err := r.shortcut(ctx, e.Input, 'z')
		if err == nil {
			_, got, err = r.rereadCode(ctx, e, old, false)
		}
		if err != nil {
			return err
		}
		if advice = "The editor made something else of it, so the edit was undone."; got.text != old.text {
			advice = "The editor made something else of it, and undo did not restore the old text. Check the text before you save."
		}
	}
	return r.notApplied(input, advice)
}

func (r *Runner) replaceInCode(ctx context.Context, t textTarget, find, text string, nth int) error {
	return r.editCode(ctx, t, text, func(c content, within span) (span, error) { return c.find(literal(find), within, nth) })
}

// editCode puts text in the place of the piece that choose picks from the target's part of the editor.
func (r *Runner) editCode(ctx context.Context, t textTarget, text string, choose func(c content, within span) (span, error)) error {
	e := t.editor
	old, err := r.readCode(ctx, e)
	if err != nil {
		return err
	}
	defer r.deselectCode(ctx)
	if old.source == fromDrawnLines && (e.Known() || e.MayHoldSecret() || e.Partial() || gutterLines.MatchString(old.text)) {
		return fault.New(fault.NotActionable, "That editor does not give out its whole text, so a piece of it cannot be changed safely. Replace all of it with fill.")
	}
	c, err := r.codeContent(ctx, e, old.text)
	if err != nil {
		return err
	}
	within := c.whole()
	if t.part != nil {
		if within, err = placeOfPart(c, e, t.part); err != nil {
			return err
		}
	}
	piece, err := choose(c, within)
	if err != nil {
		return err
	}
	if err := checkEdit(r.Tab.Session().Engine(), e.Input.Doc.Origin, c, piece, text); err != nil {
		return err
	}
	wanted, before := c.edited(piece, text), r.Page
	if wanted.raw == old.text {
		return nil
	}
	if len(c.secrets) > 0 && old.source == fromEditContext {
		return r.editEditContext(ctx, e, old, piece, text, wanted.raw)
	}
	now, got, err := r.writeCode(ctx, e, old, wanted.raw, len(c.secrets) > 0)
	if err != nil || now == nil || got.holds(wanted.raw, old) {
		return err
	}
	err = r.undoCode(ctx, now, old, got)
	if _, got, _ = r.rereadCode(ctx, now, old, false); len(c.secrets) > 0 && got.text != old.text {
		now.Input.Doc.Live.Mark(now.Input.ID(), page.MarkSensitive)
		r.Page = before // the latest read may show a secret
		return errHiddenWhole
	}
	return err
}

// editEditContext changes only the piece, in an editor that has no paste handler to take its secrets through.
func (r *Runner) editEditContext(ctx context.Context, e *page.CodeEditor, old codeText, piece span, text, wanted string) error {
	selected, err := callOn(ctx, e.Input, selectInFieldScript, browser.Value(old.text), browser.Value(utf16Len(old.text[:piece.start])), browser.Value(utf16Len(old.text[:piece.end])))
	if err != nil || selected.Str != "selected" {
		return cmp.Or(err, errChangedMeanwhile)
	}
	if err := r.insert(ctx, text); err != nil {
		return err
	}
	now, got, err := r.rereadCode(ctx, e, old, false)
	if err != nil || now == nil || got.holds(wanted, old) {
		return err
	}
	return r.undoCode(ctx, now, old, got)
}

// codeContent finds the secrets in an editor's whole text: those that the firewall finds in it, and those that the
// model hides in the drawn lines. The model has not judged the other lines, so there any generated value counts too.
func (r *Runner) codeContent(ctx context.Context, e *page.CodeEditor, raw string) (content, error) {
	r.Tab.Session().Engine().Learner(e.Input.Doc.Origin).Text(raw)
	c := content{raw: raw}
	c.hide(spansOf(r.pass(e.Input), raw)...)
	drawn, err := readRich(ctx, e.Content)
	var more []span
	for _, s := range drawn.secrets {
		// The secret is looked for with the text before it on its line, so that it matches no equal word elsewhere.
		lineStart := strings.LastIndexByte(drawn.raw[:s.start], '\n') + 1
		for _, match := range literal(drawn.raw[lineStart:s.end]).FindAllStringIndex(raw, -1) {
			more = append(more, span{match[0] + s.start - lineStart, match[1]})
		}
	}
	if shown := e.Text(); e.Partial() {
		shapes.FindGenerated(raw, func(v shapes.Value) {
			if !strings.Contains(shown, raw[v.Start:v.End]) {
				more = append(more, span{v.Start, v.End})
			}
		})
	}
	c.hide(more...)
	return c, err
}

// placeOfPart finds a drawn line, or an element in one, in an editor's whole text.
func placeOfPart(c content, e *page.CodeEditor, part *page.Node) (span, error) {
	errUnplaced := fault.New(fault.NotActionable, "That part of the editor cannot be told from others like it. Use a replace step on the whole editor, with nth if need be.")
	line, drawn := part.Closest(e.IsLine), e.Lines()
	if !e.Known() {
		line = part
	}
	if line == nil {
		return span{}, errUnplaced
	}
	shown := c.masked(redact.Marker)
	lines, wanted := strings.Split(shown.raw, "\n"), line.LineText()
	index := slices.Index(drawn, line)
	if len(drawn) != len(lines) || lines[index] != wanted { // some lines are folded, wrapped or not drawn
		if index = slices.Index(lines, wanted); index < 0 || slices.Contains(lines[index+1:], wanted) {
			return span{}, errUnplaced
		}
	}
	start := 0
	for _, earlier := range lines[:index] {
		start += len(earlier) + 1
	}
	for n := range line.Subtree() {
		if n == part {
			break
		}
		if n.IsText() && n.Tag == "" {
			start += len(n.LineText())
		}
	}
	place := span{start, start + len(part.LineText())}
	if place.end > len(shown.raw) || shown.text(place) != part.LineText() {
		return span{}, errUnplaced
	}
	return shown.translate(place, c), nil
}
