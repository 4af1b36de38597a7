package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
)

// maxCaptureBytes bounds a capture. The oldest entries go first.
const maxCaptureBytes = 64 << 20

// Body is a raw body, or why there is none.
type Body struct{ Text, Missing string }

// Exchange is one raw request and its response. Times are the browser's, in seconds.
type Exchange struct {
	Serial                   int64
	Origin                   string
	Type, Method, URL        string
	WallTime, Started, Ended float64
	Headers                  gjson.Result
	Post, Body               Body
	Response                 gjson.Result // CDP's Network.Response
	WireResponse             gjson.Result // CDP's responseReceivedExtraInfo
	RedirectURL, Failure     string
	Incomplete               string // why its end will not be seen, if Ended is 0
	Size, Transferred        int
	Messages                 []Message
	DroppedMessages          int

	request   *request
	capture   *Capture
	dropped   bool
	hasExtras bool
	held      int // bytes
}

func (x *Exchange) wantsBody() bool { return x.capture != nil && x.capture.bodies }

// keep stores a body, if the exchange is being captured.
func (x *Exchange) keep(body *Body, text string) {
	switch {
	case x.capture == nil:
	case len(text) > MaxBody:
		*body = Body{Missing: tooLarge}
	default:
		more := len(text) - len(body.Text)
		*body = Body{Text: text}
		x.grow(more)
	}
}

// grow counts bytes against the capture's bound.
func (x *Exchange) grow(bytes int) {
	if c := x.capture; c != nil {
		x.held += bytes
		c.bytes += bytes
		c.trim()
	}
}

// Capture is the recording of a tab and its popups.
type Capture struct {
	bodies     bool
	maxEntries int
	entries    []*Exchange
	bytes      int
	dropped    int
}

func (c *Capture) add(x *Exchange) {
	c.entries = append(c.entries, x)
	x.grow(len(x.URL) + 2048) // about what headers take
}

func (c *Capture) trim() {
	for len(c.entries) > c.maxEntries || c.bytes > maxCaptureBytes {
		x := c.entries[0]
		c.entries[0], c.entries = nil, c.entries[1:]
		c.bytes -= x.held
		c.dropped++
		x.capture, x.dropped, x.held, x.Post, x.Body, x.Messages = nil, true, 0, Body{}, Body{}, nil
	}
}

// StartCapture records the tab from now on. A running capture keeps its entries and takes the new settings.
func (t *Tab) StartCapture(bodies bool, maxEntries int) {
	t.session.update(func() {
		if t.capture == nil {
			t.capture = &Capture{}
		}
		t.capture.bodies, t.capture.maxEntries = bodies, maxEntries
		t.capture.trim()
	})
}

// StopCapture discards the recording, and reports whether there was one.
func (t *Tab) StopCapture() (stopped bool) {
	t.session.update(func() {
		c := t.capture
		stopped = c != nil
		if !stopped {
			return
		}
		for _, x := range c.entries {
			x.capture, x.held, x.Post, x.Body, x.Messages = nil, 0, Body{}, Body{}, nil
		}
		for _, tab := range t.session.tabs.open {
			if tab.capture == c {
				tab.capture = nil
			}
		}
	})
	return stopped
}

// Recording is a raw copy of a capture.
type Recording struct {
	Exchanges []Exchange
	Bodies    bool
	Dropped   int
}

// Recording returns what has been captured, once all of it has been learned from.
func (t *Tab) Recording(ctx context.Context) (Recording, error) {
	s := t.session
	s.update(func() { s.network.readUnreadBodies(t.capture) })
	if err := s.CatchUp(ctx, ""); err != nil {
		return Recording{}, err
	}
	s.mu.Lock()
	c := t.capture
	if c == nil {
		s.mu.Unlock()
		return Recording{}, fault.New(fault.NoCapture, "No capture is running on this tab. Call browser_network_start_capture first.")
	}
	recording := Recording{Bodies: c.bodies, Dropped: c.dropped}
	for _, x := range c.entries {
		recording.Exchanges = append(recording.Exchanges, x.copy())
	}
	s.mu.Unlock()
	return recording, nil
}

// copy returns the exchange as it stands, with the on-the-wire headers of its hop.
func (x *Exchange) copy() Exchange {
	out, r := *x, x.request
	out.Messages = slices.Clone(x.Messages)
	if x == r.last() && x.wantsBody() && out.Body == (Body{}) {
		out.Body.Text = string(r.body.data)
		if len(r.body.data) < x.Size && x.Type != "EventSource" {
			out.Body = Body{Missing: cmp.Or(x.Incomplete, "it had not all come")}
		}
	}
	nth := 0 // hops served from a cache have no headers on the wire
	for _, hop := range r.hops[:slices.Index(r.hops, x)] {
		if hop.hasExtras {
			nth++
		}
	}
	if nth < len(r.sentExtras) && (x.hasExtras || !x.Response.Exists()) {
		out.Headers = r.sentExtras[nth]
	}
	if nth < len(r.gotExtras) && (x.hasExtras || !x.Response.Exists()) {
		out.WireResponse = r.gotExtras[nth]
	}
	return out
}

// readUnreadBodies asks for the bodies that the page never read, and which therefore never finish.
func (n *network) readUnreadBodies(c *Capture) {
	for r := range n.requests.open {
		x := r.last()
		if x.capture != c || !x.wantsBody() || x.Type != "Fetch" || r.source == nil || x.Body.Text != "" {
			continue
		}
		reply := r.source.Send(proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(r.id)})
		origin, mime := r.origin, x.mimeType()
		n.learning.start(learnTask{origin: origin}, func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond) // it can hang, and then neither the page nor the capture has the body
			defer cancel()
			if body, err := reply.Wait(ctx); err == nil {
				text := bodyOf(body)
				n.learning.from(origin).ResponseBody(mime, text)
				n.lock.update(func() { x.keep(&x.Body, text) })
			}
		})
	}
}
