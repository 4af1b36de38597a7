// Package read takes a snapshot of every frame of a tab, and hands it to
// package page, which returns it redacted.
package read

import (
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

const (
	maxAttempts    = 5 // to read a page that keeps navigating
	strictAttempts = 2 // after these, a frame that navigates during the read is left out
)

// Page returns the tab's page as it is now.
func Page(ctx context.Context, tab *browser.Tab) (*page.Page, error) {
	stamping := tab.BeginStamp(ctx)
	if kept, early := stamping.KeptPage(ctx); kept != nil {
		if err := tab.CatchUp(ctx, kept.Origin, early); err != nil {
			return nil, err
		}
		if kept.IsRedactedFor(tab.Session().Engine()) {
			return kept, nil
		}
	}
	p, err := read(ctx, tab, page.BaseStyles)
	if err == nil {
		stamping.Keep(ctx, p)
	}
	return p, err
}

// ForPixels is Page with the styles that say where a node's pixels can land.
func ForPixels(ctx context.Context, tab *browser.Tab) (*page.Page, error) {
	return read(ctx, tab, page.PixelStyles)
}

// Learn teaches the firewall what the tab holds, for a call that shows something
// other than the page. It succeeds even if the page itself is withheld or blocked.
func Learn(ctx context.Context, tab *browser.Tab) error {
	if _, err := Page(ctx, tab); !fault.Is(err, fault.Limit) && !fault.Is(err, fault.Blocked) {
		return err
	}
	return nil
}

func read(ctx context.Context, tab *browser.Tab, styles []string) (*page.Page, error) {
	var snapshot page.Snapshot
	var early browser.Lookahead
	for attempt := 1; snapshot.Empty(); attempt++ {
		var err error
		snapshot, err = capture(ctx, tab, styles, attempt > strictAttempts, func() { early = tab.LookAhead(ctx) })
		if err != nil && !cdp.Refused(err) {
			return nil, err
		}
		if snapshot.Empty() && attempt == maxAttempts {
			return nil, fault.New(fault.Timeout, "The page keeps navigating. Wait a moment, then try again.")
		}
	}
	info := page.Tab{URL: tab.URL(), Origin: tab.Origin(), Lookup: func(ref string) (page.Live, int, error) {
		d, node, err := tab.Session().Lookup(ref)
		if err != nil || d.Tab() != tab {
			return nil, 0, page.ErrStaleRef
		}
		return d, node, nil
	}}
	origin, err := snapshot.Origin(info)
	if err != nil {
		return nil, err
	}
	if err := tab.CatchUp(ctx, origin, early); err != nil {
		return nil, err
	}
	redacted, err := snapshot.Redact(tab.Session().Engine(), info)
	if errors.Is(err, page.ErrFlooded) {
		err = tab.Session().WhyWithheld(origin, err)
	}
	if err == nil {
		markModals(ctx, redacted)
	}
	return redacted, err
}

// markModals asks which open dialog elements are modal, since a snapshot does not say.
func markModals(ctx context.Context, p *page.Page) {
	for n := range p.Nodes() {
		if n.Tag == "dialog" && n.Rendered() {
			modal, _ := browser.Of(n.Doc).CallOn(ctx, n.ID(), `function () { return this.matches(":modal") }`) // one that is gone is not
			n.SetModal(modal.Bool())
		}
	}
}

// part is the snapshot of one target.
type part struct {
	page.Snapshot
	owner int // the frame's element in its parent
	err   error
}

// capture reads every target side by side, and joins them. The result is empty if
// a frame navigated meanwhile, since its node ids might then be another
// document's; when lenient, such a frame is left out instead. requested runs once the top page has been asked.
func capture(ctx context.Context, tab *browser.Tab, styles []string, lenient bool, requested func()) (page.Snapshot, error) {
	targets, commits := tab.Frames()
	tab.RequestZoom()
	parts := make([]part, len(targets))
	var frames fault.Group
	for i := 1; i < len(targets); i++ {
		frames.Go(func() { parts[i] = captureFrame(ctx, tab, targets[i], styles) })
	}
	asked := targets[0].Send(proto.DOMSnapshotCaptureSnapshot{ComputedStyles: styles})
	requested()
	parts[0] = parsePart(ctx, tab, targets[0], asked)
	frames.Wait()
	top := parts[0]
	if top.err != nil || top.Empty() {
		return page.Snapshot{}, top.err
	}
	for i := 1; i < len(targets); i++ {
		parts[slices.Index(targets, targets[i].Parent)].Attach(parts[i].owner, parts[i].Snapshot)
	}
	navigated := func(live page.Live) bool { return live.(*browser.Document).Newer(commits) }
	if navigated(top.Documents()[0]) {
		return page.Snapshot{}, nil
	}
	for _, part := range parts {
		if !lenient && slices.ContainsFunc(part.Documents(), navigated) {
			return page.Snapshot{}, nil
		}
		part.DropFrames(navigated)
	}
	return top.Snapshot, nil
}

// captureFrame gives a cross-site frame a limited time, so that it cannot hold up the page.
func captureFrame(ctx context.Context, tab *browser.Tab, frame *browser.Target, styles []string) (p part) {
	if frame.StillHangs() {
		return part{}
	}
	ctx, cancel := context.WithTimeout(ctx, browser.FrameTimeout)
	defer cancel()
	defer func() { frame.Answered(!p.Empty()) }()
	owner, err := frame.Owner(ctx)
	if err != nil {
		return part{err: err}
	}
	p = parsePart(ctx, tab, frame, frame.Send(proto.DOMSnapshotCaptureSnapshot{ComputedStyles: styles}))
	p.owner = owner
	return p
}

func parsePart(ctx context.Context, tab *browser.Tab, target *browser.Target, asked *cdp.Reply) part {
	reply, err := asked.Wait(ctx)
	if err != nil {
		return part{err: err}
	}
	zoom, err := tab.Zoom(ctx)
	if err != nil {
		return part{err: err}
	}
	return part{Snapshot: page.Parse(reply, zoom.Screen, func(frameID string) page.Live { return target.Document(frameID) })}
}
