package act

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/fault"
)

var errClosedEarly = fault.New(fault.NoSuchTab, "The tab closed before the step could be done. browser_tab_list shows those that are left.")

// turnTo moves to the tab that a step is meant for, as a call of its own would.
// A selector or label that the present tab can answer stays there.
func (r *Runner) turnTo(ctx context.Context, s Step) error {
	session := r.Tab.Session()
	tab, was := session.Current(), r.active
	r.active = tab
	switch {
	case !r.Follow:
		tab = r.Tab
	case s.Ref != "":
		tab = r.Tab
		if d, _, err := session.Lookup(s.Ref); err == nil {
			tab = d.Tab()
		}
	case tab == r.Tab || r.Tab.Closed():
	case s.hasTarget():
		if n, err := r.find(ctx, s); !fault.Is(err, fault.NotFound) && (n == nil || s.Label == "" || n.IsField() || n.Visible()) {
			tab = r.Tab
		}
	case tab == was:
		tab = r.Tab
	}
	if tab == nil || tab.Closed() {
		return errClosedEarly
	}
	if tab == r.Tab {
		return nil
	}
	p, err := read.Page(ctx, tab)
	if err == nil {
		r.Tab, r.Page = tab, p
	}
	return err
}

// reread reads the page for a step that has yet to do its work.
func (r *Runner) reread(ctx context.Context) error {
	err := r.read(ctx)
	if err != nil && r.Tab.Closed() && !fault.Is(err, fault.BrowserGone) {
		return errClosedEarly
	}
	return err
}
