package browser

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/fault"
)

// connection is one browser, launched or attached. It routes events to sessions.
type connection struct {
	conn      *cdp.Conn
	root      *cdp.Session
	process   *launch.Process // nil for an attached browser
	grace     time.Duration   // how long it may take to save a profile on exit
	provider  string
	userAgent string
	users     int // how many sessions the pool has placed on it; guarded by launcher.mu
	ended     chan struct{}

	mu        sync.Mutex
	sessions  map[string]*Session // by browser context
	targets   map[string]*Target  // by CDP session
	attaching map[string]bool     // the targets to which keepBodies is attaching a second CDP session
}

func newConnection(transport cdp.Transport, process *launch.Process, grace time.Duration, onEnd func()) *connection {
	conn := cdp.NewConn(transport)
	c := &connection{
		conn: conn, root: conn.Session(""), process: process, grace: grace, ended: make(chan struct{}),
		sessions: map[string]*Session{}, targets: map[string]*Target{}, attaching: map[string]bool{},
	}
	// The deferred calls run after a panic too, last one first.
	fault.Go(func() {
		defer close(c.ended)
		if process != nil {
			defer process.Stop(grace)
		}
		if onEnd != nil {
			defer onEnd()
		}
		defer func() {
			for _, s := range c.allSessions() {
				s.disconnected(c)
			}
		}()
		conn.Run(c.route)
	}, nil)
	return c
}

// dial attaches to a running browser. onEnd runs once, whether it fails now or ends later.
func dial(ctx context.Context, endpoint string, onEnd func()) (*connection, error) {
	transport, err := cdp.Dial(ctx, endpoint)
	if err != nil {
		if onEnd != nil {
			onEnd()
		}
		return nil, err
	}
	return greet(ctx, transport, onEnd)
}

// greet makes a connection to a browser that seawall did not launch.
func greet(ctx context.Context, transport cdp.Transport, onEnd func()) (*connection, error) {
	c := newConnection(transport, nil, 0, onEnd)
	if err := c.handshake(ctx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) handshake(ctx context.Context) error {
	version, err := c.root.Call(ctx, proto.BrowserGetVersion{})
	c.userAgent = version.Get("userAgent").Str
	return err
}

// close stops a launched browser, and leaves an attached one running.
func (c *connection) close() {
	if c.grace > 0 {
		c.root.Send(proto.BrowserClose{})
		c.process.Wait(c.grace)
	}
	c.conn.Close()
	<-c.ended
}

func (c *connection) allSessions() []*Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.sessions))
}

func (c *connection) target(cdpSession string) *Target {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.targets[cdpSession]
}

// route passes an event to the session that it is about.
func (c *connection) route(e cdp.Event) {
	switch e.Method {
	case "Target.attachedToTarget":
		c.attached(c.target(e.Session), e)
	case "Target.detachedFromTarget":
		if t := c.target(e.Params.Get("sessionId").Str); t != nil {
			t.session.handle(t, t.detachLocked)
		}
	case "Browser.downloadWillBegin", "Browser.downloadProgress":
		for _, s := range c.allSessions() {
			s.handle(nil, func() { s.onDownload(e.Method, e.Params) })
		}
	default:
		if handle, t := handlers[e.Method], c.target(e.Session); handle != nil && t != nil {
			t.session.handle(t, func() {
				if !t.gone {
					handle(t, e.Params)
				}
			})
		}
	}
}

// attached handles a new target. A panic here ends the connection, since the target would run unobserved.
func (c *connection) attached(parent *Target, e cdp.Event) {
	info := e.Params.Get("targetInfo")
	link := c.conn.Session(e.Params.Get("sessionId").Str)
	if e.Session == "" && c.takeAttaching(info.Get("targetId").Str) {
		link.Send(durableMessages{bufferTotal, bufferEach})
		return
	}
	s := c.owner(parent, info)
	adopted := false
	if s != nil {
		s.update(func() { adopted = s.adoptLocked(c, link, parent, info) })
	}
	link.Send(proto.RuntimeRunIfWaitingForDebugger{})
	if !adopted {
		c.conn.Session(e.Session).Send(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(link.ID())})
	}
}

// takeAttaching reports whether keepBodies asked for this attachment, and forgets the request.
func (c *connection) takeAttaching(target string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.attaching, target)
	return c.attaching[target]
}

// owner returns the session that a new target belongs to, or nil.
func (c *connection) owner(parent *Target, info gjson.Result) *Session {
	if parent != nil {
		return parent.session
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[info.Get("browserContextId").Str]; s != nil {
		return s
	}
	return c.sessions[""] // a browser too old to name its default context
}
