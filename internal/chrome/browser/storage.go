package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// Cookie names a cookie.
type Cookie struct {
	Name     string `json:"name"`
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	HTTPOnly bool   `json:"http_only,omitempty"`
	Secure   bool   `json:"secure,omitempty"`
}

// Item names a stored item.
type Item struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
	Area   string `json:"area"`
}

// maxStored bounds the names that are remembered of sites that are no longer open.
const maxStored = 5000

// storedItem is an item that a page was seen to store. The browser tells of an
// origin's storage only while a frame is on it.
type storedItem struct {
	Item
	tab *Tab // whose session storage holds it; nil for local storage
}

func (t *Target) onStored(p gjson.Result) {
	t.noteStored(p, true)
	t.onStorage(p)
}

func (t *Target) onUnstored(p gjson.Result) { t.noteStored(p, false) }

// noteStored follows a change to web storage. An event without a key is about the whole area.
func (t *Target) noteStored(p gjson.Result, exists bool) {
	stored, key := t.session.stored, p.Get("key")
	item := storedItem{Item: Item{strings.Clone(key.Str), strings.Clone(page.OriginOf(p.Get("storageId.securityOrigin").Str)), "local"}}
	if !p.Get("storageId.isLocalStorage").Bool() {
		item.Area, item.tab = "session", t.tab
	}
	switch {
	case !key.Exists():
		maps.DeleteFunc(stored, func(other storedItem, _ bool) bool {
			return other.Origin == item.Origin && other.tab == item.tab
		})
	case !exists:
		delete(stored, item)
	case len(stored) < maxStored && len(item.Name) <= 1024 && item.Origin != "":
		stored[item] = true
	}
}

// remembered returns the items that pages were seen to store, less those that went with their tab.
func (s *Session) remembered() []storedItem {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.stored, func(item storedItem, _ bool) bool { return item.tab != nil && item.tab.main.gone })
	return slices.Collect(maps.Keys(s.stored))
}

// Storage returns the raw names of the session's cookies, and of what its pages have stored.
func (s *Session) Storage(ctx context.Context) ([]Cookie, []Item, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	jar, err := c.root.Call(ctx, proto.StorageGetCookies{BrowserContextID: s.contextID})
	if err != nil {
		return nil, nil, err
	}
	cookies, items := []Cookie{}, []Item{}
	for _, c := range jar.Get("cookies").Array() {
		cookies = append(cookies, Cookie{c.Get("name").Str, c.Get("domain").Str, c.Get("path").Str, c.Get("httpOnly").Bool(), c.Get("secure").Bool()})
	}
	for _, d := range s.documents() {
		stored, _ := d.Call(ctx, `() => ({origin, local: Object.keys(localStorage), session: Object.keys(sessionStorage)})`) // some documents have none
		for _, area := range []string{"local", "session"} {
			for _, name := range stored.Get(area).Array() {
				items = append(items, Item{name.Str, stored.Get("origin").Str, area})
			}
		}
	}
	for _, item := range s.remembered() {
		items = append(items, item.Item)
	}
	if err := s.CatchUp(ctx, ""); err != nil {
		return nil, nil, err
	}
	items = slices.DeleteFunc(items, func(item Item) bool { return s.engine.Overflowed(item.Origin) })
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Area, b.Area), cmp.Compare(a.Name, b.Name))
	})
	return cookies, slices.Compact(items), nil
}

func (s *Session) documents() (all []*Document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for t := range s.targets {
		if t.isFrame() {
			t.document(t.ID)
			all = slices.AppendSeq(all, maps.Values(t.documents))
		}
	}
	return all
}

// ClearStorage signs the session out of everything. What was learned stays.
func (s *Session) ClearStorage(ctx context.Context) error {
	if s.options.Profile == nil && s.inheritsState() {
		return fault.New(fault.Blocked, "This session uses an attached browser's own sign-ins, which are a person's to clear.")
	}
	tab, err := s.Tab(ctx, "")
	if err != nil {
		return err
	}
	if err := s.CatchUp(ctx, ""); err != nil {
		return err
	}
	for _, d := range s.documents() {
		_, _ = d.Call(ctx, `() => { sessionStorage.clear(); localStorage.clear() }`) // some documents have none
	}
	// An origin that is no origin makes the browser clear them all.
	if err := tab.main.Do(ctx, proto.StorageClearDataForOrigin{Origin: "*", StorageTypes: "all"}); err != nil {
		return err
	}
	if err := tab.main.conn.root.Do(ctx, proto.StorageClearCookies{BrowserContextID: s.contextID}); err != nil {
		return err
	}
	left := s.remembered()
	s.update(func() { clear(s.stored) })
	for _, item := range left {
		if item.tab != nil && !item.tab.Closed() {
			if err := s.reopen(ctx, item.tab); err != nil {
				return err
			}
		}
	}
	return nil
}

// reopen loads a tab's page in a new tab of the same id. Nothing else drops
// the session storage of the sites that a tab has left.
func (s *Session) reopen(ctx context.Context, old *Tab) error {
	address := old.URL()
	tab, err := s.replace(ctx, old)
	if err == nil && page.OriginOf(address) != "" {
		_ = tab.Navigate(ctx, address) // the storage is cleared, whatever the site now says
	}
	return err
}
