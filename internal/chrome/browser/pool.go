package browser

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/fault"
)

// sessionsPerProcess bounds how many sessions one crash takes down.
const sessionsPerProcess = 8

// QueueTime is how long a caller waits for room for a session before it gets a limit error.
const QueueTime = 10 * time.Second

// Options says where browsers come from.
type Options struct {
	Path        string
	ShowWindow  bool
	Flags       []string
	Endpoint    string // attach to this browser instead of launching one
	Providers   []Provider
	Policy      *netguard.Policy
	DownloadDir string
}

// Pool gives sessions their browsers. It starts nothing until one needs it.
type Pool struct {
	options Options
	fleet   *fleet

	starting   chan struct{} // held while a session is placed on a shared process
	mu         sync.Mutex
	shared     []*connection
	background *netguard.Proxy
}

// NewPool checks the options.
func NewPool(o Options) (*Pool, error) {
	fleet, err := newFleet(o.Providers)
	if err != nil {
		return nil, err
	}
	// A page on a browser's own debugging port would list, and could close, every session's tabs.
	for _, m := range fleet.members {
		o.Policy.ForbidHost(m.address)
	}
	if o.Endpoint != "" {
		u, err := cdp.ParseEndpoint(o.Endpoint)
		if err != nil {
			return nil, fmt.Errorf("--cdp-endpoint: %w", err)
		}
		o.Policy.ForbidHost(addressOf(u))
	}
	return &Pool{options: o, fleet: fleet, starting: make(chan struct{}, 1)}, nil
}

// place finds the browser for a session, and counts the session in. Undo it with release.
func (p *Pool) place(ctx context.Context, s *Session) (*connection, error) {
	switch {
	case s.options.Profile != nil:
		return p.launch(ctx, s.options.Profile, s.proxy.URL())
	case len(p.options.Providers) > 0:
		return p.fleet.connect(ctx, s.options.Provider)
	case p.options.Endpoint != "":
		c, err := dial(ctx, p.options.Endpoint, nil)
		if err != nil {
			return nil, fault.New(fault.BrowserGone, "The browser at --cdp-endpoint cannot be reached (%v). Ask the operator to start it.", err)
		}
		return c, nil
	}
	return p.share(ctx)
}

// remote reports whether browsers are outside our proxy.
func (p *Pool) remote() bool { return len(p.options.Providers) > 0 || p.options.Endpoint != "" }

func (p *Pool) share(ctx context.Context) (*connection, error) {
	select {
	case p.starting <- struct{}{}:
		defer func() { <-p.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c := p.joinShared(); c != nil {
		return c, nil
	}
	if p.background == nil {
		// Sessions have proxies of their own, so this one sees only the browser's own traffic.
		proxy, err := netguard.Listen(netguard.DenyAll(), "")
		if err != nil {
			return nil, err
		}
		p.background = proxy
	}
	c, err := p.launch(ctx, nil, p.background.URL())
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c.users = 1
	p.shared = append(p.shared, c)
	return c, nil
}

// joinShared counts a session in on a running browser that has room, or returns nil.
func (p *Pool) joinShared() *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.shared {
		if c.users < sessionsPerProcess && !c.conn.Closed() {
			c.users++
			return c
		}
	}
	return nil
}

// release counts a session out, and stops a browser that has none left. The last shared one keeps running, for the next session.
func (p *Pool) release(c *connection) {
	p.mu.Lock()
	keep := false
	if slices.Contains(p.shared, c) {
		c.users--
		keep = c.users > 0 || (len(p.shared) == 1 && !c.conn.Closed())
		if !keep {
			p.shared = slices.DeleteFunc(p.shared, func(other *connection) bool { return other == c })
		}
	}
	p.mu.Unlock()
	if !keep {
		c.close()
	}
}

// launch starts a browser, on a temporary profile if saved is nil.
func (p *Pool) launch(ctx context.Context, saved *profile.Profile, proxy string) (*connection, error) {
	o := p.options
	var dataDir string
	var grace time.Duration
	if saved != nil {
		dataDir, grace = saved.BrowserDir(), 5*time.Second
		if err := saved.Prepare(); err != nil {
			return nil, fault.New(fault.Unavailable, "The profile cannot be written: %v.", err)
		}
	}
	process, err := launch.Start(launch.Options{Path: o.Path, ShowWindow: o.ShowWindow, DataDir: dataDir, Proxy: proxy, Flags: o.Flags})
	if err != nil {
		return nil, fault.New(fault.BrowserGone, "%v. `seawall doctor` says what to fix.", err)
	}
	c := newConnection(process.Transport, process, grace, nil)
	if err := c.handshake(ctx); err != nil {
		c.close()
		if ctx.Err() != nil {
			return nil, err
		}
		return nil, fault.New(fault.BrowserGone, "The browser exited as it started; `seawall doctor` says what to fix. It wrote: %s", process.Stderr())
	}
	return c, nil
}

// Close stops the shared browsers. Sessions must be closed first.
func (p *Pool) Close() {
	p.starting <- struct{}{}
	defer func() { <-p.starting }()
	p.mu.Lock()
	shared := p.shared
	p.shared = nil
	p.mu.Unlock()
	for _, c := range shared {
		c.close()
	}
	if p.background != nil {
		p.background.Close()
	}
}
