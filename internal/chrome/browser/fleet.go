package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// providerBackoff is how long a provider that failed is tried last.
const providerBackoff = 15 * time.Second

// ProviderStatus is what an agent may know of a provider.
type ProviderStatus struct {
	Name        string `json:"name"`
	Priority    int    `json:"priority"`
	Healthy     bool   `json:"healthy"`
	Sessions    int    `json:"sessions"`
	MaxSessions int    `json:"max_sessions,omitempty"`
}

// member is a provider with its current load and health.
type member struct {
	Provider
	url      *url.URL
	address  string
	inUse    int
	failedAt time.Time
}

func (m *member) full() bool       { return m.MaxSessions > 0 && m.inUse >= m.MaxSessions }
func (m *member) backingOff() bool { return time.Since(m.failedAt) < providerBackoff }

func (m *member) free() int {
	return cmp.Or(m.MaxSessions, 1<<30) - m.inUse
}

// fleet routes sessions to providers. Each session has a connection of its own.
type fleet struct {
	background fault.Tasks

	mu      sync.Mutex
	members []*member
	freed   chan struct{} // closed and replaced when a session leaves a provider
}

func newFleet(providers []Provider) (*fleet, error) {
	f := &fleet{freed: make(chan struct{})}
	for _, p := range providers {
		u, err := p.check()
		switch {
		case p.Name == "" || len(f.named(p.Name)) > 0:
			return nil, errors.New("providers: each needs a name of its own")
		case err != nil:
			return nil, fmt.Errorf("provider %s: %w", p.Name, err)
		}
		f.members = append(f.members, &member{Provider: p, url: u, address: addressOf(u)})
	}
	return f, nil
}

// addressOf returns a URL's host and port.
func addressOf(u *url.URL) string {
	port := "80"
	if u.Scheme == "wss" || u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}

// named returns the provider of that name, or all of them for "".
func (f *fleet) named(name string) []*member {
	return slices.DeleteFunc(slices.Clone(f.members), func(m *member) bool { return name != "" && m.Name != name })
}

func (*fleet) capabilities() capabilities { return overCDP }
func (*fleet) release(c *connection)      { c.close() }

// connect tries providers from best to worst, and waits while all that work are full.
func (f *fleet) connect(ctx context.Context, s *Session) (*connection, error) {
	left := f.named(s.options.Provider)
	if len(left) == 0 {
		return nil, fault.New(fault.Unavailable, "This key is tied to a provider that is not configured. Ask the operator.")
	}
	queue := time.After(QueueTime)
	var down []string
	for len(left) > 0 {
		m, freed := f.reserve(left)
		if m == nil {
			select {
			case <-freed:
				continue
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-queue:
				return nil, fault.New(fault.Limit, "Every provider that works is full. Close a session, or try again later.")
			}
		}
		c, err := f.dial(ctx, m, s)
		if err != nil && ctx.Err() != nil {
			return nil, ctx.Err() // which says nothing of the provider
		}
		f.report(m, err == nil)
		if err == nil {
			c.provider = m.Name
			return c, nil
		}
		if down = append(down, m.Name); m.WebDriver && !errors.As(err, new(net.Error)) { // which would name its address
			down[len(down)-1] += ": " + err.Error()
		}
		left = slices.DeleteFunc(left, func(other *member) bool { return other == m })
	}
	return nil, fault.New(fault.BrowserGone, "No provider could be reached (tried %s). Try again later.", strings.Join(down, ", "))
}

// reserve counts a session in on the best provider with room. If there is none, it returns a channel to wait on.
func (f *fleet) reserve(among []*member) (*member, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(among), (*member).full)
	if healthy := slices.DeleteFunc(slices.Clone(open), (*member).backingOff); len(healthy) > 0 {
		open = healthy
	}
	if len(open) == 0 {
		return nil, f.freed
	}
	best := slices.MinFunc(open, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(b.free(), a.free()))
	})
	best.inUse++
	return best, nil
}

func (f *fleet) leave(m *member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	m.inUse--
	close(f.freed)
	f.freed = make(chan struct{})
}

func (f *fleet) report(m *member, healthy bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	m.failedAt = time.Time{}
	if !healthy {
		m.failedAt = time.Now()
	}
}

// Providers checks the health of the named provider, or of all for "". The
// check is a TCP connection, since a CDP handshake makes some fleets start a browser.
func (p *Pool) Providers(ctx context.Context, only string) []ProviderStatus {
	f := p.fleet
	members := f.named(only)
	statuses := make([]ProviderStatus, len(members))
	var checks fault.Group
	for i, m := range members {
		checks.Go(func() {
			conn, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(ctx, "tcp", m.address)
			if err == nil {
				_ = conn.Close()
			} else if ctx.Err() == nil {
				f.report(m, false)
			}
			f.mu.Lock()
			defer f.mu.Unlock()
			statuses[i] = ProviderStatus{m.Name, m.Priority, !m.backingOff(), m.inUse, m.MaxSessions}
		})
	}
	checks.Wait()
	return statuses
}
