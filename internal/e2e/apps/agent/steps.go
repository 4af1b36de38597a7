//go:build apps

package agent

import "strings"

// Step is a step of browser_act.
type Step struct {
	Type       string   `json:"type"`
	Ref        string   `json:"ref,omitempty"`
	Selector   string   `json:"selector,omitempty"`
	Label      string   `json:"label,omitempty"`
	Text       string   `json:"text,omitempty"`
	Find       string   `json:"find,omitempty"`
	To         string   `json:"to,omitempty"`
	DX         int      `json:"dx,omitempty"`
	DY         int      `json:"dy,omitempty"`
	Value      string   `json:"value,omitempty"`
	Name       string   `json:"name,omitempty"`
	Key        string   `json:"key,omitempty"`
	Modifiers  []string `json:"modifiers,omitempty"`
	Count      int      `json:"count,omitempty"`
	Submit     bool     `json:"submit,omitempty"`
	Dialog     string   `json:"dialog,omitempty"`
	DialogText string   `json:"dialog_text,omitempty"`
	State      string   `json:"state,omitempty"`
	TimeoutMS  int      `json:"timeout_ms,omitempty"`
}

// longestWait is the most that a wait step may take. A real application on a busy machine needs it.
const longestWait = 25_000

// At aims the step at a target: a CSS selector, or "label=" and an accessible name, or "ref=" and a ref.
func (s Step) At(target string) Step {
	if label, ok := strings.CutPrefix(target, "label="); ok {
		s.Label = label
	} else if ref, ok := strings.CutPrefix(target, "ref="); ok {
		s.Ref = ref
	} else {
		s.Selector = target
	}
	return s
}

// ThenEnter makes a step that types press Enter afterwards.
func (s Step) ThenEnter() Step {
	s.Submit = true
	return s
}

// Accepting makes a step accept the confirm dialog that it opens.
func (s Step) Accepting() Step {
	s.Dialog = "accept"
	return s
}

// Answering makes a step answer the prompt dialog that it opens.
func (s Step) Answering(text string) Step {
	s.DialogText = text
	return s.Accepting()
}

// Click clicks a target, which is as for Step.At.
func Click(target string) Step { return Step{Type: "click"}.At(target) }

// DoubleClick clicks a target twice.
func DoubleClick(target string) Step { return Step{Type: "click", Count: 2}.At(target) }

// Check ticks a checkbox or a radio button.
func Check(target string) Step { return Step{Type: "check"}.At(target) }

// Fill replaces the value of a field.
func Fill(target, text string) Step { return Step{Type: "fill", Text: text}.At(target) }

// Replace changes one piece of a field or an editor.
func Replace(target, find, text string) Step {
	return Step{Type: "replace", Find: find, Text: text}.At(target)
}

// Keys types a text where the focus is.
func Keys(text string) Step { return Step{Type: "keys", Text: text} }

// Drag drops a target at an offset from the centre of the element that a selector matches.
func Drag(target, to string, dx, dy int) Step {
	return Step{Type: "drag", To: to, DX: dx, DY: dy}.At(target)
}

// KeepSecret keeps the redacted value of a target under a name.
func KeepSecret(target, name string) Step { return Step{Type: "keep_secret", Name: name}.At(target) }

// FillSecret writes a named secret into a field.
func FillSecret(target, name string) Step { return Step{Type: "fill_secret", Name: name}.At(target) }

// Select chooses an option by its value or label.
func Select(target, value string) Step { return Step{Type: "select", Value: value}.At(target) }

// Press presses a key where the focus is.
func Press(key string, modifiers ...string) Step {
	return Step{Type: "press", Key: key, Modifiers: modifiers}
}

// WaitFor waits until an element that matches a CSS selector is visible.
func WaitFor(selector string) Step {
	return Step{Type: "wait", Selector: selector, TimeoutMS: longestWait}
}

// WaitForText waits until the page shows a text.
func WaitForText(text string) Step { return Step{Type: "wait", Text: text, TimeoutMS: longestWait} }

// WaitUntilGone waits until no element that matches a CSS selector is visible.
func WaitUntilGone(selector string) Step {
	return Step{Type: "wait", Selector: selector, State: "hidden", TimeoutMS: longestWait}
}

// Hover points at a target.
func Hover(target string) Step { return Step{Type: "hover"}.At(target) }

// ScrollTo brings a target into view.
func ScrollTo(target string) Step { return Step{Type: "scroll"}.At(target) }
