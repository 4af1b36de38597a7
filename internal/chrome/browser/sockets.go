package browser

import (
	"time"

	"github.com/tidwall/gjson"
)

// maxMessages bounds the frames that a capture keeps of one WebSocket.
const maxMessages = 1000

// Message is a raw WebSocket frame.
type Message struct {
	Sent   bool
	At     float64 // on the browser's monotonic clock
	Opcode int
	Body   Body
}

func (t *Target) onSocketCreated(p gjson.Result) {
	x := t.begin(t.request(p), "WebSocket", "GET", p.Get("url").Str)
	x.WallTime = float64(time.Now().UnixMicro()) / 1e6
}

func (t *Target) onSocketRequest(p gjson.Result) {
	t.session.learnHeaders(t.origin, p.Get("request.headers"))
	if r := t.known(p); r != nil {
		x := r.last()
		x.WallTime, x.Started, x.Headers = p.Get("wallTime").Float(), p.Get("timestamp").Float(), p.Get("request.headers")
	}
}

func (t *Target) onSocketResponse(p gjson.Result) {
	r := t.known(p)
	if r == nil {
		return
	}
	x := r.last()
	t.respond(r, p.Get("response"), false)
	x.Ended = p.Get("timestamp").Float()
	if sent := p.Get("response.requestHeaders"); sent.Exists() {
		x.Headers = sent
		t.session.learnHeaders(r.origin, sent)
	}
}

func (t *Target) onSocketSent(p gjson.Result)     { t.onSocketFrame(p, true) }
func (t *Target) onSocketReceived(p gjson.Result) { t.onSocketFrame(p, false) }

func (t *Target) onSocketFrame(p gjson.Result, sent bool) {
	m := Message{Sent: sent, At: p.Get("timestamp").Float(), Opcode: int(p.Get("response.opcode").Int())}
	data := decode(p.Get("response.payloadData").Str, m.Opcode != 1)
	if learner := t.session.engine.Learner(t.origin); sent {
		learner.RequestBody("", data)
	} else {
		learner.ResponseBody("", data)
	}
	r := t.known(p)
	if r == nil {
		return
	}
	x := r.last()
	if x.capture == nil && !x.dropped { // the socket is older than the capture
		if x.capture = t.capture(); x.capture != nil {
			x.Serial = t.session.tick()
			x.capture.add(x)
		}
	}
	if x.capture == nil {
		return
	}
	if len(x.Messages) == maxMessages {
		x.grow(-len(x.Messages[0].Body.Text))
		x.Messages = x.Messages[1:]
		x.DroppedMessages++
	}
	if sent || x.wantsBody() {
		x.keep(&m.Body, data)
	}
	x.Messages = append(x.Messages, m)
}

func (t *Target) onSocketError(p gjson.Result) {
	if r := t.known(p); r != nil && r.last().Failure == "" {
		t.fail(r, p.Get("errorMessage").Str)
	}
}

func (t *Target) onSocketClosed(p gjson.Result) {
	if r := t.known(p); r != nil {
		delete(t.session.requests.open, r)
	}
}
