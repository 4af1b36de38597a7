package browser

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
)

// How long to wait for what an action triggered. None is a sleep: each wait ends as soon as its cause does.
const (
	actionTimeout   = 5 * time.Second         // for the requests that an action made
	pageTimeout     = 1500 * time.Millisecond // for those of a new page, or that follow from others
	resourceTimeout = 5 * time.Second         // for images, frames and popups, once the page is parsed
	startTimeout    = 500 * time.Millisecond  // for a requested navigation to start
	popupTimeout    = 2 * time.Second         // the same for a popup, which may need a process of its own first
	streamTimeout   = 100 * time.Millisecond  // for more of a body, which the page may never read
	maxRounds       = 4                       // a page that polls is never idle
)

// Action is an agent's input to a tab, from before it is sent until the page is idle.
type Action struct {
	// MayStayStill skips the wait for a frame, if NoteStillness saw no sign of work in the page.
	MayStayStill bool

	tab     *Tab
	began   int64
	invalid bool
}

// SawInvalid reports whether the browser found a field invalid during the action.
func (a *Action) SawInvalid() bool { return a.invalid }

// Begin starts an action whose dialogs get the given answer. The caller must call End.
func (t *Tab) Begin(answer Answer) Action {
	a := Action{tab: t}
	t.session.update(func() {
		a.began = t.session.order.next()
		t.dialogs.begin(answer)
		t.chooser, t.drag = nil, gjson.Result{}
		t.forgetReadLocked()
	})
	return a
}

// Observe returns a function that waits for the navigations and requests that the tab has begun since this call.
// It is for a person's input, which unlike an Action leaves dialogs to the person.
func (t *Tab) Observe() (settle func(context.Context) error) {
	var since int64
	t.session.update(func() { since = t.session.order.next() })
	return func(ctx context.Context) error { return t.settle(ctx, since, pageTimeout) }
}

// SetOff reports whether an event of that kind has happened since the action began.
func (a *Action) SetOff(kind Kind) (happened bool) {
	a.tab.session.update(func() { happened = a.tab.session.events.hasAfter(kind, a.began) })
	return happened
}

// End ends the action.
func (a *Action) End() { a.tab.session.update(a.tab.dialogs.end) }

// Settle waits for the navigations and requests that the action triggered, in d or elsewhere in the tab.
func (a *Action) Settle(ctx context.Context, d *Document) error {
	return a.settle(ctx, d, actionTimeout)
}

// SettleOpener is Settle for a popup that has closed. It waits in the tab that is now active.
func (a *Action) SettleOpener(ctx context.Context) error {
	opener := a.tab.session.Current()
	if opener == nil {
		return nil
	}
	return opener.settle(ctx, a.began, actionTimeout)
}

// settle waits for what has begun in the tab after since.
func (t *Tab) settle(ctx context.Context, since int64, timeout time.Duration) error {
	return (&Action{tab: t, began: since}).settle(ctx, t.main.Document(t.main.ID), timeout)
}

// settle lets the page draw and waits for its loads and requests, and repeats that while one leads to another.
func (a *Action) settle(ctx context.Context, d *Document, timeout time.Duration) error {
	t, s, since := a.tab, a.tab.session, a.began
	defer s.awaitFor(ctx, downloadTimeout, func() bool { return !s.downloads.anyRunning(since) }) // so that the result can name their files
	waitBegan := time.Now()
	loaded := func() bool { return !t.isLoadingLocked(since, waitBegan) }
	for range maxRounds {
		if err := s.await(ctx, loaded); err != nil {
			return err
		}
		if !d.Current() {
			d, timeout = t.main.Document(t.main.ID), pageTimeout
		}
		s.mu.Lock()
		finished := t.nav.finished
		s.mu.Unlock()
		seen := d.awaitFrame(ctx, true, a.MayStayStill)
		a.invalid = a.invalid || seen.invalid
		if seen.download {
			s.awaitFor(ctx, downloadTimeout, func() bool { return s.events.hasAfter(KindDownload, since) })
		}

		idle, deadline := true, time.Now().Add(timeout)
		err := s.await(ctx, func() bool {
			loading, fetching := !loaded(), t.isFetchingLocked(since)
			idle = idle && !loading && !fetching && t.nav.finished == finished
			if fetching && time.Now().After(deadline) {
				idle = !loading // most likely a long poll
				return true
			}
			return loading || !fetching
		})
		if err != nil || idle {
			return err
		}
		timeout = pageTimeout
	}
	return s.await(ctx, loaded)
}

// isLoadingLocked reports whether the tab, or a popup of it, is still loading something begun after since.
func (t *Tab) isLoadingLocked(since int64, waitBegan time.Time) bool {
	if t.main.gone || t.broken {
		return false
	}
	return t.session.tabs.find(func(tab *Tab) bool {
		return (tab == t || tab.opener == t) && tab.nav.isLoading(since, tab == t, waitBegan)
	}) != nil
}

// isFetchingLocked reports whether the tab is waiting for data or code that it requested after since.
func (t *Tab) isFetchingLocked(since int64) bool {
	if t.main.gone || t.broken {
		return false
	}
	for r := range t.session.network.requests.open {
		x := r.last()
		if r.target.tab == t && !r.target.gone && x.Serial > since && x.Serial > t.nav.replacedAt && r.changesPage() &&
			(!x.Response.Exists() || time.Since(r.lastEvent) < x.bodyTimeout()) {
			return true
		}
	}
	return false
}

// bodyTimeout is how long to wait for more of a response. A fetch whose body the page never reads never finishes.
func (x *Exchange) bodyTimeout() time.Duration {
	if x.Type == "Fetch" && x.Size > 0 {
		return streamTimeout
	}
	return pageTimeout
}
