package browser

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
)

// network follows a session's requests. It teaches the firewall their URLs,
// headers and bodies, logs them as events, and fills in the exchanges of a capture.
type network struct {
	lock     *monitor
	order    *sequence
	events   *eventLog
	tabs     *tabList
	learning *learnQueue
	// whyFailed returns the cause of a failed connection, if more is known than the browser's error code.
	whyFailed func(address, netError string) error

	requests    requestTable
	received    int64           // the bytes of all response bodies so far
	headersSeen int             // how many sets of headers have been reported
	readScripts map[string]bool // the versions of large scripts that were learned from
}

// find returns the request that an event is about, if its start was seen.
func (n *network) find(p gjson.Result) *request { return n.requests.find(p.Get("requestId").Str) }

func (n *network) onRequest(t *Target, p gjson.Result) {
	sent := p.Get("request")
	address := sent.Get("url").Str + sent.Get("urlFragment").Str
	if !strings.HasPrefix(address, "http") {
		return // data: and blob: URLs never reach the network
	}
	r := n.requests.get(p.Get("requestId").Str, t)
	r.origin = cmp.Or(page.OriginOf(p.Get("documentURL").Str), t.origin, page.OriginOf(address))
	r.isPage = t.tab != nil && p.Get("type").Str == "Document" && p.Get("frameId").Str == t.tab.main.ID
	if r.isPage && t.tab.isNewPopupLocked() {
		t.onStartedLoading(p)
	}
	if redirect := p.Get("redirectResponse"); redirect.Exists() && len(r.hops) > 0 {
		n.setResponse(r, redirect, p.Get("redirectHasExtraInfo").Bool())
		r.last().Ended, r.last().RedirectURL = p.Get("timestamp").Float(), address
	}
	x := n.beginHop(t, r, p.Get("type").Str, sent.Get("method").Str, address)
	x.WallTime, x.Started, x.Headers = p.Get("wallTime").Float(), p.Get("timestamp").Float(), detached(sent.Get("headers"))
	if x.isData() {
		r.startStreaming(t)
	}
	n.learnHeaders(r.origin, x.Headers)
	if sent.Get("hasPostData").Bool() {
		n.readPost(t, r, sent)
	}
}

// beginHop starts a request, or its next leg after a redirect.
func (n *network) beginHop(t *Target, r *request, kind, method, address string) *Exchange {
	if len(n.requests.open) >= maxOpenRequests && !n.requests.open[r] {
		n.closeOrphans()
		for _, origin := range n.requests.shed() {
			n.learning.lose(origin)
		}
	}
	x := &Exchange{Serial: n.order.next(), Origin: r.origin, Type: strings.Clone(kind), Method: strings.Clone(method), URL: strings.Clone(address), request: r}
	n.learning.from(r.origin).URL(address)
	r.hops, r.bytesBefore = append(r.hops, x), n.received
	n.requests.byID[r.id], n.requests.open[r] = r, true
	r.event = &Event{Kind: KindRequest, Type: strings.ToLower(x.Type), Method: x.Method, URL: x.URL, origin: r.origin}
	n.events.record(r.event, t)
	if x.capture = n.tabs.captureFor(t); x.capture != nil {
		x.capture.add(x)
	}
	return x
}

// detached copies a part of an event, so that keeping it does not keep the rest in memory.
func detached(part gjson.Result) gjson.Result { return gjson.Parse(strings.Clone(part.Raw)) }

func (n *network) onRequestExtra(t *Target, p gjson.Result) {
	r, headers := n.requests.get(p.Get("requestId").Str, t), p.Get("headers")
	n.learnHeaders(r.origin, headers)
	if length := Header(headers, "content-length"); length != "" {
		r.postLength, _ = strconv.Atoi(length) // the browser wrote it
		n.checkPost(r)
	}
	if n.tabs.anyCapture() {
		r.sentExtras = append(r.sentExtras, detached(headers))
	}
}

func (n *network) onResponseExtra(t *Target, p gjson.Result) {
	r := n.requests.get(p.Get("requestId").Str, t)
	n.learnHeaders(r.origin, p.Get("headers"))
	if n.tabs.anyCapture() {
		r.gotExtras = append(r.gotExtras, p)
	}
}

func (n *network) onResponse(t *Target, p gjson.Result) {
	r := n.find(p)
	if r == nil {
		n.learnHeaders(t.origin, p.Get("response.headers"))
		return
	}
	r.source = t
	n.setResponse(r, p.Get("response"), p.Get("hasExtraInfo").Bool())
}

func (n *network) setResponse(r *request, response gjson.Result, hasExtras bool) {
	x := r.last()
	x.Response, x.hasExtras = response, hasExtras
	x.grow(len(response.Raw))
	r.event.Status = int(response.Get("status").Int())
	n.learnHeaders(r.origin, response.Get("headers"))
	if r.isPage {
		r.target.tab.nav.status = r.event.Status
	}
}

func (n *network) onFinished(t *Target, p gjson.Result) {
	if r := n.find(p); r != nil {
		n.finish(r, p)
		r.last().Transferred = int(p.Get("encodedDataLength").Int())
		if r.last().Response.Exists() {
			n.readBody(t, r)
		}
	}
}

func (n *network) onFailed(t *Target, p gjson.Result) {
	if r := n.find(p); r != nil {
		n.finish(r, p)
		n.fail(r, p.Get("errorText").Str)
		if x := r.last(); x.Size > 0 || x.isData() && x.Response.Exists() { // the page may have used what came
			n.readBody(t, r)
		}
	}
}

func (n *network) finish(r *request, p gjson.Result) {
	r.last().Ended = p.Get("timestamp").Float()
	n.requests.close(r)
	if tab := r.target.tab; tab != nil && r.changesPage() {
		tab.nav.finished++
	}
}

func (n *network) fail(r *request, netError string) {
	x := r.last()
	x.Failure = netError
	cause := n.whyFailed(x.URL, netError)
	if cause != nil {
		x.Failure = reasonOf(cause)
	}
	r.event.Failed = x.Failure
	failure := navigationFailed(x.Failure)
	if isBlocked(cause) {
		n.events.record(&Event{Kind: KindBlocked, URL: x.URL, Text: x.Failure, origin: r.origin}, r.target)
		failure = blocked(cause)
	}
	if r.isPage && isFailure(netError) {
		nav := &r.target.tab.nav
		nav.failure, nav.status = failure, 0
		if !isBlocked(cause) && !nav.byAgent {
			n.events.record(&Event{Kind: KindError, URL: x.URL, Text: "the page could not be loaded: " + x.Failure, unreported: true}, r.target)
		}
	}
}

func (n *network) learnHeaders(origin string, headers gjson.Result) {
	n.headersSeen++
	learner := n.learning.from(origin)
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
