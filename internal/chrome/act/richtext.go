package act

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

var selectRangeScript = script("select-range")

// richText is the text of a contenteditable element, a line for each block, and the nodes that it comes from.
type richText struct {
	content
	runs []textRun
}

// textRun is the place of one text node.
type textRun struct {
	span
	node *page.Node
}

// readRich returns the text in an element. It asks the browser only for the text nodes that were redacted.
func readRich(ctx context.Context, root *page.Node) (rich richText, err error) {
	var text []byte
	var secrets []span
	var walk func(n *page.Node)
	walk = func(n *page.Node) {
		switch {
		case err != nil || !n.Rendered() || n.IsField() || n != root && n.IsPlaceholder():
		case n.IsText():
			if n.Tag != "" || !n.Visible() { // a pseudo-element's text cannot be edited
				return
			}
			raw, hidden, failure := rawRun(ctx, n)
			for _, s := range hidden {
				secrets = append(secrets, span{len(text) + s.start, len(text) + s.end})
			}
			if err = failure; !n.Style.KeepsLines {
				raw = strings.ReplaceAll(raw, "\n", " ")
			}
			rich.runs = append(rich.runs, textRun{span{len(text), len(text) + len(raw)}, n})
			text = append(text, raw...)
		default:
			endLine := func() {
				if (n.Style.Block || n.Tag == "br" || n.IsCell()) && len(text) > 0 && text[len(text)-1] != '\n' {
					text = append(text, '\n')
				}
			}
			endLine()
			for c := range n.Children() {
				walk(c)
			}
			endLine()
		}
	}
	walk(root)
	rich.raw = string(text)
	rich.hide(secrets...)
	return rich, err
}

// rawRun returns a text node's raw text, and the parts of it that the model hides.
func rawRun(ctx context.Context, n *page.Node) (raw string, hidden []span, err error) {
	if !n.Redacted() {
		return n.Text, nil, nil
	}
	data, err := callOn(ctx, n, rawTextScript)
	for _, cut := range n.Cuts() {
		hidden = append(hidden, span{byteOffset(data.Str, cut.Start), byteOffset(data.Str, cut.End)})
	}
	if hidden == nil {
		hidden = []span{{0, len(data.Str)}}
	}
	return data.Str, hidden, err
}

// spanOf returns the place of an element's text, and whether it has any.
func (t richText) spanOf(element *page.Node) (place span, found bool) {
	for _, run := range t.runs {
		if run.node.Within(element) && strings.TrimSpace(t.text(run.span)) != "" {
			if !found {
				place.start, found = run.start, true
			}
			place.end = run.end
		}
	}
	return place, found
}

// position is a place in the DOM: a node, and an offset in its text or among its children.
type position struct {
	node   *page.Node
	offset int
}

// positions returns the ends of a piece. Where two nodes meet, each end is in the node that the piece covers.
func (t richText) positions(piece span) (start, end position, ok bool) {
	first := slices.IndexFunc(t.runs, func(run textRun) bool { return run.end > piece.start })
	last := slices.IndexFunc(t.runs, func(run textRun) bool { return run.end >= piece.end })
	if first < 0 || t.runs[first].start > piece.start || piece.start == piece.end {
		first = slices.IndexFunc(t.runs, func(run textRun) bool { return run.end >= piece.start })
	}
	if first < 0 || last < 0 {
		return start, end, false
	}
	at := func(run textRun, offset int) position {
		return position{run.node, utf16Len(t.raw[run.start:max(run.start, offset)])}
	}
	return at(t.runs[first], piece.start), at(t.runs[last], piece.end), true
}

func selectRange(ctx context.Context, start, end position) error {
	for range 2 { // an editor that has just got the focus may restore its old selection, once
		if _, err := callOn(ctx, start.node, selectRangeScript, browser.Value(start.offset), browser.Value(false)); err != nil {
			return err
		}
		if kept, err := callOn(ctx, end.node, selectRangeScript, browser.Value(end.offset), browser.Value(true)); err != nil || kept.Bool() {
			return err
		}
	}
	return fault.New(fault.NotApplied, "The editor does not let that text be selected, so nothing was entered. Click into it first.")
}

// fillRich replaces all the text of a contenteditable element, or of one element in it.
func (r *Runner) fillRich(ctx context.Context, t textTarget, text string) error {
	old, err := readRich(ctx, t.field)
	if err != nil {
		return err
	}
	if t.part != nil {
		return r.fillRichPart(ctx, t, old, text)
	}
	if len(old.secrets) > 0 && text != "" { // for the reason that clearSecret gives
		if err := r.fillRich(ctx, t, ""); err != nil {
			return err
		}
		if t.field = r.current(t.field); t.field == nil {
			return page.ErrStaleRef
		}
		old = richText{}
	}
	if text == "" && squeeze(old.raw) == "" && only(t.field, func(n *page.Node) bool { return n.Tag == "img" || n.Tag == "table" }) == nil {
		return nil // Backspace in an empty block would remove the block
	}
	for _, enter := range r.waysToEnter(ctx, t.field, text) {
		if err := focus(ctx, t.field, true); err != nil {
			return err
		}
		browser.Of(t.field.Doc).NextFrame(ctx) // editors learn of a new selection from an event
		now, got, err := r.enterRich(ctx, t.field, enter)
		if err != nil || now == nil || isSameProse(got.raw, text, old.raw) || r.spilledOver(ctx, t.field, now, got.raw, text) {
			return err
		}
		if got.raw != old.raw && len(old.secrets) > 0 && !hidesAll(got.content, old.content) {
			now.Doc.Live.Mark(now.ID(), page.MarkSensitive) // what is left of a secret would not be recognised
			if err := r.read(ctx); err != nil {
				return err
			}
		}
		if got.raw != old.raw || r.sentRequest() || r.showsNewly(t.field, text) {
			break
		}
	}
	return r.notApplied(t.field, "")
}

// waysToEnter lists the ways to put text in the place of the selection. Each is for an editor that ignored those before it.
func (r *Runner) waysToEnter(ctx context.Context, field *page.Node, text string) []func() error {
	ways := []func() error{func() error { return r.insert(ctx, text) }}
	if text != "" {
		ways = append(ways, func() error { _, err := pasteInto(ctx, field, text); return err })
	}
	if text != "" && canType(text) && !strings.Contains(text, "\n") { // Enter may send a message
		ways = append(ways, func() error { return r.typeInto(ctx, field, text) })
	}
	return ways
}

// enterRich runs enter, waits for the page, and reads the editor again. now is nil if it is gone.
func (r *Runner) enterRich(ctx context.Context, field *page.Node, enter func() error) (now *page.Node, got richText, err error) {
	if err := enter(); err != nil {
		return nil, got, err
	}
	if err := r.settle(ctx); err != nil {
		return nil, got, err
	}
	if now = r.current(field); now != nil {
		got, err = readRich(ctx, now)
	}
	return now, got, err
}

func (r *Runner) fillRichPart(ctx context.Context, t textTarget, old richText, text string) error {
	if piece, found := old.spanOf(t.part); found {
		return r.editRich(ctx, t.field, old, piece, text)
	}
	if text == "" {
		return nil
	}
	if t.part.First == nil && !t.part.Style.Block && !t.part.IsCell() {
		return wrongKind(t.part, "a part of the editor that holds text")
	}
	// The caret goes into the innermost block of the empty element.
	block, offset := t.part, 0
	for n := range t.part.Subtree() {
		if n.IsElement() && n.Parent == block && (n.Style.Block || n.IsCell()) {
			block = n
		}
	}
	for n := range t.field.Subtree() {
		if n == block {
			break
		}
		if i := slices.IndexFunc(old.runs, func(run textRun) bool { return run.node == n }); i >= 0 {
			offset = old.runs[i].end
		}
	}
	caret := position{node: block}
	return r.applyRich(ctx, t.field, old, old.edited(span{offset, offset}, "\n"+text+"\n"), caret, caret, text)
}

var (
	spaces   = regexp.MustCompile(`[\s\x{a0}]+`)
	anySpace = `[ \t\x{a0}]+`
)

// prosePattern matches a text however the editor spells its spaces.
func prosePattern(text string) *regexp.Regexp {
	return regexp.MustCompile(spaces.ReplaceAllStringFunc(literal(text).String(), func(space string) string {
		if strings.Contains(space, "\n") {
			return `[\s\x{a0}]*\n[\s\x{a0}]*`
		}
		return anySpace
	}))
}

func (r *Runner) replaceInRich(ctx context.Context, t textTarget, find, text string, nth int) error {
	old, err := readRich(ctx, t.field)
	if err != nil {
		return err
	}
	within := old.whole()
	if t.part != nil {
		within, _ = old.spanOf(t.part)
	}
	piece, err := old.find(prosePattern(find), within, nth)
	if err != nil {
		return err
	}
	piece, text = narrow(old.content, piece, text)
	if piece.start == piece.end && text == "" {
		return nil
	}
	return r.editRich(ctx, t.field, old, piece, text)
}

// narrow leaves out the words that a piece and its replacement begin or end with alike, so that those keep their formatting.
func narrow(c content, piece span, text string) (span, string) {
	for {
		length := strings.IndexAny(text, " \n") + 1
		if length == 0 || length >= len(text) || length >= piece.end-piece.start || !strings.HasPrefix(c.text(piece), text[:length]) {
			break
		}
		piece.start, text = piece.start+length, text[length:]
	}
	for {
		at := strings.LastIndexAny(text, " \n")
		if at <= 0 || len(text)-at >= piece.end-piece.start || !strings.HasSuffix(c.text(piece), text[at:]) {
			break
		}
		piece.end, text = piece.end-(len(text)-at), text[:at]
	}
	if c.text(piece) == text {
		return span{piece.end, piece.end}, ""
	}
	return piece, text
}

// editRich puts text in the place of a piece of a rich editor's text.
func (r *Runner) editRich(ctx context.Context, field *page.Node, old richText, piece span, text string) error {
	engine := r.Tab.Session().Engine()
	if err := checkEdit(engine, field.Doc.Origin, old.content, piece, text); err != nil {
		return err
	}
	if err := checkCaption(engine, old.content, piece, text); err != nil {
		return err
	}
	start, end, ok := old.positions(piece)
	if !ok || start.node.Closest((*page.Node).IsCell) != end.node.Closest((*page.Node).IsCell) {
		return fault.New(fault.NotActionable, "That text runs over the edge of a table cell or of the editor. Change one cell or block at a time.")
	}
	if host := start.node.EditingHost(); host != end.node.EditingHost() || host == nil && field.IsEditor() {
		return fault.New(fault.NotActionable, "That text is in a part of the editor that is locked or edited apart. Search for it, and use the ref of the match.")
	} else if host != nil && host != field {
		if err := focus(ctx, host, false); err != nil {
			return err
		}
	}
	return r.applyRich(ctx, field, old, old.edited(piece, text), start, end, text)
}

// applyRich enters text over a range. If the editor then holds anything but what is wanted, the edit is undone.
func (r *Runner) applyRich(ctx context.Context, field *page.Node, old richText, wanted content, start, end position, text string) error {
	before := r.Page
	for i, enter := range r.waysToEnter(ctx, cmp.Or(start.node.EditingHost(), field), text) {
		if err := selectRange(ctx, start, end); err != nil {
			if i > 0 && fault.Is(err, fault.StaleRef) { // the editor drew its old text anew
				break
			}
			return err
		}
		now, got, err := r.enterRich(ctx, field, enter)
		if err != nil || now == nil {
			return err
		}
		if got.raw == old.raw && squeeze(wanted.raw) != squeeze(old.raw) {
			continue
		}
		matches := isSameProse(got.raw, wanted.raw, old.raw)
		if hidesAll(got.content, old.content) && (matches || r.spilledOver(ctx, field, now, got.raw, wanted.raw)) {
			return nil
		}
		undone, err := r.undoRich(ctx, now, old)
		if !undone && len(old.secrets) > 0 {
			now.Doc.Live.Mark(now.ID(), page.MarkSensitive)
			r.Page = before // the latest read may show a secret
			return cmp.Or(err, errHiddenWhole)
		}
		switch {
		case err != nil:
			return err
		case matches:
			return errExposesSecret
		case undone:
			return r.notApplied(field, "The editor changed other text as well, so the edit was undone.")
		}
		return r.notApplied(field, "The editor changed other text as well, and undo did not restore it. Check the text before you save.")
	}
	return r.notApplied(field, "")
}

var errHiddenWhole = fault.New(fault.NotApplied, "The editor changed the text around a secret, and undo did not restore it, so all of its text is now hidden. Reload the page without saving.")

// undoRich presses undo until the editor holds its old text, and reports whether it does.
func (r *Runner) undoRich(ctx context.Context, field *page.Node, old richText) (bool, error) {
	const most = 3 // an editor may count the deletion and the insertion apart
	for range most {
		now, got, err := r.enterRich(ctx, field, func() error { return r.shortcut(ctx, field, 'z') })
		if err != nil || now == nil || squeeze(got.raw) == squeeze(old.raw) {
			return err == nil && now != nil, err
		}
	}
	return false, nil
}
