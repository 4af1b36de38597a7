package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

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

var (
	storageNamesScript = script("storage-names")
	clearStorageScript = script("clear-storage")
)

func (s *Session) storedItems() []storedItem {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stored.list()
}

// Storage returns the raw names of the session's cookies, and of what its pages have stored.
func (s *Session) Storage(ctx context.Context) ([]Cookie, []Item, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	jar, err := s.awaitCookies(ctx, s.requestCookies(c))
	if err != nil {
		return nil, nil, err
	}
	cookies, items := []Cookie{}, []Item{}
	for _, c := range jar.Array() {
		cookies = append(cookies, Cookie{c.Get("name").Str, c.Get("domain").Str, c.Get("path").Str, c.Get("httpOnly").Bool(), c.Get("secure").Bool()})
	}
	for _, d := range s.documents() {
		stored, _ := d.Call(ctx, storageNamesScript) // some documents have none
		for _, area := range []string{"local", "session"} {
			for _, name := range stored.Get(area).Array() {
				items = append(items, Item{name.Str, stored.Get("origin").Str, area})
			}
		}
	}
	for _, item := range s.storedItems() {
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

func (s *Session) documents() []*Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.targets.documents()
}

// ClearStorage signs the session out of everything. What was learned stays.
func (s *Session) ClearStorage(ctx context.Context) error {
	if s.IsPersons() {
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
		_, _ = d.Call(ctx, clearStorageScript) // some documents have none
	}
	// Given an invalid origin, the browser clears every origin.
	if err := tab.main.Do(ctx, proto.StorageClearDataForOrigin{Origin: "*", StorageTypes: "all"}); err != nil {
		return err
	}
	if err := tab.main.conn.root.Do(ctx, proto.StorageClearCookies{BrowserContextID: s.contextID}); err != nil {
		return err
	}
	left := s.storedItems()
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
