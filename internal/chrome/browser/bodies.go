package browser

import (
	"context"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/redact"
)

// MaxBody is the largest body that a capture keeps. Larger ones are still learned from.
const MaxBody = 8 << 20

// The size of the browser's buffer for bodies, and of one body in it. It may hold text as UTF-16.
const bufferTotal, bufferEach = 8 * MaxBody, 2*MaxBody + 1<<20

// maxReadScripts bounds network.readScripts. A script that is not in it is only read again.
const maxReadScripts = 2048

// Why a body is missing from a capture.
const (
	tooLarge    = "too large to inspect"
	isBinary    = "binary"
	unavailable = "the browser did not keep it"
)

// readPost learns from a request's body, and keeps it for a capture.
func (n *network) readPost(t *Target, r *request, sent gjson.Result) {
	x, origin := r.last(), r.origin
	contentType := Header(x.Headers, "content-type")
	var inline strings.Builder
	parts := sent.Get("postDataEntries").Array()
	whole := len(parts) > 0
	for _, part := range parts {
		whole = whole && part.Get("bytes").Exists() // a file or a blob has none
		inline.WriteString(decode(part.Get("bytes").Str, true))
	}
	n.learning.scan(origin, inline.Len(), func(l redact.Learner) { l.RequestBody(contentType, inline.String()) })
	x.keep(&x.Post, inline.String())
	if whole {
		return
	}
	reply := t.Send(proto.NetworkGetRequestPostData{RequestID: proto.NetworkRequestID(r.id)})
	n.learning.start(t.newTask(origin), func(ctx context.Context) {
		post, err := reply.Wait(ctx)
		text := decode(post.Get("postData").Str, post.Get("base64Encoded").Bool())
		n.learning.from(origin).RequestBody(contentType, text)
		n.lock.update(func() {
			if err == nil {
				x.keep(&x.Post, text)
				return
			}
			if x.Post.Text == "" {
				x.Post.Missing = unavailable
			}
			r.postMissing = isText(contentType)
			n.checkPost(r)
		})
	})
}

// checkPost withholds the origin of a text that was sent, and was too large for
// the browser to keep. The length and the refusal can arrive in either order.
func (n *network) checkPost(r *request) {
	if r.postMissing && r.postLength > MaxBody {
		n.learning.lose(r.origin)
	}
}

// startStreaming asks the browser to include the body's pieces in its data events.
// The reply holds the pieces that came before.
func (r *request) startStreaming(t *Target) {
	if !r.streaming {
		r.streaming = true
		r.head = t.Send(proto.NetworkStreamResourceContent{RequestID: proto.NetworkRequestID(r.id)})
	}
}

// collectHead adds the start of the body to the buffer, if it has arrived.
func (r *request) collectHead() {
	if r.head != nil && r.head.Arrived() {
		r.body.prepend(awaitHead(context.Background(), r.head))
		r.head = nil
	}
}

// awaitHead returns "" if the browser refused, as it does once the response has finished.
func awaitHead(ctx context.Context, head *cdp.Reply) string {
	reply, _ := head.Wait(ctx)
	return decode(reply.Get("bufferedData").Str, true)
}

func (n *network) onData(t *Target, p gjson.Result) {
	length := p.Get("dataLength").Int()
	n.received += length
	r := n.find(p)
	if r == nil {
		return
	}
	x := r.last()
	x.Size += int(length)
	if x.Size > MaxBody/2 && !r.streaming && x.mayHoldSecrets() {
		r.startStreaming(t) // it may outgrow the browser's buffer
	}
	if piece := p.Get("data").Str; piece != "" && n.requests.open[r] {
		r.collectHead()
		r.body.append(decode(piece, true))
		if r.body.isFull() {
			n.scanBuffer(r)
		}
	}
}

// scanBuffer learns from the part of a streamed body that has not been scanned.
func (n *network) scanBuffer(r *request) {
	if text, response := r.body.takeUnscanned(), r.last().Response; text != "" {
		n.learning.scan(r.origin, len(text), func(l redact.Learner) { l.ResponseBody(response.Get("mimeType").Str, toUTF8(text, response)) })
	}
}

// scanOpenResponses learns from what has arrived of the responses that are not complete.
func (n *network) scanOpenResponses() {
	n.closeOrphans()
	for r := range n.requests.open {
		if !r.streaming || r.last().Size == 0 {
			continue
		}
		r.collectHead()
		n.scanBuffer(r)
		if head := r.head; head != nil && !r.headAwaited {
			r.headAwaited = true
			n.learning.start(r.target.newTask(r.origin), func(ctx context.Context) {
				_, _ = head.Wait(ctx)
				n.lock.update(func() {
					r.collectHead()
					n.scanBuffer(r)
				})
			})
		}
	}
}

// closeOrphans ends the requests whose page, frame or worker is gone. The
// browser may never report their end, though their data was passed on.
func (n *network) closeOrphans() {
	for r := range n.requests.open {
		if r.isOrphan() {
			n.requests.close(r)
			r.last().Incomplete = "its page or frame went away first"
			if r.streaming {
				n.readBody(r.target, r)
			}
			r.orphaned = true
		}
	}
}

// readBody learns from a response that has ended, and keeps it for a capture.
func (n *network) readBody(t *Target, r *request) {
	x, origin := r.last(), r.origin
	version, readBefore := x.scriptVersion(), r.orphaned
	mustLearn := x.mayHoldSecrets() && !n.readScripts[version]
	switch {
	case x.Type == "EventSource" || x.Type == "Preflight" || (!mustLearn && !x.wantsBody()):
		return
	case x.Size > MaxBody:
		x.Body = Body{Missing: tooLarge}
		if !mustLearn {
			return
		}
	case x.isMedia():
		x.Body = Body{Missing: isBinary}
		return
	}

	r.collectHead()
	streamed, head, size, response := r.body, r.head, x.Size, x.Response
	r.body, r.head = bodyBuffer{}, nil
	var copies []*cdp.Reply
	// A large video or archive is not worth its transfer: nothing is learned from binary data.
	if size == 0 || streamed.received != size && (size <= MaxBody || !isBinaryType(x.mimeType())) {
		get := proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(r.id)}
		copies = append(copies, t.Send(get))
		if t.tab != nil && t.tab.main != t { // the tab's copy outlives a frame or a worker
			copies = append(copies, t.tab.main.Send(get))
		}
	}
	n.learning.start(t.newTask(origin), func(ctx context.Context) {
		text := firstBody(ctx, copies)
		complete := text != ""
		if !complete {
			if head != nil {
				streamed.prepend(awaitHead(ctx, head))
			}
			text, complete = string(streamed.data), streamed.received >= size
		}
		text = toUTF8(text, response)
		n.learning.from(origin).ResponseBody(response.Get("mimeType").Str, text)
		n.lock.update(func() {
			switch {
			case !complete && mustLearn && !readBefore && n.mayBeEvicted(r):
				n.learning.lose(origin)
			case complete && version != "" && len(n.readScripts) < maxReadScripts:
				n.readScripts[version] = true
			}
			if x.wantsBody() && size <= MaxBody && (complete || x.Body.Text == "") {
				x.keep(&x.Body, text)
				if text == "" && size > 0 {
					x.Body.Missing = unavailable
				}
			}
		})
	})
}

// mayBeEvicted reports whether a text that the page received is missing because
// the browser's buffer was too small. Any other missing body was cancelled, or
// went with its page, which happens on ordinary sites all the time.
func (n *network) mayBeEvicted(r *request) bool {
	x := r.last()
	reachedPage := x.isData() || x.Failure == "" && x.Type != "Other" // which is a prefetch or an icon
	return reachedPage && isText(x.mimeType()) && (x.Size > MaxBody || n.received-r.bytesBefore > bufferTotal/3)
}

// firstBody returns the first body that arrives among the replies to at most two
// requests for it, or "". A worker that is busy does not answer, though its tab does.
func firstBody(ctx context.Context, replies []*cdp.Reply) string {
	if len(replies) == 2 {
		select {
		case <-replies[0].Done():
		case <-replies[1].Done():
			replies = []*cdp.Reply{replies[1], replies[0]}
		case <-ctx.Done():
		}
	}
	for _, reply := range replies {
		result, _ := reply.Wait(ctx) // a refusal has no body
		if body := bodyOf(result); body != "" {
			return body
		}
	}
	return ""
}
