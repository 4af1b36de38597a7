package flows_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var replays = flag.Int("replays", 120, "how many changed pages TestChangedPages replays on")

// control is an element that reports its use to the site, under a key that no flow can see.
type control struct{ key, kind, label, id, field string }

type section struct {
	heading  string
	controls []control
}

// shop is a page that the test changes.
type shop struct {
	sections []section
	rows     []string
	wrap     bool
	random   *rand.Rand
}

func newShop(random *rand.Rand) *shop {
	return &shop{random: random, rows: []string{"Anchor", "Buoy", "Compass"}, sections: []section{
		{"Billing", []control{{"billing-street", "input", "Street", "", "billing_street"}, {"billing-save", "button", "Save", "", ""}}},
		{"Delivery", []control{
			{"street", "input", "Street", "", "street"}, {"note", "input", "Note", "note", "note"}, {"gift", "checkbox", "Gift wrap", "", "gift"},
			{"save", "button", "Save", "", ""}, {"order", "button", "Place order", "order", ""},
		}},
		{"Account", []control{{"close", "button", "Close account", "", ""}}},
	}}
}

// wanted is what a whole replay does, in order.
var wanted = []string{"street", "note", "gift", "row-Buoy", "save", "order"}

func (s *shop) html() string {
	around := func(html string) string {
		for s.wrap && s.random.IntN(2) == 0 {
			html = fmt.Sprintf(`<div class="css-%x" style="padding:%dpx">%s</div>`, s.random.Uint32(), s.random.IntN(6), html)
		}
		return html
	}
	page := `<script>const did = key => fetch('/did?' + key)</script><h1>Shop</h1>`
	for _, part := range s.sections {
		inner := around("<h2>" + part.heading + "</h2>")
		for _, c := range part.controls {
			attributes := fmt.Sprintf(`id="%s" name="%s" class="c%d"`, c.id, c.field, s.random.IntN(100000))
			inner += around(map[string]string{
				"input":    fmt.Sprintf(`<label>%s <input %s oninput="did('%s')"></label>`, c.label, attributes, c.key),
				"checkbox": fmt.Sprintf(`<label><input type="checkbox" %s onchange="did('%s')"> %s</label>`, attributes, c.key, c.label),
				"button":   fmt.Sprintf(`<button %s onclick="did('%s')">%s</button>`, attributes, c.key, c.label),
			}[c.kind])
		}
		page += around("<section>" + inner + "</section>")
	}
	page += "<section><h2>Basket</h2><table><tr><th>Item<th>Action"
	for _, row := range s.rows {
		page += fmt.Sprintf(`<tr><td>%s<td>%s`, around(row), around(`<button onclick="did('row-`+row+`')">Remove</button>`))
	}
	return page + "</table></section>"
}

// change makes one random change. No twin both takes its original's place and shares all its signs, since not even a person could tell.
func (s *shop) change() (name string) {
	part := &s.sections[slices.IndexFunc(s.sections, func(part section) bool { return part.heading == "Delivery" })]
	at := s.random.IntN(len(part.controls))
	twin := part.controls[at]
	if twin.key, twin.id = "twin", ""; twin.field != "" {
		twin.field = "other_" + twin.field
	}
	changes := map[string]func(){
		"wrappers": func() { s.wrap = true },
		"order": func() {
			s.random.Shuffle(len(part.controls), reflect.Swapper(part.controls))
			s.random.Shuffle(len(s.rows), reflect.Swapper(s.rows))
			s.random.Shuffle(len(s.sections), reflect.Swapper(s.sections))
		},
		"ids": func() {
			for i := range part.controls {
				part.controls[i].id = fmt.Sprint("el", s.random.IntN(100000))
			}
		},
		"twin elsewhere": func() { s.sections = slices.Insert(s.sections, 0, section{"Returns", []control{twin}}) },
		"twin beside": func() {
			part.controls = slices.Insert(part.controls, at, twin)
		},
		"only a twin": func() {
			part.controls = slices.Delete(part.controls, at, at+1)
			s.sections = append(s.sections, section{"Returns", []control{twin}})
		},
		"label": func() {
			part.controls[at].label = []string{"Continue", "Other " + twin.label, twin.label + " later"}[s.random.IntN(3)]
		},
		"row twin": func() { s.rows = slices.Insert(s.rows, 0, "Buoy rope") },
		"row gone": func() { s.rows = slices.DeleteFunc(s.rows, func(row string) bool { return row == "Buoy" }) },
	}
	names := slices.Sorted(maps.Keys(changes))
	name = names[s.random.IntN(len(names))]
	changes[name]()
	return name
}

func TestChangedPages(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	var mu sync.Mutex
	var did []string
	u.site.Handle("/did", func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		did = append(did, r.URL.RawQuery)
	})
	take := func() (taken []string) {
		mu.Lock()
		defer mu.Unlock()
		taken, did = slices.Compact(did), nil
		return taken
	}
	u.Open(u.site.Page("/", newShop(rand.New(rand.NewPCG(0, 0))).html()))
	for _, key := range wanted {
		kind := cmp.Or(map[string]string{"street": "fill", "note": "fill", "gift": "check"}[key], "click")
		u.act(fmt.Sprintf(`{"type":%q,"ref":%q%s}`, kind, refOf(u, key), map[string]string{"fill": `,"text":"Quay 5"`}[kind]))
	}
	require.Equal(t, wanted, take())
	u.save("")
	u.hurry()

	healed, stopped, wrong := 0, 0, 0
	for seed := range uint64(*replays) {
		s := newShop(rand.New(rand.NewPCG(seed, 1)))
		var changes []string
		for !slices.Contains(changes, "twin beside") && len(changes) < 1+int(seed%3) { // after that one, a twin could come to stand in for its original
			changes = append(changes, s.change())
		}
		u.site.Page("/", s.html())
		result, done := u.run(), take()
		switch ok := result.Get("ok").Bool(); {
		case ok && slices.Equal(done, wanted):
			healed++
		case !ok && len(done) < len(wanted) && slices.Equal(done, wanted[:len(done)]):
			stopped++
			harmless := !slices.ContainsFunc(changes, func(change string) bool {
				return !slices.Contains([]string{"wrappers", "order", "ids", "twin elsewhere", "row twin"}, change)
			})
			assert.False(t, harmless, "seed %d stopped for %v: %s", seed, changes, result.Get("error").Raw)
		default:
			wrong++
			t.Errorf("seed %d, with %v, did %v\n%s", seed, changes, done, u.file())
		}
	}
	t.Logf("%d replays: %d healed, %d stopped, %d acted wrongly", *replays, healed, stopped, wrong)
	assert.Positive(t, stopped)
}

// refOf finds a control of the unchanged page as an agent would: by its place in the snapshot.
func refOf(u user, key string) string {
	var keys []string
	page := newShop(nil)
	for _, part := range page.sections {
		for _, c := range part.controls {
			keys = append(keys, c.key)
		}
	}
	for _, row := range page.rows {
		keys = append(keys, "row-"+row)
	}
	return u.Call("page_query_selector", `{"selector":"input, button"}`).Get(fmt.Sprintf("refs.%d.ref", slices.Index(keys, key))).Str
}
