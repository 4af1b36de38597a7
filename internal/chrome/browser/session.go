package browser

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// SessionOptions says how a session's browser presents itself, and where it comes from.
type SessionOptions struct {
	Width, Height               int // 0: 1280x720 when headless, else the window's own size
	Locale, Timezone, UserAgent string
	Route                       netguard.Route   // the proxies to chain to
	Provider                    string           // "" takes the best
	Browser                     string           // a paired browser to use, in place of the pool's own
	Name                        string           // what the extension's popup calls the session; no two are alike
	Profile                     *profile.Profile // the session closes it
	Adopt                       bool             // use an attached browser's own tabs and sign-ins
	HTTPAuth                    HTTPAuth
	AskForHosts                 bool // a person is asked for a host that is not on the allow list
}

// Session is a browser context with its tabs and its learned secrets. Its
// methods are for one caller at a time; events arrive meanwhile.
type Session struct {
	pool    *Pool
	source  source
	can     capabilities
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
	kept      keptPage

	crashErr       error // a lost page or browser that the agent has not been told of
	lastRef        int64
	learnedCookies string // the cookies as they were when last learned from
}

// NewSession makes a session whose firewall is engine. It starts no browser.
func (p *Pool) NewSession(engine *redact.Engine, o SessionOptions) (*Session, error) {
	s := p.newSession(engine, o)
	if !s.can.proxy && (o.Profile != nil || !o.Route.IsDirect()) {
		s.end()
		return nil, fault.New(fault.InvalidArguments, "A profile or a proxy needs a browser that seawall launches itself, not an attached one.")
	}
	if o.Width == 0 && !p.options.ShowWindow && !s.IsPersons() {
		s.options.Width, s.options.Height = 1280, 720
	}
	if s.can.proxy {
		var err error
		if s.proxy, err = netguard.Listen(s.policy, o.Route); err != nil {
			s.end()
			return nil, err
		}
	}
	return s, nil
}

func (p *Pool) newSession(engine *redact.Engine, o SessionOptions) *Session {
	s := &Session{pool: p, options: o, engine: engine, targets: targetSet{}, stored: storageIndex{}}
	s.source = p.sourceFor(o)
	s.can = s.source.capabilities()
	if p.options.Policy != nil {
		s.policy = p.options.Policy.ForSession()
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.learning = newLearnQueue(s.life, &s.monitor, engine)
	s.events = newEventLog(&s.order, s.learning)
	s.downloads = &downloadList{lock: &s.monitor, events: s.events, learning: s.learning, running: map[string]*download{}}
	if s.can.downloads {
		s.downloads.dir = p.options.DownloadDir
	}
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
	return s.options.Profile != nil || s.IsPersons()
}

// IsPersons reports whether the session works among a person's own sign-ins, in their browser.
func (s *Session) IsPersons() bool {
	return !s.can.browserTarget || s.options.Adopt && (s.pool.options.Endpoint != "" || s.pool.options.AutoConnect)
}

// IsNearby reports whether a round trip to the browser is known to cost next to nothing.
func (s *Session) IsNearby() bool { return s.can.nearby }

// CanUpload reports whether the browser can read this machine's files.
func (s *Session) CanUpload() bool { return s.can.localFiles }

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
