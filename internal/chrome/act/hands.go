package act

import (
	"context"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

// Input is one thing that a person did in the live view.
type Input struct {
	// Type is down, up, move, wheel, key or text; or accept or dismiss, for a dialog.
	Type string `json:"type"`
	// X and Y are in the pixels of a browser.Frame's size.
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	DX        float64 `json:"dx"`
	DY        float64 `json:"dy"`
	Button    string  `json:"button"`
	Buttons   int     `json:"buttons"`
	Clicks    int     `json:"clicks"`
	Modifiers int     `json:"modifiers"`
	Key       string  `json:"key"`
	Text      string  `json:"text"`
}

// Hands passes a person's input to a tab, and teaches the firewall what they type into sensitive fields.
// No rule for agents applies to it.
type Hands struct {
	runner Runner
	looked bool       // field is that of the present focus
	field  *page.Node // nil unless it is sensitive
	typed  string     // into it
}

// NewHands returns the hands for a tab.
func NewHands(tab *browser.Tab) *Hands { return &Hands{runner: Runner{Tab: tab}} }

// Do sends one input.
func (h *Hands) Do(ctx context.Context, in Input) error {
	r := &h.runner
	mouse := proto.InputDispatchMouseEvent{Button: proto.InputMouseButton(in.Button), Buttons: &in.Buttons, ClickCount: in.Clicks, Modifiers: in.Modifiers}
	switch in.Type {
	case "move":
		mouse.Type = "mouseMoved"
	case "wheel":
		mouse.Type, mouse.DeltaX, mouse.DeltaY = "mouseWheel", in.DX, in.DY
	case "up":
		mouse.Type = "mouseReleased"
	case "down":
		mouse.Type = "mousePressed"
		h.Finish(ctx)
	case "text":
		h.learn(ctx, in.Text)
		return r.insert(ctx, in.Text)
	case "accept", "dismiss":
		r.Tab.AnswerDialog(in.Type == "accept", in.Text)
		return nil
	case "key":
		return h.press(ctx, in)
	default:
		return invalid("type is not a kind of input.")
	}
	zoom, _ := r.Tab.Zoom(ctx) // a page that is between two documents has none
	mouse.X, mouse.Y = in.X/zoom.Window, in.Y/zoom.Window
	r.Tab.Main().Send(mouse) // the browser answers only after a frame, and the next move must not wait for that
	return nil
}

func (h *Hands) press(ctx context.Context, in Input) error {
	k, _, err := parseKey(in.Key, nil)
	if err != nil {
		return nil //nolint:nilerr // A key such as Shift does nothing by itself.
	}
	switch {
	case k.name == "Backspace" && h.typed != "":
		_, size := utf8.DecodeLastRuneInString(h.typed)
		h.typed = h.typed[:len(h.typed)-size]
	case k.name == "Enter" || k.name == "Tab":
		h.Finish(ctx)
	case k.text != "" && in.Modifiers&^shift == 0:
		h.learn(ctx, k.text)
	}
	return h.runner.stroke(ctx, k, in.Modifiers)
}

// learn runs before the text is sent, since a page may send a code on and leave at its last digit.
func (h *Hands) learn(ctx context.Context, text string) {
	r := &h.runner
	if !h.looked && r.read(ctx) == nil {
		h.looked, h.field = true, r.focusedSensitive(ctx)
	}
	if h.typed += text; h.field != nil {
		r.Tab.Session().Engine().Entered(h.field.Doc.Origin, h.field.FieldID(), h.typed)
	}
}

// Finish learns the fields as they are now. It runs before the focus moves, and must run when the person hands back.
func (h *Hands) Finish(ctx context.Context) {
	if h.looked {
		_ = h.runner.read(ctx) // what was typed is learned already, but for edits in the middle of it
	}
	h.looked, h.field, h.typed = false, nil, ""
}
