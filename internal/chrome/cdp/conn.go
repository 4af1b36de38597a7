// Package cdp is a Chrome DevTools Protocol connection for rod's request types.
//
// It stands in for rod's own client because the firewall relies on two things
// that client lacks: requests go out in the order sent, without awaiting
// replies, and every event is handled before any reply that followed it.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
)

// Transport carries whole messages.
type Transport interface {
	Send([]byte) error
	Read() (string, error)
	Close() error
}

// Joiner is a Transport that may carry several requests in one message.
type Joiner interface {
	// Join returns the messages that carry some requests.
	Join(requests [][]byte) [][]byte
}

// Event is a notification from the browser.
type Event struct {
	Session, Method string
	Params          gjson.Result
}

// Error is the browser's refusal of a request.
type Error struct{ Method, Message string }

func (e *Error) Error() string { return fmt.Sprintf("the browser refused %s: %s", e.Method, e.Message) }

// Refused reports whether err is the browser's own answer to a request.
func Refused(err error) bool {
	var refusal *Error
	return errors.As(err, &refusal)
}

// ErrClosed fails every request once the connection is lost.
var ErrClosed = fault.New(fault.BrowserGone, "The browser went away, and its tabs with it. The next call starts a new one: navigate again.")

// Conn is a connection to one browser.
type Conn struct {
	transport Transport
	wake      chan struct{}
	done      chan struct{}
	askedAt   atomic.Int64 // when the first request since the browser's last message was sent, in Unix nanoseconds; or 0

	replies int64 // how many have come; only Run uses it

	mu      sync.Mutex
	closed  bool
	lastID  int64
	outbox  [][]byte
	pending map[int64]*Reply
}

// NewConn wraps a transport. Nothing is read or written until Run.
func NewConn(t Transport) *Conn {
	return &Conn{transport: t, wake: make(chan struct{}, 1), done: make(chan struct{}), pending: map[int64]*Reply{}}
}

// Run serves the connection until it ends. handle gets each event in order,
// and must not wait for a reply. If handle panics, the connection is closed,
// so that no reply can overtake an event that was not handled.
func (c *Conn) Run(handle func(Event)) {
	var writer fault.Tasks
	writer.Go(c.write, func(error) { c.Close() })
	defer writer.Wait()
	defer c.Close()
	for {
		message, err := c.transport.Read()
		if err != nil {
			return
		}
		c.askedAt.Store(0)
		c.deliver(message, handle)
	}
}

func (c *Conn) deliver(message string, handle func(Event)) {
	var id int64
	var event Event
	var result, refusal gjson.Result
	gjson.Parse(message).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value.Int()
		case "method":
			event.Method = value.Str
		case "params":
			event.Params = value
		case "sessionId":
			event.Session = value.Str
		case "result":
			result = value
		case "error":
			refusal = value
		}
		return true
	})
	if id == 0 {
		handle(event)
		return
	}
	if reply := c.take(id); reply != nil {
		c.replies++
		reply.result, reply.place = result, c.replies
		if refusal.Exists() {
			reply.err = &Error{reply.method, refusal.Get("message").Str}
		}
		close(reply.done)
	}
}

func (c *Conn) take(id int64) *Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.pending[id]
	delete(c.pending, id)
	return reply
}

func (c *Conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if joiner, ok := c.transport.(Joiner); ok && len(batch) > 1 {
			batch = joiner.Join(batch)
		}
		for _, message := range batch {
			if c.transport.Send(message) != nil {
				c.Close()
				return
			}
		}
	}
}

// Close ends the connection and fails what is pending.
func (c *Conn) Close() {
	c.mu.Lock()
	closed := c.closed
	c.closed = true
	c.mu.Unlock()
	if closed {
		return
	}
	close(c.done)
	_ = c.transport.Close()
	c.fail(func(*Reply) bool { return true }, ErrClosed)
}

// Silence is how long the browser has said nothing although it was asked. Idle time does not count.
func (c *Conn) Silence() time.Duration {
	if at := c.askedAt.Load(); at != 0 {
		return time.Since(time.Unix(0, at))
	}
	return 0
}

// Closed reports whether the connection has ended.
func (c *Conn) Closed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

func (c *Conn) fail(match func(*Reply) bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, reply := range c.pending {
		if match(reply) {
			delete(c.pending, id)
			reply.err = err
			close(reply.done)
		}
	}
}

// Session addresses one target of a connection, or the browser itself.
type Session struct {
	conn  *Conn
	id    string
	ended error // guarded by conn.mu
}

// Session returns the session with the given id; "" is the browser.
func (c *Conn) Session(id string) *Session { return &Session{conn: c, id: id} }

// ID is the protocol's session id.
func (s *Session) ID() string { return s.id }

// End fails the session's pending and future requests with err.
func (s *Session) End(err error) {
	s.conn.mu.Lock()
	if s.ended == nil {
		s.ended = err
	}
	s.conn.mu.Unlock()
	s.conn.fail(func(r *Reply) bool { return r.session == s }, err)
}

type envelope struct {
	ID      int64         `json:"id"`
	Method  string        `json:"method"`
	Params  proto.Request `json:"params"`
	Session string        `json:"sessionId,omitempty"`
}

// Send queues a request and returns at once.
func (s *Session) Send(request proto.Request) *Reply {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	reply := &Reply{session: s, id: c.lastID, method: request.ProtoReq(), done: make(chan struct{})}
	message, err := json.Marshal(envelope{reply.id, reply.method, request, s.id})
	switch {
	case c.closed:
		err = ErrClosed
	case s.ended != nil:
		err = s.ended
	}
	if err != nil {
		reply.err = err
		close(reply.done)
		return reply
	}
	c.askedAt.CompareAndSwap(0, time.Now().UnixNano())
	c.pending[reply.id] = reply
	c.outbox = append(c.outbox, message)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return reply
}

// Call sends a request and waits for its result.
func (s *Session) Call(ctx context.Context, request proto.Request) (gjson.Result, error) {
	return s.Send(request).Wait(ctx)
}

// Do is Call for a request whose result does not matter.
func (s *Session) Do(ctx context.Context, request proto.Request) error {
	_, err := s.Call(ctx, request)
	return err
}

// Reply is the answer to a request, once it comes.
type Reply struct {
	session *Session
	id      int64
	method  string
	done    chan struct{}
	result  gjson.Result
	err     error
	place   int64 // among the connection's replies
}

// CameAfter reports whether the browser gave this answer after another. Wait must have returned for both.
func (r *Reply) CameAfter(other *Reply) bool { return r.place > other.place }

// Done is closed when the answer has come.
func (r *Reply) Done() <-chan struct{} { return r.done }

// Arrived reports whether Wait would return at once.
func (r *Reply) Arrived() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Wait returns the answer. If ctx ends first, the request is abandoned, and a later answer is discarded.
func (r *Reply) Wait(ctx context.Context) (gjson.Result, error) {
	select {
	case <-r.done:
	case <-ctx.Done():
		if r.session.conn.take(r.id) != nil {
			r.err = ctx.Err()
			close(r.done)
		}
		<-r.done
	}
	return r.result, r.err
}
