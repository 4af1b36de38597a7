package browser

import (
	"context"
	"crypto/x509"
	"slices"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/fault"
)

// sessionsPerProcess bounds how many sessions one crash takes down.
const sessionsPerProcess = 8

// launcher is the source of browsers that seawall starts itself.
type launcher struct {
	options Options
	trusted []*x509.Certificate

	starting   chan struct{} // held while a session is placed on a shared process
	mu         sync.Mutex
	shared     []*connection
	background *netguard.Proxy
}

func (*launcher) capabilities() capabilities {
	can := overCDP
	can.proxy, can.downloads, can.localFiles, can.nearby, can.mainThreadAnimation, can.earlyInput = true, true, true, true, true, true
	return can
}

func (l *launcher) connect(ctx context.Context, s *Session) (*connection, error) {
	if s.options.Profile == nil {
		return l.share(ctx)
	}
	c, err := l.launch(ctx, s.options.Profile, s.proxy.URL())
	if err == nil {
		fault.Go(c.watchNetworkProcess, nil)
	}
	return c, err
}

func (l *launcher) share(ctx context.Context) (*connection, error) {
	select {
	case l.starting <- struct{}{}:
		defer func() { <-l.starting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c := l.joinShared(); c != nil {
		return c, nil
	}
	if l.background == nil {
		// Sessions have proxies of their own, so this one sees only the browser's own traffic.
		proxy, err := netguard.Listen(netguard.DenyAll(), netguard.Route{})
		if err != nil {
			return nil, err
		}
		l.background = proxy
	}
	c, err := l.launch(ctx, nil, l.background.URL())
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	c.users = 1
	fault.Go(c.watchNetworkProcess, nil)
	l.shared = append(l.shared, c)
	return c, nil
}

// joinShared counts a session in on a running browser that has room, or returns nil.
func (l *launcher) joinShared() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.shared {
		if c.users < sessionsPerProcess && !c.conn.Closed() {
			c.users++
			return c
		}
	}
	return nil
}

// release counts a session out, and stops a browser that has none left. The last shared one keeps running, for the next session.
func (l *launcher) release(c *connection) {
	l.mu.Lock()
	keep := false
	if slices.Contains(l.shared, c) {
		c.users--
		keep = c.users > 0 || (len(l.shared) == 1 && !c.conn.Closed())
		if !keep {
			l.shared = slices.DeleteFunc(l.shared, func(other *connection) bool { return other == c })
		}
	}
	l.mu.Unlock()
	if !keep {
		c.close()
	}
}

// launch starts a browser, on a temporary profile if saved is nil.
func (l *launcher) launch(ctx context.Context, saved *profile.Profile, proxy string) (*connection, error) {
	o := l.options
	var dataDir string
	var grace time.Duration
	if saved != nil {
		dataDir, grace = saved.BrowserDir(), 5*time.Second
		if err := saved.Prepare(); err != nil {
			return nil, fault.New(fault.Unavailable, "The profile cannot be written: %v.", err)
		}
	}
	process, err := launch.Start(launch.Options{Path: o.Path, ShowWindow: o.ShowWindow, DataDir: dataDir, Proxy: proxy, Flags: o.Flags, Trusted: l.trusted})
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

// close stops the shared browsers. Sessions must be closed first.
func (l *launcher) close() {
	l.starting <- struct{}{}
	defer func() { <-l.starting }()
	l.mu.Lock()
	shared := l.shared
	l.shared = nil
	l.mu.Unlock()
	for _, c := range shared {
		c.close()
	}
	if l.background != nil {
		l.background.Close()
	}
}
