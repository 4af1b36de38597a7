package browser

import (
	"fmt"
	"time"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/relay"
)

// QueueTime is how long a caller waits for room for a session before it gets a limit error.
const QueueTime = 10 * time.Second

// Options says where browsers come from.
type Options struct {
	Path        string
	ShowWindow  bool
	Flags       []string
	Endpoint    string // attach to this browser instead of launching one
	AutoConnect bool   // attach to the running browser whose remote debugging switch is on
	Extension   bool   // use the relay's local browser
	Relay       *relay.Relay
	Providers   []Provider
	Policy      *netguard.Policy
	DownloadDir string
	CAFile      string // certificates that a launched browser trusts besides the system's
}

// Pool gives sessions their browsers. It starts nothing until one needs it.
type Pool struct {
	options  Options
	fleet    *fleet
	launcher *launcher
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
	launcher := &launcher{options: o, starting: make(chan struct{}, 1)}
	if o.CAFile != "" {
		if launcher.trusted, err = launch.ReadCertificates(o.CAFile); err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
	}
	return &Pool{options: o, fleet: fleet, launcher: launcher}, nil
}

func (p *Pool) sourceFor(o SessionOptions) source {
	switch {
	case o.Browser != "" || p.options.Extension:
		return relayed{p.options.Relay, o.Browser}
	case len(p.options.Providers) > 0:
		return p.fleet
	case p.options.Endpoint != "":
		return attached{p.options.Endpoint}
	case p.options.AutoConnect:
		return discovered{p.options.Policy}
	}
	return p.launcher
}

// Close stops the shared browsers. Sessions must be closed first.
func (p *Pool) Close() {
	p.launcher.close()
	p.fleet.background.Wait()
}
