// Package relay reaches people's own browsers through seawall's extension, which dials in.
// One WebSocket carries the CDP connections of all the sessions on a browser.
package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// ErrOffline means that the browser's extension is not connected.
var ErrOffline = errors.New("the browser is offline")

// Relay holds the connected browsers, by name. It is safe for concurrent use.
type Relay struct {
	id    string // tells the extension that a connection is from the same process as an earlier one
	title string

	mu      sync.Mutex
	closed  bool
	links   map[string]*link
	arrived chan struct{} // closed and replaced when a browser connects
}

// New returns a relay that the extension's popup shows under a title. Close it.
func New(title string) *Relay {
	return &Relay{id: rand.Text(), title: title, links: map[string]*link{}, arrived: make(chan struct{})}
}

// Dial opens a CDP connection to a browser, and waits for that browser until ctx ends.
// A session that dials again under the same name, after the link was lost, gets its tabs back.
func (r *Relay) Dial(ctx context.Context, browser, session string) (cdp.Transport, error) {
	for {
		r.mu.Lock()
		l, arrived := r.links[browser], r.arrived
		r.mu.Unlock()
		if l != nil && l.life.Err() == nil {
			return l.open(session), nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return nil, ErrOffline
		}
	}
}

// add makes l the browser's link. It takes the place of an earlier link of the same browser, but not of another's.
func (r *Relay) add(browser string, l *link) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.links[browser]
	if r.closed || old != nil && old.life.Err() == nil && old.instance != l.instance {
		return false
	}
	if old != nil {
		old.end()
	}
	r.links[browser] = l
	close(r.arrived)
	r.arrived = make(chan struct{})
	return true
}

// Revoke disconnects the browser that was let in under a Credential's ID.
func (r *Relay) Revoke(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range r.links {
		if l.credential == id {
			l.end()
		}
	}
}

// Close disconnects every browser.
func (r *Relay) Close() {
	r.mu.Lock()
	r.closed = true
	links := slices.Collect(maps.Values(r.links))
	r.mu.Unlock()
	for _, l := range links {
		l.end()
	}
}
