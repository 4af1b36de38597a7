package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
)

var nameShape = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// IsName reports whether a text may name a flow, an input or an extract.
func IsName(text string) bool { return len(text) <= 64 && nameShape.MatchString(text) }

// NameRule says what IsName accepts.
const NameRule = "up to 64 letters, digits, - and _"

// check returns the first mistake, and the YAML path of where it is.
func (f *Flow) check() (path string, err error) {
	switch site := placeholder.ReplaceAllString(f.Site, "http://input"); {
	case f.Version == 0:
		return "$", errors.New("a flow starts with version: 1")
	case page.OriginOf(site) == "" || page.OriginOf(site) != strings.TrimSuffix(site, "/"):
		return "$.site", errors.New("site must be an origin, such as https://shop.example.com")
	case len(f.Steps) == 0 || len(f.Steps) > MaxSteps:
		return "$.steps", fmt.Errorf("a flow has from 1 to %d steps", MaxSteps)
	case f.Steps[0].Type != Navigate || f.Steps[0].Tab > 1:
		return "$.steps[0]", errors.New("the first step must be of type navigate")
	}
	for i, name := range f.Inputs {
		if !IsName(name) || slices.Contains(f.Inputs[:i], name) {
			return "$.inputs", errors.New("each input needs a name of its own, of " + NameRule)
		}
	}
	if err := f.checkPlaceholders(f.Site); err != nil {
		return "$.site", err
	}
	for i := range f.Steps {
		step := &f.Steps[i]
		err := step.check()
		for _, text := range append(step.texts(), &step.URL, &step.Before.URL, &step.After.URL) {
			err = cmp.Or(err, f.checkPlaceholders(*text))
		}
		if err != nil {
			return fmt.Sprintf("$.steps[%d]", i), fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	for i, extract := range f.Extract {
		err := signs.Target{Selector: extract.Selector}.Check()
		if !IsName(extract.Name) || extract.Selector == "" || slices.ContainsFunc(f.Extract[:i], func(e Extract) bool { return e.Name == extract.Name }) {
			err = errors.New("each extract needs a selector, and a name of its own, of " + NameRule)
		}
		if err != nil {
			return fmt.Sprintf("$.extract[%d]", i), err
		}
	}
	return "", nil
}

func (f *Flow) checkPlaceholders(text string) error {
	for _, found := range placeholder.FindAllStringSubmatch(text, -1) {
		if found[0] != escapedBraces && !slices.Contains(f.Inputs, found[1]) {
			return fmt.Errorf("%s is not listed under inputs; write %s for two plain braces", found[0], escapedBraces)
		}
	}
	return nil
}

func (s *Step) check() error {
	hasTarget := s.Target != nil
	needs := map[a11y.StepType]struct {
		what string
		has  bool
	}{
		Navigate: {"a url", s.URL != ""}, Back: {has: true}, Forward: {has: true}, Reload: {has: true},
		a11y.StepClick: {"a target", hasTarget}, a11y.StepHover: {"a target", hasTarget},
		a11y.StepCheck: {"a target", hasTarget}, a11y.StepUncheck: {"a target", hasTarget},
		a11y.StepScroll: {has: true}, a11y.StepSubmit: {has: true},
		a11y.StepFill:       {"a target and text", hasTarget && s.Text != nil},
		a11y.StepReplace:    {"a target, find and text", hasTarget && s.Find != "" && s.Text != nil},
		a11y.StepKeys:       {"text", s.Text != nil},
		a11y.StepPress:      {"a key", s.Key != ""},
		a11y.StepSelect:     {"a target, and value or values", hasTarget && (s.Value == nil) != (s.Values == nil)},
		a11y.StepDrag:       {"a target, and drop_on, dx or dy", hasTarget && (s.DropOn != nil || s.DX != 0 || s.DY != 0)},
		a11y.StepUpload:     {"a target and paths", hasTarget && len(s.Paths) > 0},
		a11y.StepFillSecret: {"a target, and the secret's name", hasTarget && s.Name != ""},
		a11y.StepKeepSecret: {"a target, and the secret's name", hasTarget && s.Name != ""},
		a11y.StepWait:       {"text, a selector, a target, a url or ms", hasTarget || s.Text != nil || s.MS != nil || s.Selector+s.Label+s.URL != ""},
	}
	need, known := needs[s.Type]
	switch {
	case !known:
		return fmt.Errorf("type must be one of %v", slices.Sorted(maps.Keys(needs)))
	case s.Ref != "" || s.To != "" || s.Selector+s.Label != "" && s.Type != a11y.StepWait:
		return errors.New("a flow names an element under target or drop_on, as in target: {role: button, name: Save}")
	case !need.has:
		return fmt.Errorf("a %s step needs %s", s.Type, need.what)
	case s.Tab < 0:
		return errors.New("tab counts from 1")
	}
	for _, target := range []*signs.Target{s.Target, s.DropOn} {
		if target != nil && target.Check() != nil {
			return target.Check()
		}
	}
	return edge.Convert[act.Step](s.Step).Check()
}
