package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
	"github.com/seawall/seawall/tabs"
)

// trail is what the session has done since its last browser_navigate. Its typed texts and URLs are as the agent gave them.
type trail struct {
	steps []recorded
	// gap says why the steps would not replay, or is "".
	gap string

	firstTab   tabs.ID
	tabsBefore int // how many tabs the session had opened when the trail began
	// before and after are the pages of the last step, if it was no navigation and no wait.
	before, after *page.Page
}

// recorded is a step whose URLs are not yet patterns.
type recorded struct {
	flow.Step
	rowTexts []string
}

// number returns a tab's place among those of the trail, or 0 for one that was there before.
func (t *trail) number(id tabs.ID) int {
	if id == t.firstTab {
		return 1
	}
	if n, _ := strconv.Atoi(strings.TrimPrefix(string(id), "t")); n > t.tabsBefore {
		return n - t.tabsBefore + 1
	}
	return 0
}

func (s *Session) add(tab tabs.ID, step recorded) {
	t := &s.trail
	s.paused, t.before, t.after = nil, nil, nil
	switch number := t.number(tab); {
	case len(t.steps) == 0 && step.Type != flow.Navigate || t.gap != "":
		return
	case len(t.steps) == flow.MaxSteps:
		t.gap = fmt.Sprintf("there were more than %d steps", flow.MaxSteps)
	case number == 0:
		t.gap = fmt.Sprintf("step %d was in a tab from before the navigation", len(t.steps)+1)
	case number > 1:
		step.Tab = number
	}
	t.steps = append(t.steps, step)
}

// Begin starts a new trail in a tab.
func (s *Session) Begin(tab *tabs.Tab) {
	if s != nil {
		s.trail = trail{firstTab: tab.ID(), tabsBefore: s.browser.Raw.TabsOpened()}
	}
}

// Did notes a navigation or a wait that has worked.
func (s *Session) Did(tab *tabs.Tab, step a11y.Step) {
	if s == nil {
		return
	}
	if len(s.trail.steps) == 0 {
		s.Begin(tab)
	}
	s.add(tab.ID(), recorded{Step: flow.Step{Step: step}})
}

// Arrived notes the redacted address that the last navigation came to, or that it led to a download. It returns the names of that site's flows.
func (s *Session) Arrived(tab *tabs.Tab, address string, downloaded bool) (flows []string) {
	if s == nil {
		return nil
	}
	if steps := s.trail.steps; len(steps) > 0 && steps[len(steps)-1].Moves() {
		if after := &steps[len(steps)-1].After; downloaded {
			after.Download = true
		} else if after.URL = address; tab.Status() >= 400 {
			after.Status = tab.Status()
		}
	}
	for _, f := range s.flowsOf(page.OriginOf(address)) {
		flows = append(flows, f.Name)
	}
	return flows
}

// Interrupt notes that something happened which no flow could repeat.
func (s *Session) Interrupt(what string) {
	if s != nil {
		s.trail.gap, s.paused = cmp.Or(s.trail.gap, what), nil
	}
}

func (s *Session) took(taken act.Taken) {
	const maxEntered = 64
	if text := taken.Step.Text; text != nil && taken.Step.Type != "wait" {
		s.entered = append(s.entered[max(0, len(s.entered)+1-maxEntered):], clip.Text(*text, 200))
	}
	s.noteLead(taken)

	step := recorded{Step: flow.Step{Step: edge.Convert[a11y.Step](taken.Step)}}
	step.Ref, step.To = "", ""
	if taken.Target != nil {
		step.Target, step.rowTexts, step.Selector, step.Label = &taken.Target.Target, taken.Target.RowTexts, "", ""
	} else if taken.Step.Ref != "" {
		return // it waited for an element to go that had gone already
	}
	if taken.DropOn != nil {
		step.DropOn = &taken.DropOn.Target
	}
	if step.Type != a11y.StepWait {
		step.Before.URL = taken.Before.URL
		step.After = flow.After{URL: taken.After.URL, Download: taken.Download, Dialog: taken.Dialog, Popup: taken.Popup, Closes: taken.Tab.Closed()}
	}
	s.add(tabs.ID(taken.Tab.ID()), step)
	if step.Type != a11y.StepWait && !step.After.Closes {
		s.trail.before, s.trail.after = taken.Before, taken.After
	}
	if slices.ContainsFunc([]*signs.Description{taken.Target, taken.DropOn}, func(d *signs.Description) bool { return d != nil && d.Ambiguous }) {
		s.Interrupt(fmt.Sprintf("no sign tells the element of step %d from its look-alikes; name it by a selector", len(s.trail.steps)))
	}
}
