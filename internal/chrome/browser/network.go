package browser

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
)

// maxRequests bounds the requests that are followed at once. The oldest is forgotten first.
const maxRequests = 1024

// lateEvents is how long after a request's end its headers on the wire may be told.
const lateEvents = 5 * time.Second

// request is one fetch through all its redirects.
type request struct {
	id     string
	target *Target
	source *Target // the one that has the body
	origin string  // of the document that made it; its quota pays for what is learned
	hops   []*Exchange
	event  *Event
	isPage bool // the tab's own document
	heard  time.Time

	// The headers on the wire come in events of their own, before or after their hop.
	sentExtras, gotExtras []gjson.Result

	stream stream
}

func (r *request) last() *Exchange { return r.hops[len(r.hops)-1] }

// awaited reports whether the page is likely to change when the answer comes.
func (r *request) awaited() bool {
	kind := r.last().Type
	return kind == "XHR" || kind == "Fetch" || kind == "Script" || kind == "Stylesheet"
}

// requestTable is per session, since a frame's or worker's first request starts in its parent.
type requestTable struct {
	byID  map[string]*request
	order []*request
	open  map[*request]bool
}

func (t *Target) request(p gjson.Result) *request {
	table, id := &t.session.requests, p.Get("requestId").Str
	r := table.byID[id]
	if r != nil {
		return r
	}
	if table.byID == nil {
		table.byID, table.open = map[string]*request{}, map[*request]bool{}
	}
	// A socket or stream that is still open goes to the back, unless such requests are the flood.
	for len(table.order) >= maxRequests {
		oldest := table.order[0]
		table.order = table.order[1:]
		if table.open[oldest] && len(table.open) < maxRequests/2 && !oldest.stale() {
			table.order = append(table.order, oldest)
			continue
		}
		delete(table.byID, oldest.id)
		delete(table.open, oldest)
	}
	r = &request{id: strings.Clone(id), target: t, origin: t.origin, heard: time.Now()}
	table.byID[r.id], table.order = r, append(table.order, r)
	return r
}

// sweep forgets the requests that ended so long ago that no event of theirs is still to come.
func (table *requestTable) sweep() {
	table.order = slices.DeleteFunc(table.order, func(r *request) bool {
		over := !table.open[r] && len(r.hops) > 0 && time.Since(r.heard) > lateEvents
		if over {
			delete(table.byID, r.id)
		}
		return over
	})
}

// stale reports whether the page that made the request is gone.
func (r *request) stale() bool {
	tab := r.target.tab
	return r.target.gone || (tab != nil && !r.isPage && r.last().Serial < tab.replacedAt)
}

// known returns the request that an event is about, if its start was seen.
func (t *Target) known(p gjson.Result) *request {
	r := t.session.requests.byID[p.Get("requestId").Str]
	if r == nil || len(r.hops) == 0 {
		return nil
	}
	r.heard = time.Now()
	return r
}

func (t *Target) onRequest(p gjson.Result) {
	s, sent := t.session, p.Get("request")
	address := sent.Get("url").Str + sent.Get("urlFragment").Str
	if !strings.HasPrefix(address, "http") {
		return // data: and blob: URLs never reach the network
	}
	r := t.request(p)
	r.origin = cmp.Or(page.OriginOf(p.Get("documentURL").Str), t.origin)
	r.isPage = t.tab != nil && p.Get("type").Str == "Document" && p.Get("frameId").Str == t.tab.main.ID
	if r.isPage && t.tab.isNewPopup() {
		t.onStartedLoading(p)
	}
	if redirect := p.Get("redirectResponse"); redirect.Exists() && len(r.hops) > 0 {
		t.respond(r, redirect, p.Get("redirectHasExtraInfo").Bool())
		r.last().Ended, r.last().RedirectURL = p.Get("timestamp").Float(), address
	}
	x := t.begin(r, p.Get("type").Str, sent.Get("method").Str, address)
	x.WallTime, x.Started, x.Headers = p.Get("wallTime").Float(), p.Get("timestamp").Float(), detached(sent.Get("headers"))
	if x.isData() && len(r.hops) == 1 {
		t.follow(r)
	}
	s.learnHeaders(r.origin, x.Headers)
	if sent.Get("hasPostData").Bool() {
		t.readPost(r, sent)
	}
}

// begin starts a hop.
func (t *Target) begin(r *request, kind, method, address string) *Exchange {
	s := t.session
	x := &Exchange{Serial: s.tick(), Origin: r.origin, Type: strings.Clone(kind), Method: strings.Clone(method), URL: strings.Clone(address), request: r}
	s.engine.Learner(r.origin).URL(address)
	r.hops = append(r.hops, x)
	s.requests.open[r] = true
	r.event = &Event{Kind: KindRequest, Type: strings.ToLower(x.Type), Method: x.Method, URL: x.URL, origin: r.origin}
	s.record(r.event, t)
	if x.capture = t.capture(); x.capture != nil {
		x.capture.add(x)
	}
	return x
}

// detached copies a part of an event, so that keeping it does not keep the rest.
func detached(part gjson.Result) gjson.Result { return gjson.Parse(strings.Clone(part.Raw)) }

func (t *Target) onRequestExtra(p gjson.Result) {
	r, headers := t.request(p), p.Get("headers")
	t.session.learnHeaders(r.origin, headers)
	if t.session.capturing() {
		r.sentExtras = append(r.sentExtras, detached(headers))
	}
}

func (t *Target) onResponseExtra(p gjson.Result) {
	r := t.request(p)
	t.session.learnHeaders(r.origin, p.Get("headers"))
	if t.session.capturing() {
		r.gotExtras = append(r.gotExtras, p)
	}
}

func (t *Target) onResponse(p gjson.Result) {
	if r := t.known(p); r != nil {
		r.source = t
		t.respond(r, p.Get("response"), p.Get("hasExtraInfo").Bool())
	}
}

func (t *Target) respond(r *request, response gjson.Result, hasExtras bool) {
	x := r.last()
	x.Response, x.hasExtras = response, hasExtras
	x.grow(len(response.Raw))
	r.event.Status = int(response.Get("status").Int())
	t.session.learnHeaders(r.origin, response.Get("headers"))
	if r.isPage {
		r.target.tab.status = r.event.Status
	}
}

func (t *Target) onFinished(p gjson.Result) {
	if r := t.known(p); r != nil {
		t.finish(r, p)
		r.last().Transferred = int(p.Get("encodedDataLength").Int())
		if r.last().Response.Exists() {
			t.readBody(r)
		}
	}
}

func (t *Target) onFailed(p gjson.Result) {
	if r := t.known(p); r != nil {
		t.finish(r, p)
		t.fail(r, p.Get("errorText").Str)
		if x := r.last(); x.Size > 0 || x.isData() && x.Response.Exists() { // the page may have used what came
			t.readBody(r)
		}
	}
}

func (t *Target) finish(r *request, p gjson.Result) {
	r.last().Ended = p.Get("timestamp").Float()
	delete(t.session.requests.open, r)
	if tab := r.target.tab; tab != nil && r.awaited() {
		tab.finished++
	}
}

func (t *Target) fail(r *request, netError string) {
	s, x := t.session, r.last()
	x.Failure = netError
	cause := s.whyFailed(x.URL, netError)
	if cause != nil {
		x.Failure = refusal(cause)
	}
	r.event.Failed = x.Failure
	failure := navigationFailed(x.Failure)
	if isBlocked(cause) {
		s.record(&Event{Kind: KindBlocked, URL: x.URL, Text: x.Failure, origin: r.origin}, r.target)
		failure = blocked(cause)
	}
	if tab := r.target.tab; r.isPage && isFailure(netError) {
		tab.failure, tab.status = failure, 0
		if !isBlocked(cause) && !tab.leaving {
			s.record(&Event{Kind: KindError, URL: x.URL, Text: "the page could not be loaded: " + x.Failure, news: true}, r.target)
		}
	}
}

func (s *Session) learnHeaders(origin string, headers gjson.Result) {
	learner := s.engine.Learner(origin)
	headers.ForEach(func(name, value gjson.Result) bool {
		learner.Header(name.Str, value.Str)
		return true
	})
}

// Header returns the value of a header in CDP's map of them.
func Header(headers gjson.Result, wanted string) (found string) {
	headers.ForEach(func(name, value gjson.Result) bool {
		if strings.EqualFold(name.Str, wanted) {
			found = value.Str
		}
		return found == ""
	})
	return found
}
