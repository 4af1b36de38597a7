package browser

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

const (
	// maxOpenRequests bounds the unfinished requests of a session.
	maxOpenRequests = 8192
	// maxIdleRequests bounds the others, which are kept only for late events. In a burst, recent ones may take up to maxOpenRequests.
	maxIdleRequests = 1024
	// lateEvents is how long after a request's end its on-the-wire headers may still be reported.
	lateEvents = 5 * time.Second
)

// request is one fetch, through all its redirects.
type request struct {
	id        string
	target    *Target // the one that started it
	source    *Target // the one that has the body
	origin    string  // of the document that made it; what is learned counts against its quota
	hops      []*Exchange
	event     *Event
	isPage    bool // it loads the tab's own document
	lastEvent time.Time

	// The on-the-wire headers come in events of their own, before or after their hop.
	sentExtras, gotExtras []gjson.Result

	postLength  int  // from the Content-Length header
	postMissing bool // the browser did not hand the request's body over

	bytesBefore int64      // network.received when the request began
	streaming   bool       // the browser was asked to send the body piece by piece
	head        *cdp.Reply // the part of the body from before that, until it is added to body
	headAwaited bool       // a task is waiting for head
	body        bodyBuffer
	orphaned    bool // its body was read when its page went, though it had not ended
}

func (r *request) last() *Exchange { return r.hops[len(r.hops)-1] }

// changesPage reports whether the page is likely to change when the response comes.
func (r *request) changesPage() bool {
	x := r.last()
	return x.isData() || x.Type == "Script" || x.Type == "Stylesheet"
}

// isOrphan reports whether the page, frame or worker that made the request is gone.
func (r *request) isOrphan() bool {
	tab := r.target.tab
	return r.target.gone || (tab != nil && !r.isPage && r.last().Serial < tab.nav.replacedAt)
}

// requestTable holds a session's requests. It is not per target, because the
// first request of a frame or a worker starts in its parent.
type requestTable struct {
	byID map[string]*request
	open map[*request]bool
	idle []*request // those that have ended or not yet begun, oldest first
}

func newRequestTable() requestTable {
	return requestTable{byID: map[string]*request{}, open: map[*request]bool{}}
}

// get returns the request with that id, and adds it if it is new.
func (table *requestTable) get(id string, t *Target) *request {
	r := table.byID[id]
	if r == nil {
		r = &request{id: strings.Clone(id), target: t, origin: t.origin, lastEvent: time.Now()}
		table.byID[r.id] = r
		table.addIdle(r)
	}
	return r
}

// find returns the request with that id if its start was seen, or else nil.
func (table *requestTable) find(id string) *request {
	r := table.byID[id]
	if r == nil || len(r.hops) == 0 {
		return nil
	}
	r.lastEvent = time.Now()
	return r
}

// close marks a request as ended.
func (table *requestTable) close(r *request) {
	if table.open[r] {
		delete(table.open, r)
		table.addIdle(r)
	}
}

func (table *requestTable) addIdle(r *request) {
	table.idle = append(table.idle, r)
	for len(table.idle) > maxIdleRequests {
		oldest := table.idle[0]
		if len(table.idle) <= maxOpenRequests && !table.open[oldest] && time.Since(oldest.lastEvent) < lateEvents {
			return
		}
		table.idle[0], table.idle = nil, table.idle[1:]
		if !table.open[oldest] && oldest != r {
			table.remove(oldest)
		}
	}
}

// abandon stops following a request that is open.
func (table *requestTable) abandon(r *request) {
	r.last().Incomplete = "too many requests were open to follow this one to its end"
	table.remove(r)
}

func (table *requestTable) remove(r *request) {
	delete(table.open, r)
	if table.byID[r.id] == r {
		delete(table.byID, r.id)
	}
}

// sweep removes the requests that ended so long ago that no more events will come for them.
func (table *requestTable) sweep() {
	table.idle = slices.DeleteFunc(table.idle, func(r *request) bool {
		over := !table.open[r] && len(r.hops) > 0 && time.Since(r.lastEvent) > lateEvents
		if over {
			table.remove(r)
		}
		return over
	})
}

// shed makes room in a full table. It first drops the requests whose bodies are
// neither learned from nor captured, such as images. If that is not enough it drops all the
// requests of the busiest origins, and returns those origins.
func (table *requestTable) shed() (lost []string) {
	counts := map[string]int{}
	for r := range table.open {
		if x := r.last(); x.mayHoldSecrets() || x.isMessageStream() {
			counts[r.origin]++
		} else if x.capture == nil {
			table.abandon(r)
		}
	}
	for r := range table.open {
		if x := r.last(); len(table.open) > maxOpenRequests*7/8 && !x.mayHoldSecrets() && !x.isMessageStream() {
			table.abandon(r)
		}
	}
	for len(table.open) > maxOpenRequests*7/8 {
		busiest := slices.MaxFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
		delete(counts, busiest)
		lost = append(lost, busiest)
		for r := range table.open {
			if r.origin == busiest {
				table.abandon(r)
			}
		}
	}
	return lost
}
