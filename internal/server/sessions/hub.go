// Package sessions keeps every caller's browser sessions, and runs the calls of
// each session one at a time, in the order in which they were admitted.
package sessions

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/knowledge"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/seal"
)

const (
	defaultIdle    = 5 * time.Minute // before a session over HTTP closes
	maxAge         = 4 * time.Hour   // of a session over HTTP
	maxQueuedCalls = 1024
	maxTombstones  = 1024
)

// Limits are the operator's bounds on sessions.
type Limits struct {
	MaxSessions int
	// MaxSessionsPerKey is one key's share of them. 0 selects the default in [room].
	MaxSessionsPerKey int
	// NoProfiles refuses every request for saved sign-ins, and for a paired browser's.
	NoProfiles bool
}

// Hub holds the sessions of every caller.
type Hub struct {
	host    *edge.Host
	limits  Limits
	onPanic func(error)
	room    *room
	turns   sync.WaitGroup // those that have not ended

	mu     sync.Mutex
	closed bool
	open   []*Session
	ended  []tombstone
}

// NewHub returns a hub with no sessions. onPanic is told of a panic in its background work. Close it.
func NewHub(host *edge.Host, limits Limits, onPanic func(error)) *Hub {
	return &Hub{host: host, limits: limits, onPanic: onPanic, room: newRoom(limits)}
}

// Session is one caller's browser session. It gets its browser in its first turn.
type Session struct {
	id, owner string
	engine    *redact.Engine
	settings  edge.Settings
	life      context.Context // ends when the session is closed from outside its calls
	cancel    context.CancelFunc
	idle      time.Duration // 0 is for ever
	expires   time.Time     // zero is never

	// UsedBrowser is for the call whose turn it is. It says that an earlier call needed the browser.
	UsedBrowser bool
	// Knowledge is for that call too, and is made by the first that needs it.
	Knowledge *knowledge.Session

	// The hub's lock guards the rest.
	browser     *edge.Session // set once, during the first turn
	tail        chan struct{} // closed when the last turn in the queue has ended
	queued      int
	lastUsed    time.Time
	timer       *time.Timer
	closeReason string // "" while it is open
}

// ID names the session.
func (s *Session) ID() string { return s.id }

// Engine is the session's firewall.
func (s *Session) Engine() *redact.Engine { return s.engine }

// Life ends when the session closes.
func (s *Session) Life() context.Context { return s.life }

// End closes a session from outside its calls.
func (h *Hub) End(s *Session, reason string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.closeReason == "" {
		h.retireLocked(s, reason)
		last := &h.ended[len(h.ended)-1]
		last.unreported, last.deliberate = true, true
	}
}

// Touch keeps a session from going idle.
func (h *Hub) Touch(s *Session) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s.lastUsed = time.Now()
}

// Admit finds or makes the session of a call, and takes the next place in its
// queue. It never waits, so calls that are admitted in order run in order. End the turn.
func (h *Hub) Admit(who Caller, r Request) (*Turn, error) {
	settings, err := h.settings(who, r)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, fault.New(fault.Unavailable, "The server is shutting down.")
	}
	s, err := h.chooseLocked(who, r, settings)
	switch {
	case err != nil:
		return nil, err
	case r.Intent == Inspect:
		h.turns.Add(1)
		return &Turn{hub: h, caller: who, session: s}, nil
	case s.queued >= maxQueuedCalls:
		return nil, fault.New(fault.Limit, "Too many calls are waiting on this session. Wait for their answers.")
	}
	turn := h.enqueueLocked(s)
	turn.caller = who
	if r.Intent == Close {
		turn.closes = true
		h.removeLocked(s, "was closed")
	}
	return turn, nil
}

// chooseLocked returns the session that a request is for. For Inspect that may be none.
func (h *Hub) chooseLocked(who Caller, r Request, settings edge.Settings) (*Session, error) {
	own := h.ownedLocked(who.Owner())
	switch {
	case r.Intent == Open:
	case r.SessionID != "":
		return h.findLocked(who.Owner(), r.SessionID)
	case r.Intent == Inspect:
		return nil, nil
	case len(own) == 1:
		return own[0], nil
	case len(own) > 1:
		return nil, fault.New(fault.InvalidArguments, "You have %d sessions, so say which with session_id. browser_session list shows them.", len(own))
	case r.Intent == Close:
		return nil, fault.New(fault.NoSuchSession, "You have no session to close.")
	default:
		if err := h.takeExpiryLocked(who.Owner(), r.NeedsPage); err != nil {
			return nil, err
		}
	}
	return h.createLocked(who, settings, time.Duration(r.Options.IdleMinutes)*time.Minute), nil
}

// Find returns the session that a refused call was meant for, or nil. id may be "".
func (h *Hub) Find(who Caller, id string) *Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	own := h.ownedLocked(who.Owner())
	for _, s := range own {
		if s.id == id || (id == "" && len(own) == 1) {
			return s
		}
	}
	return nil
}

func (h *Hub) ownedLocked(owner string) []*Session {
	return slices.DeleteFunc(slices.Clone(h.open), func(s *Session) bool { return s.owner != owner })
}

func (h *Hub) findLocked(owner, id string) (*Session, error) {
	for _, s := range h.ownedLocked(owner) {
		if s.id == id {
			return s, nil
		}
	}
	for i := range h.ended {
		if t := &h.ended[i]; t.id == id && t.owner == owner {
			t.unreported = false
			return nil, sessionEnded(t.reason)
		}
	}
	return nil, fault.New(fault.NoSuchSession, "You have no session with that id. Open one with browser_session, or leave session_id out.")
}

func (h *Hub) createLocked(who Caller, settings edge.Settings, idle time.Duration) *Session {
	s := &Session{
		id: "s_" + strings.ToLower(rand.Text()[:12]), owner: who.Owner(), engine: h.host.NewEngine(!who.Remote),
		settings: settings, idle: idle, lastUsed: time.Now(), tail: make(chan struct{}),
	}
	close(s.tail)
	if s.settings.Name = s.id; who.Key != nil {
		s.settings.Name = who.Key.Name + ":" + s.id
	}
	if who.Remote {
		s.expires = time.Now().Add(maxAge)
		if idle == 0 {
			s.idle = defaultIdle
		}
	}
	s.life, s.cancel = context.WithCancel(context.Background())
	h.open = append(h.open, s)
	return s
}

// Close cancels every call, and returns once every session has closed.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for _, s := range slices.Clone(h.open) {
		h.retireLocked(s, "was closed with the server")
	}
	h.mu.Unlock()
	h.turns.Wait()
}

// Stamp adds a session's id and its time left to a result.
func (h *Hub) Stamp(result seal.Result, s *Session) seal.Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	return result.WithSession(seal.Exempt(s.id), s.secondsLeftLocked())
}
