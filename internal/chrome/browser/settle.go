package browser

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
)

// How long the things that an action set off are waited for. None is a sleep:
// each wait ends as soon as its cause does.
const (
	actionPatience   = 5 * time.Second         // for the requests that an action made
	pagePatience     = 1500 * time.Millisecond // for those of a new page, or that follow from others
	resourcePatience = 5 * time.Second         // for images, frames and popups, once the page is parsed
	startPatience    = 500 * time.Millisecond  // for a navigation that was asked for to begin
	popupPatience    = 2 * time.Second         // the same for a popup, which may need a process of its own first
	streamPatience   = 100 * time.Millisecond  // for more of a body, which the page may never read
	maxRounds        = 4                       // a page that polls never comes to rest
)

// load is a frame's navigation in progress.
type load struct {
	at       int64
	expected time.Time // by when it should begin; set while it is only asked for
	started  time.Time
}

func (l load) isGuess() bool { return !l.expected.IsZero() }

func (t *Target) onNavigationRequested(p gjson.Result) {
	if id := p.Get("frameId").Str; p.Get("disposition").Str == "currentTab" {
		t.tab.loads[id] = load{at: t.session.tick(), expected: time.Now().Add(startPatience)}
	}
}

func (t *Target) onStartedLoading(p gjson.Result) {
	id := p.Get("frameId").Str
	t.tab.loads[id] = load{at: t.session.tick(), started: time.Now()}
	if id == t.tab.main.ID {
		t.tab.parsedAt = time.Time{}
	}
}

// isNewPopup reports whether the tab was opened by a page, and has yet to show one. A link's
// new tab is loading before we hear of it, so only its request says that it has begun.
func (t *Tab) isNewPopup() bool { return t.opener != nil && t.replacedAt == 0 }

func (t *Target) onStoppedLoading(p gjson.Result) {
	if id := p.Get("frameId").Str; !t.tab.loads[id].isGuess() || t.tab.isNewPopup() {
		delete(t.tab.loads, id)
	}
	t.tab.finished++
}

func (t *Target) onContentLoaded(gjson.Result) {
	if t == t.tab.main {
		t.tab.parsedAt = time.Now()
	}
}

// Action is an agent's input to a tab, from before it is sent until the page is at rest.
type Action struct {
	// MayStayStill spares the wait for a frame, if the page has given NoteStillness no sign of work.
	MayStayStill bool

	tab     *Tab
	began   int64
	invalid bool
}

// SawInvalid reports whether the browser found a field invalid during the action.
func (a *Action) SawInvalid() bool { return a.invalid }

// Begin starts an action whose dialogs get the given answer. End it.
func (t *Tab) Begin(answer Answer) Action {
	a := Action{tab: t}
	t.session.update(func() {
		a.began = t.session.tick()
		if answer.Inherit && time.Now().Before(t.answerBy) {
			answer = t.answer
		}
		t.acting, t.answer, t.chooser, t.drag = true, answer, nil, gjson.Result{}
	})
	return a
}

// Settle waits for the navigations and requests that the action set off in d or elsewhere in the tab.
func (a *Action) Settle(ctx context.Context, d *Document) error {
	return a.settle(ctx, d, actionPatience)
}

// SettleOpener waits for what a popup set off, on closing, in the tab that took over.
func (a *Action) SettleOpener(ctx context.Context) error {
	opener := a.tab.session.Current()
	if opener == nil {
		return nil
	}
	return opener.settle(ctx, a.began, actionPatience)
}

// End ends the action. An answer that no dialog took holds a while longer, for one that opens late.
func (a *Action) End() {
	a.tab.session.update(func() {
		if a.tab.acting, a.tab.answerBy = false, (time.Time{}); !a.tab.answer.taken {
			a.tab.answerBy = time.Now().Add(lateDialog)
		}
	})
}

// settle waits for what has begun in the tab after since.
func (t *Tab) settle(ctx context.Context, since int64, patience time.Duration) error {
	return (&Action{tab: t, began: since}).settle(ctx, t.main.Document(t.main.ID), patience)
}

// settle lets the page draw, waits for what is under way, and does so again
// while one thing leads to another.
func (a *Action) settle(ctx context.Context, d *Document, patience time.Duration) error {
	t, s, since := a.tab, a.tab.session, a.began
	defer s.awaitDownloads(ctx, since)
	for range maxRounds {
		if err := s.await(ctx, func() bool { return !t.loading(since) }); err != nil {
			return err
		}
		if !d.Current() {
			d, patience = t.main.Document(t.main.ID), pagePatience
		}
		s.mu.Lock()
		finished := t.finished
		s.mu.Unlock()
		seen := d.draw(ctx, true, a.MayStayStill)
		if a.invalid = a.invalid || seen.invalid; seen.download {
			s.awaitDownloadStart(ctx, since)
		}

		atRest, deadline := true, time.Now().Add(patience)
		err := s.await(ctx, func() bool {
			loading, fetching := t.loading(since), t.fetching(since)
			atRest = atRest && !loading && !fetching && t.finished == finished
			if fetching && time.Now().After(deadline) {
				atRest = !loading // a long poll, most likely
				return true
			}
			return loading || !fetching
		})
		if err != nil || atRest {
			return err
		}
		patience = pagePatience
	}
	return s.await(ctx, func() bool { return !t.loading(since) })
}

// loading reports whether the tab, or a popup of it, is still loading something begun after since.
func (t *Tab) loading(since int64) bool {
	if t.main.gone || t.broken {
		return false
	}
	for _, tab := range t.session.tabs {
		if tab != t && tab.opener != t {
			continue
		}
		for frame, l := range tab.loads {
			var pending bool
			switch {
			case l.at < since:
			case l.isGuess():
				pending = time.Now().Before(l.expected)
			case frame == t.main.ID:
				pending = t.parsedAt.IsZero() || time.Since(t.parsedAt) < resourcePatience
			default:
				pending = time.Since(l.started) < resourcePatience
			}
			if pending {
				return true
			}
		}
	}
	return false
}

// fetching reports whether the tab awaits data or code that it asked for after since.
func (t *Tab) fetching(since int64) bool {
	if t.main.gone || t.broken {
		return false
	}
	for r := range t.session.requests.open {
		x := r.last()
		if r.target.tab == t && !r.target.gone && x.Serial > since && x.Serial > t.replacedAt && r.awaited() &&
			(!x.Response.Exists() || time.Since(r.heard) < x.bodyPatience()) {
			return true
		}
	}
	return false
}

// bodyPatience is how long more of a response is waited for. A fetch whose body the page never reads never finishes.
func (x *Exchange) bodyPatience() time.Duration {
	if x.Type == "Fetch" && x.Size > 0 {
		return streamPatience
	}
	return pagePatience
}
