package browser

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/relay"
	"github.com/seawall/seawall/internal/fault"
)

// source is where browsers come from.
type source interface {
	capabilities() capabilities
	// connect finds a browser for a session. Undo it with release.
	connect(ctx context.Context, s *Session) (*connection, error)
	release(c *connection)
}

// capabilities say what a source's browsers can do. For each one that is missing,
// a session takes a slower way or refuses, so the zero value is safe.
type capabilities struct {
	proxy               bool // all traffic passes the session's proxy
	downloads           bool // they can be saved where we can read them
	localFiles          bool // it runs on this machine, so it can upload our files
	nearby              bool // a round trip to it costs next to nothing
	costlySnapshots     bool // even a small page's costs more than checking a kept read
	earlyInput          bool // a new page takes input before it has painted
	mainThreadAnimation bool // nothing is drawn elsewhere than the page reports
	// browserTarget is CDP's view of the whole browser: contexts, the cookie jar, download
	// settings, a second session on a target, and new windows that wait for us.
	browserTarget    bool
	storageEvents    bool // the DOMStorage domain
	animationControl bool // the Animation domain
}

// overCDP is what any browser with a debugging connection can do.
var overCDP = capabilities{browserTarget: true, storageEvents: true, animationControl: true}

// attached is the running browser at a CDP endpoint.
type attached struct{ endpoint string }

func (attached) capabilities() capabilities { return overCDP }
func (attached) release(c *connection)      { c.close() }

func (a attached) connect(ctx context.Context, _ *Session) (*connection, error) {
	c, err := dial(ctx, a.endpoint, nil)
	if err != nil {
		return nil, fault.New(fault.BrowserGone, "The browser at --cdp-endpoint cannot be reached (%v). Ask the operator to start it.", err)
	}
	return c, nil
}

// discovered is the user's running browser, whose own remote debugging switch is on.
type discovered struct{ policy *netguard.Policy }

func (discovered) capabilities() capabilities { return overCDP }
func (discovered) release(c *connection)      { c.close() }

func (d discovered) connect(ctx context.Context, _ *Session) (*connection, error) {
	running, found := launch.FindRunning(ctx)
	if !found {
		return nil, fault.New(fault.BrowserGone, "No running browser has remote debugging on. Ask the person to switch it on at chrome://inspect/#remote-debugging.")
	}
	d.policy.Forbid(netip.AddrPortFrom(netip.IPv6Unspecified(), running.Port))
	c, err := dial(ctx, running.Endpoint(), nil)
	if err != nil && !errors.Is(err, context.Canceled) {
		err = fault.New(fault.BrowserGone, "The browser did not accept the connection. Send this call again, and ask the person to click Allow in the browser.")
	}
	return c, err
}

// extensionTimeout is how long a call waits for a browser's extension, which looks for us every two seconds.
const extensionTimeout = 8 * time.Second

// relayed is a person's own browser, reached through the extension.
type relayed struct {
	relay *relay.Relay
	name  string
}

func (relayed) release(c *connection) { c.close() }

// The browser copies a reply to an extension value by value, and a snapshot has many values for each node.
func (r relayed) capabilities() capabilities {
	return capabilities{localFiles: r.name == relay.Local, costlySnapshots: r.name == relay.Local}
}

func (r relayed) connect(ctx context.Context, s *Session) (*connection, error) {
	wait, cancel := context.WithTimeout(ctx, extensionTimeout)
	defer cancel()
	transport, err := r.relay.Dial(wait, r.name, s.options.Name)
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fault.New(fault.BrowserGone, "The person's browser is offline: it is closed, or its seawall extension is not connected. Ask them to open it and check the extension's popup.")
	}
	return greet(ctx, transport, nil)
}
