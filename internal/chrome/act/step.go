package act

import (
	"slices"

	"github.com/seawall/seawall/internal/page/signs"
)

// Step is one thing to do. The fields that apply depend on Type; spec lists them.
type Step struct {
	Type  string `json:"type"`
	Ref   string `json:"ref"`
	Label string `json:"label"`
	Condition

	Find       string   `json:"find"`
	Nth        int      `json:"nth"`
	Submit     bool     `json:"submit"`
	Button     string   `json:"button"`
	Count      int      `json:"count"`
	OffsetX    *float64 `json:"offset_x"`
	OffsetY    *float64 `json:"offset_y"`
	Key        string   `json:"key"`
	Modifiers  []string `json:"modifiers"`
	Value      *string  `json:"value"`
	Values     []string `json:"values"`
	DX         float64  `json:"dx"`
	DY         float64  `json:"dy"`
	To         string   `json:"to"`
	Paths      []string `json:"paths"`
	Name       string   `json:"name"`
	Dialog     string   `json:"dialog"`
	DialogText *string  `json:"dialog_text"`

	target, dropOn *signs.Target // in place of Ref and To, for a step of a flow
	isOwn          bool          // it is the caller's step, and not one that we take on the way
}

// Check refuses what a tool's schema would refuse.
func (s Step) Check() error {
	oneOf := func(value string, allowed ...string) bool { return value == "" || slices.Contains(allowed, value) }
	switch {
	case !oneOf(s.Button, "left", "right", "middle"):
		return invalid("button must be left, right or middle.")
	case s.Count < 0 || s.Count > 3:
		return invalid("count must be from 1 to 3.")
	case s.Nth < 0:
		return invalid("nth counts from 1.")
	case !oneOf(s.State, "visible", "hidden"):
		return invalid("state must be visible or hidden.")
	case !oneOf(s.Dialog, "accept", "dismiss"):
		return invalid("dialog must be accept or dismiss.")
	}
	return nil
}
