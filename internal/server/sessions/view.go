package sessions

import (
	"context"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/server/seal"
)

// Info describes a session to its owner.
type Info struct {
	ID seal.Verbatim `json:"session_id"`
	// SecondsLeft is how long it may stay idle. It is nil if it never expires.
	SecondsLeft *int   `json:"idle_seconds_left"`
	Tabs        int    `json:"tabs"`
	Profile     string `json:"profile,omitempty"`
	Provider    string `json:"provider,omitempty"`
	// SharedSignIns is set in a person's own browser, where a session is not isolated.
	SharedSignIns bool `json:"shared_sign_ins,omitempty"`
}

// ProviderStatus is what an agent may know of a provider.
type ProviderStatus = edge.ProviderStatus

// View is what a tool may know of its caller's sessions.
type View struct{ turn *Turn }

// View returns the view of the turn's caller.
func (t *Turn) View() View { return View{t} }

// Current describes the session that the call is for, or else the caller's only one. It is nil if there is neither.
func (v View) Current() *Info {
	s := v.turn.session
	if s == nil {
		s = v.turn.hub.Find(v.turn.caller, "")
	}
	if s == nil {
		return nil
	}
	return v.describe(s)
}

// List describes the caller's sessions, oldest first.
func (v View) List() []*Info {
	h := v.turn.hub
	h.mu.Lock()
	own := h.ownedLocked(v.turn.caller.Owner())
	h.mu.Unlock()
	infos := make([]*Info, len(own))
	for i, s := range own {
		infos[i] = v.describe(s)
	}
	return infos
}

func (v View) describe(s *Session) *Info {
	info := &Info{ID: seal.Exempt(s.id), Profile: s.settings.Profile}
	v.turn.hub.mu.Lock()
	if s.idle > 0 {
		info.SecondsLeft = new(s.secondsLeftLocked())
	}
	browser := s.browser
	v.turn.hub.mu.Unlock()
	if browser != nil {
		info.Tabs, info.Provider, info.SharedSignIns = browser.TabCount(), browser.Provider(), browser.SharesSignIns()
	}
	return info
}

// MaxSessions is how many sessions the server holds at once.
func (v View) MaxSessions() int { return v.turn.hub.limits.MaxSessions }

// Providers checks the health of the providers that the caller may use.
func (v View) Providers(ctx context.Context) []ProviderStatus {
	return v.turn.hub.host.Providers(ctx, v.turn.caller.provider())
}
