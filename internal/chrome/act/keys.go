package act

import (
	"context"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// The protocol's modifier bits.
const (
	alt = 1 << iota
	control
	meta
	shift
)

var modifierNames = map[string]int{"alt": alt, "option": alt, "control": control, "ctrl": control, "meta": meta, "cmd": meta, "command": meta, "shift": shift}

func modifierBits(names []string) (bits int, err error) {
	for _, name := range names {
		bit := modifierNames[strings.ToLower(name)]
		if bit == 0 {
			return 0, invalid("A modifier is Alt, Control, Meta or Shift.")
		}
		bits |= bit
	}
	return bits, nil
}

type key struct {
	name, code, text string
	keyCode          int
}

var namedKeys = func() map[string]key {
	keys := map[string]key{"space": {" ", "Space", " ", 32}, "enter": {"Enter", "Enter", "\r", 13}}
	codes := map[string]int{
		"Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	}
	for n := 1; n <= 12; n++ {
		codes["F"+strconv.Itoa(n)] = 111 + n
	}
	for name, code := range codes {
		keys[strings.ToLower(name)] = key{name: name, code: name, keyCode: code}
	}
	for alias, name := range map[string]string{"esc": "escape", "return": "enter", "del": "delete", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright"} {
		keys[alias] = keys[name]
	}
	return keys
}()

// keyFor returns the key that types a character, and the modifiers that it needs.
func keyFor(c rune) (key, int) {
	switch c {
	case '\n', '\r':
		return namedKeys["enter"], 0
	case '\t':
		return namedKeys["tab"], 0
	}
	k := key{name: string(c), text: string(c)}
	if c >= ' ' && c <= '~' {
		info := input.Key(c).Info()
		k.code, k.keyCode = info.Code, info.KeyCode
	}
	if c >= 'A' && c <= 'Z' || strings.ContainsRune(`~!@#$%^&()_{}|:"<>?`, c) {
		return k, shift
	}
	return k, 0
}

// parseKey reads a key's name, which may have modifiers in front, as in "Control+a".
func parseKey(name string, modifiers []string) (key, int, error) {
	for {
		modifier, rest, found := strings.Cut(name, "+")
		if !found || modifier == "" || rest == "" {
			break
		}
		name, modifiers = rest, append([]string{modifier}, modifiers...)
	}
	bits, err := modifierBits(modifiers)
	if k, ok := namedKeys[strings.ToLower(name)]; ok {
		return k, bits, err
	}
	c, size := utf8.DecodeRuneInString(name)
	if name == "" || size != len(name) || (unicode.IsControl(c) && !strings.ContainsRune("\n\r\t", c)) {
		return key{}, 0, invalid("key is one character, or one of Enter, Tab, Escape, Space, Backspace, Delete, Insert, " +
			"ArrowUp, ArrowDown, ArrowLeft, ArrowRight, Home, End, PageUp, PageDown and F1 to F12.")
	}
	if bits&shift != 0 {
		c = unicode.ToUpper(c)
	} else if bits != 0 {
		c = unicode.ToLower(c)
	}
	k, needed := keyFor(c)
	return k, bits | needed, err
}

// editingCommands makes these shortcuts work with Control and with Meta on every system. The inner key says whether Shift is held.
var editingCommands = map[string]map[bool]string{"KeyA": {false: "selectAll"}, "KeyZ": {false: "undo", true: "redo"}}

func (r *Runner) stroke(ctx context.Context, k key, modifiers int) error {
	if err := r.approveKey(ctx, k, modifiers); err != nil {
		return err
	}
	down, up := keyEvents(k, modifiers)
	r.settled = false
	if err := r.Tab.Main().Do(ctx, down); err != nil {
		return err
	}
	return r.Tab.Main().Do(ctx, up)
}

func keyEvents(k key, modifiers int) (down, up proto.InputDispatchKeyEvent) {
	event := proto.InputDispatchKeyEvent{Type: "rawKeyDown", Modifiers: modifiers, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode}
	if k.text != "" && modifiers&^shift == 0 {
		event.Type, event.Text, event.UnmodifiedText = "keyDown", k.text, k.text
	}
	if command := editingCommands[k.code][modifiers&shift != 0]; command != "" && (modifiers&^shift == control || modifiers&^shift == meta) {
		event.Commands = []string{command}
	}
	up = event
	up.Type, up.Text, up.UnmodifiedText, up.Commands = "keyUp", "", "", nil
	return event, up
}

var caretIntoScript = script("caret-into")

// focusOn moves the focus to the step's element, if it names one, and returns that element.
func (r *Runner) focusOn(ctx context.Context, s Step) (focused *page.Node, err error) {
	if !s.hasTarget() {
		return nil, nil
	}
	err = r.on(ctx, s, func(n *page.Node, _ int) error {
		if n.Tag == "body" && !n.IsEditor() { // the page as a whole, where the focus is
			return nil
		}
		if focused, _ = fieldOf(n); focused == nil || (n.IsControl() && !n.TakesText() && n.Role() != "combobox") {
			focused = controlOf(n)
		}
		if err := usable(focused); err != nil {
			return err
		}
		err := focus(ctx, focused, false)
		if err == nil && focused != n && n.Within(focused) && n.EditingHost() == focused {
			_, err = callOn(ctx, n, caretIntoScript)
		}
		if s.Type == "press" && fault.Is(err, fault.NotActionable) && (n.Role() == "dialog" || n.Role() == "alertdialog" || n.Role() == "menu") {
			return nil // these take keys through what has the focus in them
		}
		return err
	})
	return focused, err
}

// pressEnter ends a step that has submit. Only a fill has replaced what the field held.
func (r *Runner) pressEnter(ctx context.Context, s Step) error {
	enter := namedKeys["enter"]
	if s.Type != "fill" && s.Type != "fill_secret" {
		if err := r.guardKey(ctx, r.secrets(true), enter, 0); err != nil {
			return err
		}
	}
	return r.stroke(ctx, enter, 0)
}

func (r *Runner) press(ctx context.Context, s Step) error {
	k, modifiers, err := parseKey(s.Key, s.Modifiers)
	if err != nil {
		return err
	}
	if _, err := r.focusOn(ctx, s); err != nil {
		return err
	}
	if command := clipboardCommand(k, modifiers); command != "" {
		return r.useClipboard(ctx, command, k, modifiers)
	}
	if err := r.guardKey(ctx, r.secrets(true), k, modifiers); err != nil {
		return err
	}
	if modifiers&shift != 0 {
		defer r.deselectSecrets(ctx)
	}
	return r.stroke(ctx, k, modifiers)
}
