package browser

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// The bounds of a storageIndex. They limit only what is listed: every value is learned from.
const (
	maxStoredItems = 5000
	maxStoredName  = 1024
)

// storedItem is an item that a page was seen to store.
type storedItem struct {
	Item
	tab *Tab // whose session storage holds it; nil for local storage
}

// storageIndex remembers the names in web storage, because the browser lists
// an origin's storage only while a frame shows that origin.
type storageIndex map[storedItem]bool

func (index storageIndex) add(item storedItem) {
	if len(index) < maxStoredItems && len(item.Name) <= maxStoredName && item.Origin != "" {
		index[item] = true
	}
}

// clearArea drops all the items that share an item's origin and storage area.
func (index storageIndex) clearArea(item storedItem) {
	maps.DeleteFunc(index, func(other storedItem, _ bool) bool { return other.Origin == item.Origin && other.tab == item.tab })
}

// list returns the items, without the session storage of closed tabs.
func (index storageIndex) list() []storedItem {
	maps.DeleteFunc(index, func(item storedItem, _ bool) bool { return item.tab != nil && item.tab.main.gone })
	return slices.Collect(maps.Keys(index))
}

// itemOf returns the item that a DOMStorage event is about.
func (t *Target) itemOf(p gjson.Result) storedItem {
	origin := page.OriginOf(p.Get("storageId.securityOrigin").Str)
	item := storedItem{Item: Item{Name: strings.Clone(p.Get("key").Str), Origin: strings.Clone(origin), Area: "local"}}
	if !p.Get("storageId.isLocalStorage").Bool() {
		item.Area, item.tab = "session", t.tab
	}
	return item
}

func (t *Target) onItemStored(p gjson.Result) {
	item, value := t.itemOf(p), p.Get("newValue").Str
	t.session.stored.add(item)
	t.session.learning.scan(cmp.Or(item.Origin, t.origin), len(value), func(l redact.Learner) { l.Pair(item.Name, value) })
}

func (t *Target) onItemRemoved(p gjson.Result) { delete(t.session.stored, t.itemOf(p)) }

func (t *Target) onItemsCleared(p gjson.Result) { t.session.stored.clearArea(t.itemOf(p)) }
