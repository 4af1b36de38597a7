package knowledge

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/tabs"
)

const defaultTimeout = 10 * time.Second

// timeoutOf is how long a step waits for what must hold before it, and again for what must hold after it.
func timeoutOf(step flow.Step) time.Duration {
	if step.TimeoutMS == nil {
		return defaultTimeout
	}
	return time.Duration(*step.TimeoutMS) * time.Millisecond
}

// Run is how a flow went.
type Run struct {
	OK  bool   `json:"ok"`
	URL string `json:"url,omitempty"`
	// Data has a text for each extract, or a list of texts for one with each.
	Data map[string]any `json:"data,omitempty"`
	// Files names the downloads.
	Files []string `json:"files,omitempty"`
	// FailedStep counts from 1. One past the last step means that all were done, and an extract failed.
	FailedStep int         `json:"failed_step,omitempty"`
	Error      *tabs.Error `json:"error,omitempty"`
}

// pausedRun is a run that waits for a person's answer. The same call goes on with it, unless anything else was done meanwhile.
type pausedRun struct {
	flow  flow.Flow
	step  int
	files []string
}

// RunFlow replays a flow. An error means that nothing was done. renew gives each step a call's whole time.
func (s *Session) RunFlow(ctx context.Context, name string, inputs []flow.Input, renew func()) (Run, error) {
	return edge.Guard(s.browser, "", func() (Run, error) {
		f, err := s.store.Flow(name)
		if err != nil {
			return Run{}, err
		}
		if err := f.Fill(inputs); err != nil {
			return Run{}, fault.New(fault.InvalidArguments, "The flow was not run: %v.", err)
		}
		p, from := &player{Session: s, flow: f}, 0
		if s.paused != nil && reflect.DeepEqual(s.paused.flow, *f) {
			from, p.files = s.paused.step, s.paused.files
		}
		s.paused = nil
		for i := from; i < len(f.Steps); i++ {
			renew()
			if err := p.play(ctx, i); err != nil {
				return p.stop(ctx, i, err), nil
			}
		}
		renew()
		run, err := p.finish(ctx)
		if err != nil {
			return p.stop(ctx, len(f.Steps), err), nil
		}
		return run, nil
	})
}

// player is one run.
type player struct {
	*Session
	flow  *flow.Flow
	files []string
	acted bool // the present step's input has been sent
}

func (p *player) stop(ctx context.Context, step int, err error) Run {
	failure := *fault.From(err)
	switch {
	case failure.Code == fault.Pending:
		p.paused = &pausedRun{*p.flow, step, p.files}
		failure.Message += " Call browser_run_flow again with the same arguments, and it goes on at this step."
	case p.acted || step == len(p.flow.Steps):
		failure.Message += " The step itself was done, so do not repeat it: look at the page."
	case step > 0:
		failure.Message += " The steps before it are done, so do not run the flow again: go on by hand, then save it again."
	}
	p.browser.Recover(ctx, err)
	public, _ := errors.AsType[*tabs.Error](p.browser.Error(&failure))
	return Run{FailedStep: step + 1, Error: public, Files: p.files}
}

func (p *player) tabs() *tabs.Browser { return (*tabs.Browser)(p.browser.Handle()) }

// tabFor makes a step's tab the active one. A navigation opens it, and any other step waits for the page to do so.
func (p *player) tabFor(ctx context.Context, i int) (*tabs.Tab, error) {
	step, id := p.flow.Steps[i], p.trail.firstTab
	if i == 0 {
		if err := p.tabs().Connect(ctx); err != nil {
			return nil, err
		}
		tab, err := p.tabs().Tab(ctx, "")
		if err == nil {
			p.Begin(tab)
		}
		return tab, err
	}
	if number := p.trail.tabsBefore + step.Tab - 1; step.Tab > 1 {
		if id = tabs.ID("t" + strconv.Itoa(number)); step.Type == flow.Navigate && number > p.browser.Raw.TabsOpened() {
			return p.tabs().NewTab(ctx)
		}
		for deadline := time.Now().Add(timeoutOf(step)); number > p.browser.Raw.TabsOpened() && time.Now().Before(deadline) && ctx.Err() == nil; {
			time.Sleep(20 * time.Millisecond)
		}
	}
	tab, err := p.tabs().Tab(ctx, id)
	if err == nil && !(*edge.Tab)(tab).Raw().Active() {
		err = tab.Select(ctx)
	}
	return tab, err
}

func (p *player) play(ctx context.Context, i int) error {
	step := p.flow.Steps[i]
	p.acted = false
	if err := ctx.Err(); err != nil {
		return err
	}
	tab, err := p.tabFor(ctx, i)
	if err == nil && step.Moves() {
		err = p.move(ctx, tab, step)
	}
	if err != nil {
		return fromPublic(err)
	}
	r := act.NewRunner(p.browser, (*edge.Tab)(tab).Raw())
	if err := r.Start(ctx); err != nil {
		return err
	}
	defer func() {
		p.browser.NotePage(r.Page)
		p.browser.NoteSecrets(r.Used)
		p.collectFiles()
	}()
	if step.Moves() {
		downloaded := p.collectFiles()
		p.Arrived(tab, r.Page.URL, downloaded)
		if step.After.Download && !downloaded {
			return fault.New(fault.NotApplied, "The step should have led to a download, and did not.")
		}
		if status := tab.Status(); status >= 400 && status != step.After.Status && !downloaded {
			return fault.New(fault.NavigationFailed, "The site answered with status %d.", status)
		}
	} else {
		if err := r.Await(ctx, timeoutOf(step), func(now *page.Page) error { return p.ready(ctx, step, now) }); err != nil {
			return err
		}
		if err := r.Do(ctx, edge.Convert[act.Step](step.Step).Aimed(step.Target, step.DropOn)); err != nil {
			return err
		}
		p.acted = true
		if err := p.refused(ctx, r, i); err != nil || r.Tab.Closed() {
			return err
		}
	}
	err = r.Await(ctx, timeoutOf(step), func(now *page.Page) error { return p.done(r, i, now) })
	if step.After.Closes && r.Tab.Closed() {
		return nil
	}
	return err
}

// fromPublic keeps the code of an error of package tabs.
func fromPublic(err error) error {
	if public, ok := errors.AsType[*tabs.Error](err); ok {
		return fault.New(fault.Code(public.Code), "%s", public.Message)
	}
	return err
}

func (p *player) move(ctx context.Context, tab *tabs.Tab, step flow.Step) error {
	step.URL = p.flow.Absolute(step.URL)
	err := map[a11y.StepType]func(context.Context) error{
		flow.Navigate: func(ctx context.Context) error { return tab.Navigate(ctx, step.URL) },
		flow.Back:     tab.Back, flow.Forward: tab.Forward, flow.Reload: tab.Reload,
	}[step.Type](ctx)
	if err == nil {
		p.Did(tab, step.Step)
	}
	return err
}

// collectFiles notes the names of new downloads, and reports whether there are any.
func (p *player) collectFiles() (found bool) {
	for _, event := range p.browser.Raw.TakeUnreported().Redacted() {
		if event.Kind == browser.KindDownload && event.File != "" {
			if found = true; !slices.Contains(p.files, event.File) {
				p.files = append(p.files, event.File)
			}
		}
	}
	return found
}

// finish reads the page at the end.
func (p *player) finish(ctx context.Context) (run Run, err error) {
	tab, err := p.browser.Raw.Tab(ctx, "")
	if err != nil {
		return run, err
	}
	r := act.NewRunner(p.browser, tab)
	if err = r.Start(ctx); err == nil {
		err = r.Await(ctx, timeoutOf(p.flow.Steps[len(p.flow.Steps)-1]), func(now *page.Page) (err error) {
			run.Data, err = extract(ctx, now, p.flow.Extract)
			return err
		})
	}
	if err != nil {
		return run, err
	}
	p.collectFiles()
	return Run{OK: true, URL: clip.Text(r.Page.URL, 2000), Data: run.Data, Files: p.files}, nil
}
