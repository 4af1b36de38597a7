package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// SessionOptions says how a session's browser presents itself, and where it comes from.
type SessionOptions struct {
	Width, Height               int // 0: 1280x720 when headless, else the window's own size
	Locale, Timezone, UserAgent string
	Upstream                    string           // a proxy to chain to
	Provider                    string           // "" takes the best
	Profile                     *profile.Profile // the session closes it
	Adopt                       bool             // use an attached browser's own tabs and sign-ins
	HTTPAuth                    HTTPAuth
	AskForHosts                 bool // a person is asked for a host that is not on the allow list
}

// Session is a browser context with its tabs and its learned secrets. Its
// methods are for one caller at a time; events arrive meanwhile.
type Session struct {
	pool    *Pool
	options SessionOptions
	engine  *redact.Engine
	policy  *netguard.Policy
	proxy   *netguard.Proxy // nil when the browser is remote

	life context.Context // ends with Close
	end  context.CancelFunc

	// Clipboard holds what the agent copied. The system's clipboard is never used.
	Clipboard Clipboard

	quarantine quarantine

	cookiesRestored bool // the browser has the profile's cookies, so its own may be saved over them

	monitor // guards all that follows

	conn      *connection
	contextID proto.BrowserBrowserContextID // "" is the default context
	order     sequence
	targets   targetSet
	tabs      tabList
	network   *network
	events    *eventLog
	downloads *downloadList
	stored    storageIndex
	learning  *learnQueue

	crashErr       error // a lost page or browser that the agent has not been told of
	lastRef        int64
	learnedCookies string // the cookies as they were when last learned from
}

// NewSession makes a session whose firewall is engine. It starts no browser.
func (p *Pool) NewSession(engine *redact.Engine, o SessionOptions) (*Session, error) {
	if p.remote() && (o.Profile != nil || o.Upstream != "") {
		return nil, fault.New(fault.InvalidArguments, "A profile or a proxy needs a browser that seawall launches itself, not an attached one.")
	}
	if o.Width == 0 && !p.options.ShowWindow && (p.options.Endpoint == "" || !o.Adopt) {
		o.Width, o.Height = 1280, 720
	}
	s := p.newSession(engine, o)
	if !p.remote() {
		var err error
		if s.proxy, err = netguard.Listen(s.policy, o.Upstream); err != nil {
			s.end()
			return nil, err
		}
	}
	return s, nil
}

func (p *Pool) newSession(engine *redact.Engine, o SessionOptions) *Session {
	s := &Session{pool: p, options: o, engine: engine, targets: targetSet{}, stored: storageIndex{}}
	if p.options.Policy != nil {
		s.policy = p.options.Policy.ForSession()
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.learning = newLearnQueue(s.life, &s.monitor, engine)
	s.events = newEventLog(&s.order, s.learning)
	s.downloads = &downloadList{lock: &s.monitor, events: s.events, learning: s.learning, dir: p.options.DownloadDir, running: map[string]*download{}}
	s.network = &network{
		lock: &s.monitor, order: &s.order, events: s.events, tabs: &s.tabs, learning: s.learning, whyFailed: s.whyFailed,
		requests: newRequestTable(), readScripts: map[string]bool{},
	}
	return s
}

// Engine is the session's firewall.
func (s *Session) Engine() *redact.Engine { return s.engine }

// Provider names the provider that the session runs on, if any.
func (s *Session) Provider() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == nil {
		return ""
	}
	return s.conn.provider
}

// inheritsState reports whether the session starts with cookies and storage
// that it did not see being set.
func (s *Session) inheritsState() bool {
	return s.options.Profile != nil || (s.options.Adopt && s.pool.options.Endpoint != "")
}

// handle runs the handler of an event from t, which may be nil, under the lock.
// After a panic the event may not have been learned from, so t's origin is
// withheld and the next read fails. The browser's other sessions carry on.
func (s *Session) handle(t *Target, handler func()) {
	s.update(func() {
		if err := fault.Catch(handler); err != nil {
			var origin string
			if t != nil {
				origin = t.origin
			}
			s.learning.fail(origin, err)
		}
	})
}

// Connect makes sure that the session has a browser, a new one if need be.
func (s *Session) Connect(ctx context.Context) error {
	_, err := s.connect(ctx)
	return err
}

func (s *Session) connect(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	if c != nil && !c.conn.Closed() {
		return c, nil
	}
	s.release()
	if s.life.Err() != nil {
		return nil, fault.New(fault.NoSuchSession, "The session is closed. Open a new one.")
	}
	c, err := s.pool.place(ctx, s)
	if err != nil {
		return nil, err
	}
	s.update(func() { s.conn, s.contextID, s.stored = c, "", storageIndex{} })
	if err := s.join(ctx, c); err != nil {
		s.release()
		return nil, err
	}
	return c, nil
}

// join gives the session its browser context on c.
func (s *Session) join(ctx context.Context, c *connection) error {
	var key string
	if s.inheritsState() {
		contexts, err := c.root.Call(ctx, proto.TargetGetBrowserContexts{})
		if err != nil {
			return err
		}
		key = contexts.Get("defaultBrowserContextId").Str
	} else {
		request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
		if s.proxy != nil {
			request.ProxyServer, request.ProxyBypassList = s.proxy.URL(), launch.ProxyBypass
		}
		created, err := c.root.Call(ctx, request)
		if err != nil {
			return err
		}
		key = created.Get("browserContextId").Str
		s.update(func() { s.contextID = proto.BrowserBrowserContextID(key) })
	}
	c.mu.Lock()
	c.sessions[key] = s
	c.mu.Unlock()
	// A browser that we did not launch may be on another machine, so its downloads stay off.
	if s.downloads.dir == "" && !s.pool.remote() {
		dir, err := s.TempDir()
		if err != nil {
			return err
		}
		s.update(func() { s.downloads.dir, s.downloads.quarantined = dir, true })
	}
	downloads := c.root.Send(s.downloads.behavior(s.contextID))
	err := c.root.Do(ctx, proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true})
	if _, refused := downloads.Wait(ctx); err != nil || refused != nil {
		return errors.Join(err, refused)
	}
	if err := s.restoreCookies(ctx, c); err != nil || !s.inheritsState() {
		return err
	}
	// The first page may replace the cookies, and navigating a tab that has yet to answer can crash it.
	return s.CatchUp(ctx, "")
}

// disconnected forgets the tabs of a browser that went away.
func (s *Session) disconnected(c *connection) {
	s.update(func() {
		if s.conn != c {
			return
		}
		for t := range s.targets {
			t.detachLocked()
		}
	})
}

// release gives up the session's place in its browser.
func (s *Session) release() {
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	if c == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	s.saveCookies(ctx, c)
	if s.contextID != "" {
		// A browser that cannot do this has hung, and is of no use to its other sessions either.
		if err := c.root.Do(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: s.contextID}); err != nil && !cdp.Refused(err) {
			c.conn.Close()
		}
	}
	c.mu.Lock()
	for key, other := range c.sessions {
		if other == s {
			delete(c.sessions, key)
		}
	}
	c.mu.Unlock()
	s.disconnected(c)
	s.update(func() { s.conn = nil })
	s.pool.release(c)
}

// Close ends the session and all that it started.
func (s *Session) Close() {
	s.end()
	s.release()
	s.learning.goroutines.Wait()
	s.quarantine.remove()
	if s.proxy != nil {
		s.proxy.Close()
	}
	if s.options.Profile != nil {
		s.options.Profile.Close()
	}
}

// Redacted passes an error through the firewall, for a caller that has no dispatcher to do so.
func (s *Session) Redacted(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	failure := fault.From(err)
	return fault.New(failure.Code, "%s", s.engine.Pass(redact.Options{}).Text(failure.Message))
}
