package page

import (
	"context"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/browser"
	"github.com/seawall/seawall/internal/cdp"
	"github.com/seawall/seawall/internal/fault"
)

// attempts bounds the reads of a page that keeps navigating.
const attempts = 5

// Read returns the tab's page as it is now.
func Read(ctx context.Context, tab *browser.Tab) (*Page, error) { return read(ctx, tab, baseStyles) }

// ReadForPixels is Read with the styles that say where a node's pixels can land.
func ReadForPixels(ctx context.Context, tab *browser.Tab) (*Page, error) {
	return read(ctx, tab, pixelStyles)
}

// Learn has the firewall learn what the tab holds, for a call that shows
// something other than the page. A page that may not be shown is no obstacle.
func Learn(ctx context.Context, tab *browser.Tab) error {
	if _, err := Read(ctx, tab); !fault.Is(err, fault.Limit) && !fault.Is(err, fault.Blocked) {
		return err
	}
	return nil
}

func read(ctx context.Context, tab *browser.Tab, styles []string) (*Page, error) {
	var root *Doc
	for attempt := 1; root == nil; attempt++ {
		var err error
		root, err = capture(ctx, tab, styles, attempt >= 3)
		if err != nil && !cdp.Refused(err) {
			return nil, err
		}
		if root == nil && attempt == attempts {
			return nil, fault.New(fault.Timeout, "The page keeps navigating. Wait a moment, then try again.")
		}
	}
	if !readable(root.url) || strings.HasPrefix(root.url, "data:") {
		return nil, fault.New(fault.Blocked, "This tab shows something other than a web page, which is not read. Navigate to an http or https address.")
	}
	address := root.url
	if strings.HasPrefix(address, "chrome-error:") {
		address = tab.URL()
	}
	root.Origin = browser.OriginOf(address)
	if root.Origin == "" {
		root.Origin = tab.Origin()
	}
	p := &Page{Tab: tab, Root: root, Origin: root.Origin}
	if err := tab.Session().CatchUp(ctx, p.Origin); err != nil {
		return nil, err
	}
	return p, p.sanitize(address)
}

func readable(address string) bool {
	scheme, _, _ := strings.Cut(address, ":")
	return slices.Contains([]string{"http", "https", "about", "blob", "data", "chrome-error", ""}, scheme)
}

// capture reads every frame side by side, and joins them. It returns no root if
// a frame navigated meanwhile, since its node ids might then be another
// document's; when lenient, such a frame is left out instead.
func capture(ctx context.Context, tab *browser.Tab, styles []string, lenient bool) (*Doc, error) {
	targets, commits := tab.Frames()
	type part struct {
		docs  []*Doc
		owner int
		err   error
	}
	parts := make([]part, len(targets))
	take := func(ctx context.Context, i int) {
		snapshot, err := targets[i].Call(ctx, proto.DOMSnapshotCaptureSnapshot{ComputedStyles: styles})
		if parts[i].err = err; err == nil {
			parts[i].docs = parse(snapshot, targets[i].Document)
		}
	}
	var frames fault.Group
	for i := 1; i < len(targets); i++ {
		frames.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, targets[i].Patience())
			defer cancel()
			defer func() { targets[i].Answered(len(parts[i].docs) > 0) }()
			if parts[i].owner, parts[i].err = targets[i].Owner(ctx); parts[i].err == nil {
				take(ctx, i)
			}
		})
	}
	take(ctx, 0)
	frames.Wait()
	if parts[0].err != nil || len(parts[0].docs) == 0 {
		return nil, parts[0].err
	}
	for i, part := range parts[1:] {
		if len(part.docs) == 0 {
			continue
		}
		for _, d := range parts[slices.Index(targets, targets[i+1].Parent)].docs {
			if owner := d.find(part.owner); owner != nil && owner.IsFrame() {
				owner.Frame, part.docs[0].Owner = part.docs[0], owner
			}
		}
	}
	for _, part := range parts {
		for _, d := range part.docs {
			moved := d.Live.Newer(commits)
			if moved && (!lenient || d == parts[0].docs[0]) {
				return nil, nil
			}
			if d.Owner != nil && (moved || !readable(d.url)) {
				d.Owner.Frame = nil
			}
		}
	}
	return parts[0].docs[0], nil
}
