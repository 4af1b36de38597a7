package browser

import (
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
	Size, Transferred        int
	Messages                 []Message
	DroppedMessages          int

	request   *request
	capture   *Capture
	dropped   bool
	hasExtras bool
	held      int // bytes
}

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

// capture returns the capture that records this target. A worker that belongs
// to no tab is recorded with a tab of its origin.
func (t *Target) capture() *Capture {
	if t.tab != nil {
		return t.tab.capture
	}
	for _, tab := range t.session.tabs {
		if tab.capture != nil && tab.main.origin == t.origin {
			return tab.capture
		}
	}
	return nil
}

func (s *Session) capturing() bool {
	return slices.ContainsFunc(s.tabs, func(t *Tab) bool { return t.capture != nil })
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
		if stopped = c != nil; !stopped {
			return
		}
		for _, x := range c.entries {
			x.capture, x.held, x.Post, x.Body, x.Messages = nil, 0, Body{}, Body{}, nil
		}
		for _, tab := range t.session.tabs {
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
	s.update(t.readUnreadBodies)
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

func (x *Exchange) copy() Exchange {
	out, r := *x, x.request
	out.Messages = slices.Clone(x.Messages)
	if x == r.last() && x.wantsBody() && out.Body == (Body{}) {
		out.Body.Text = string(r.stream.data)
		if len(r.stream.data) < x.Size && x.Type != "EventSource" {
			out.Body = Body{Missing: "it had not all come"}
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
func (t *Tab) readUnreadBodies() {
	s := t.session
	for r := range s.requests.open {
		x := r.last()
		if x.capture != t.capture || !x.wantsBody() || x.Type != "Fetch" || r.source == nil || x.Body.Text != "" {
			continue
		}
		reply := r.source.Send(proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(r.id)})
		origin, mime := r.origin, x.Response.Get("mimeType").Str
		s.study(func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond) // the request can hang
			defer cancel()
			if body, err := reply.Wait(ctx); err == nil {
				text := decode(body.Get("body").Str, body.Get("base64Encoded").Bool())
				s.engine.Learner(origin).ResponseBody(mime, text)
				s.update(func() { x.keep(&x.Body, text) })
			}
		})
	}
}
