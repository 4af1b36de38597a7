package a11y

// StepType says what a Step does. docs/acting.md describes each in full.
type StepType string

// The types of step, with the fields that each takes beside its element.
const (
	StepClick      StepType = "click"   // Button, Count, Modifiers, OffsetX, OffsetY
	StepFill       StepType = "fill"    // Text replaces the value; Submit
	StepReplace    StepType = "replace" // Text takes the place of Find; Nth, Submit
	StepKeys       StepType = "keys"    // Text is typed key by key; Submit
	StepPress      StepType = "press"   // Key, Modifiers
	StepHover      StepType = "hover"   // OffsetX, OffsetY
	StepCheck      StepType = "check"
	StepUncheck    StepType = "uncheck"
	StepSelect     StepType = "select" // Value or Values
	StepScroll     StepType = "scroll" // DX, DY; with neither, into view
	StepDrag       StepType = "drag"   // To, DX, DY
	StepUpload     StepType = "upload" // Paths
	StepSubmit     StepType = "submit"
	StepWait       StepType = "wait"        // Text, URL, State, MS, TimeoutMS
	StepFillSecret StepType = "fill_secret" // Name; Submit
	StepKeepSecret StepType = "keep_secret" // Name, Nth; keeps the element's redacted value, or what a Copy button copies
)

// Step is one thing to do. It names its element with one of Ref, Selector and
// Label. A field is a pointer where its zero value means something, as an empty Text does: write new("…").
type Step struct {
	Type StepType `json:"type"`
	Ref  Ref      `json:"ref,omitempty"`
	// Selector is a CSS selector, and Label an accessible name. Either must match one element.
	Selector string `json:"selector,omitempty"`
	Label    string `json:"label,omitempty"`

	Text *string `json:"text,omitempty"`
	// Find is the piece of a field's redacted text to replace. It must occur once, unless Nth says which.
	Find string `json:"find,omitempty"`
	// Nth chooses among several matches, from 1.
	Nth int `json:"nth,omitempty"`
	// Submit presses Enter afterwards.
	Submit bool `json:"submit,omitempty"`
	// Key is a key's name, such as "Enter", "ArrowDown" or "a".
	Key string `json:"key,omitempty"`
	// Modifiers are any of "Alt", "Control", "Meta" and "Shift".
	Modifiers []string `json:"modifiers,omitempty"`
	// Button is "left" (the default), "right" or "middle".
	Button string `json:"button,omitempty"`
	// Count is the number of clicks, up to 3.
	Count int `json:"count,omitempty"`
	// OffsetX and OffsetY are CSS pixels from the element's top left corner. The default is its centre.
	OffsetX *float64 `json:"offset_x,omitempty"`
	OffsetY *float64 `json:"offset_y,omitempty"`
	// Value and Values name options by their value or label.
	Value  *string  `json:"value,omitempty"`
	Values []string `json:"values,omitempty"`
	// DX and DY are distances in CSS pixels. A drag counts them from the centre of To, or else from where it starts.
	DX float64 `json:"dx,omitempty"`
	DY float64 `json:"dy,omitempty"`
	// To is the ref, selector or label of where to drop.
	To string `json:"to,omitempty"`
	// Paths are files within the upload folder.
	Paths []string `json:"paths,omitempty"`
	// Name is the name of a secret.
	Name string `json:"name,omitempty"`

	// URL is a part of the URL to wait for, in which * is a wildcard.
	URL string `json:"url,omitempty"`
	// State is "visible" (the default) or "hidden".
	State string `json:"state,omitempty"`
	// MS is a time to wait first, and TimeoutMS how long to wait for the rest (10,000 by default).
	MS        *int `json:"ms,omitempty"`
	TimeoutMS *int `json:"timeout_ms,omitempty"`

	// Dialog is the answer to a dialog that the step opens: "accept" or "dismiss". DialogText answers a prompt.
	Dialog     string  `json:"dialog,omitempty"`
	DialogText *string `json:"dialog_text,omitempty"`
}
