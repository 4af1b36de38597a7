package browser

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/redact"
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

func (n *network) onSocketCreated(t *Target, p gjson.Result) {
	x := n.beginHop(t, n.requests.get(p.Get("requestId").Str, t), "WebSocket", "GET", p.Get("url").Str)
	x.WallTime = float64(time.Now().UnixMicro()) / 1e6
}

func (n *network) onSocketRequest(t *Target, p gjson.Result) {
	n.learnHeaders(t.origin, p.Get("request.headers"))
	if r := n.find(p); r != nil {
		x := r.last()
		x.WallTime, x.Started, x.Headers = p.Get("wallTime").Float(), p.Get("timestamp").Float(), p.Get("request.headers")
	}
}

func (n *network) onSocketResponse(t *Target, p gjson.Result) {
	r := n.find(p)
	if r == nil {
		return
	}
	x := r.last()
	n.setResponse(r, p.Get("response"), false)
	x.Ended = p.Get("timestamp").Float()
	if sent := p.Get("response.requestHeaders"); sent.Exists() {
		x.Headers = sent
		n.learnHeaders(r.origin, sent)
	}
}

func (n *network) onSocketSent(t *Target, p gjson.Result)     { n.onSocketFrame(t, p, true) }
func (n *network) onSocketReceived(t *Target, p gjson.Result) { n.onSocketFrame(t, p, false) }

func (n *network) onSocketFrame(t *Target, p gjson.Result, sent bool) {
	m := Message{Sent: sent, At: p.Get("timestamp").Float(), Opcode: int(p.Get("response.opcode").Int())}
	data := decode(p.Get("response.payloadData").Str, m.Opcode != 1)
	n.learning.scan(t.origin, len(data), func(l redact.Learner) {
		if sent {
			l.RequestBody("", data)
		} else {
			l.ResponseBody("", data)
		}
	})
	r := n.find(p)
	if r == nil {
		return
	}
	x := r.last()
	if x.capture == nil && !x.dropped { // the socket is older than the capture
		if x.capture = n.tabs.captureFor(t); x.capture != nil {
			x.Serial = n.order.next()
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

func (n *network) onSocketError(t *Target, p gjson.Result) {
	if r := n.find(p); r != nil && r.last().Failure == "" {
		n.fail(r, p.Get("errorMessage").Str)
	}
}

func (n *network) onSocketClosed(t *Target, p gjson.Result) {
	if r := n.find(p); r != nil {
		n.requests.close(r)
	}
}

// onServerEvent handles a message of an EventSource. A capture gets the messages as the response's body.
func (n *network) onServerEvent(t *Target, p gjson.Result) {
	data, r := p.Get("data").Str, n.find(p)
	n.learning.scan(t.origin, len(data), func(l redact.Learner) { l.ResponseBody("", data) })
	if r == nil || !r.last().wantsBody() || r.last().Body.Missing != "" {
		return
	}
	x := r.last()
	event := "event: " + p.Get("eventName").Str + "\ndata: " + strings.ReplaceAll(data, "\n", "\ndata: ") + "\n\n"
	r.body.append(event)
	if r.body.isFull() {
		x.Body.Missing, r.body = tooLarge, bodyBuffer{}
		return
	}
	x.grow(len(event))
}
