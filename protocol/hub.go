package protocol

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

const (
	idleMinutes    = 5   // before a session over HTTP closes, by default
	maxMinutes     = 240 // that a session over HTTP lives
	maxQueuedCalls = 1024
	maxWaiting     = 64 // callers who wait for room for a session
	maxTombstones  = 1024
)

// hub holds the sessions of every caller.
type hub struct {
	server *Server
	minute time.Duration
	queue  time.Duration // how long a caller waits for room
	room   chan struct{} // one token for each session that has a browser context
	work   sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	open    []*session
	ended   []tombstone
	waiting int
}

type session struct {
	id, owner string
	engine    *redact.Engine
	wishes    wishes
	life      context.Context
	cancel    context.CancelFunc
	idle      time.Duration // 0 is for ever
	expires   time.Time     // zero is never
	started   bool          // Config.StartURL has had its turn

	// Guarded by the hub's lock. browser is set once, during the session's first turn.
	browser *browser.Session
	tail    chan struct{} // closed when the last turn in the queue has ended
	queued  int
	used    time.Time
	timer   *time.Timer
	why     string // it is closed, for this reason
}

func newHub(s *Server) *hub {
	return &hub{server: s, minute: time.Minute, queue: browser.QueueTime, room: make(chan struct{}, s.config.MaxSessions)}
}

// admit finds or makes the call's session, and takes the next place in its queue.
// It never waits, so calls that are admitted in order run in order.
func (h *hub) admit(c *call) (*turn, error) {
	var args sessionArgs
	if c.tool.Name == sessionTool {
		_ = json.Unmarshal(c.arguments, &args) // the handler reports what does not fit
	}
	var wanted wishes
	if c.tool.Name != sessionTool || args.Action == "open" {
		var err error
		if wanted, err = h.server.wishes(c.caller, args); err != nil {
			return nil, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fault.New(fault.Unavailable, "The server is shutting down.")
	}
	own := h.of(c.caller.owner())
	var s *session
	var err error
	switch {
	case args.Action == "open":
		s = h.create(c.caller, wanted)
	case c.aim.SessionID != "":
		s, err = h.find(c.caller.owner(), c.aim.SessionID)
	case args.Action == "list" || args.Action == "status":
	case len(own) == 1:
		s = own[0]
	case len(own) > 1:
		err = invalid("You have %d sessions, so say which with session_id. browser_session list shows them.", len(own))
	case args.Action == "close":
		err = fault.New(fault.NoSuchSession, "You have no session to close.")
	default:
		if err = h.expiry(c); err == nil {
			s = h.create(c.caller, wanted)
		}
	}
	if err != nil {
		return nil, err
	}
	c.session = s
	if args.Action == "list" || args.Action == "status" { // these only look, and do not keep a session alive
		h.work.Add(1)
		return &turn{hub: h, life: h.server.life}, nil
	}
	if s.queued >= maxQueuedCalls {
		return nil, fault.New(fault.Limit, "Too many calls are waiting on this session. Wait for their answers.")
	}
	t := h.enqueue(s)
	if t.closes = args.Action == "close"; t.closes {
		h.forget(s, "was closed")
	}
	return t, nil
}

// identify finds the session of a call that is refused before it is admitted, for its result and its audit line.
func (h *hub) identify(c *call) {
	id := gjson.GetBytes(c.arguments, "session_id").Str
	h.mu.Lock()
	defer h.mu.Unlock()
	own := h.of(c.caller.owner())
	for _, s := range own {
		if s.id == id || (id == "" && len(own) == 1) {
			c.session = s
		}
	}
}

func (h *hub) of(owner string) []*session {
	return slices.DeleteFunc(slices.Clone(h.open), func(s *session) bool { return s.owner != owner })
}

func (h *hub) find(owner, id string) (*session, error) {
	for _, s := range h.of(owner) {
		if s.id == id {
			return s, nil
		}
	}
	for i := range h.ended {
		if t := &h.ended[i]; t.id == id && t.owner == owner {
			t.told = true
			return nil, sessionEnded(t.why)
		}
	}
	return nil, fault.New(fault.NoSuchSession, "You have no session with that id. Open one with browser_session, or leave session_id out.")
}

func (h *hub) create(who caller, w wishes) *session {
	s := &session{
		id: "s_" + strings.ToLower(rand.Text()[:12]), owner: who.owner(), engine: h.server.engine.Child(), wishes: w,
		idle: time.Duration(w.idleMinutes) * h.minute, used: time.Now(), tail: make(chan struct{}),
	}
	close(s.tail)
	if who.remote {
		s.expires = time.Now().Add(maxMinutes * h.minute)
	}
	s.life, s.cancel = context.WithCancel(h.server.life)
	h.open = append(h.open, s)
	return s
}

func (h *hub) close() {
	h.mu.Lock()
	h.closed = true
	for _, s := range slices.Clone(h.open) {
		h.retire(s, "was closed with the server")
	}
	h.mu.Unlock()
	h.work.Wait()
}

// takeRoom waits in a bounded queue for the right to a session.
func (h *hub) takeRoom(ctx context.Context) error {
	select {
	case h.room <- struct{}{}:
		return nil
	default:
	}
	full := fault.New(fault.Limit, "The server has its %d sessions open. Close one, or try again later.", cap(h.room))
	h.mu.Lock()
	h.waiting++
	crowded := h.waiting > maxWaiting
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.waiting--
	}()
	if crowded {
		return full
	}
	select {
	case h.room <- struct{}{}:
		return nil
	case <-time.After(h.queue):
		return full
	case <-ctx.Done():
		return ctx.Err()
	}
}
