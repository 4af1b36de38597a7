package sessions

import (
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// Intent is what a call wants to do with a session.
type Intent int

// The intents of a call.
const (
	Use     Intent = iota // work in it; a caller who has none gets one
	Open                  // open a new one
	Close                 // close it, once its earlier calls have ended
	Inspect               // describe sessions, without waiting for one or keeping it alive
)

// Request says which session a call is for.
type Request struct {
	Intent Intent
	// SessionID is "" for the caller's only session.
	SessionID string
	// Options are those of the session to Open.
	Options Options
	// NeedsPage means that the call is about a page that is already open, so a
	// new session cannot stand in for one that has expired.
	NeedsPage bool
}

// Options are what a caller may choose for a session.
type Options struct {
	IdleMinutes int    `json:"idle_minutes"`
	Profile     string `json:"profile"`
	Proxy       string `json:"proxy"`
	Viewport    string `json:"viewport"`
	Locale      string `json:"locale"`
	Timezone    string `json:"timezone"`
	UserAgent   string `json:"user_agent"`
}

// settings checks what a new session would be against the configuration and the caller's grants.
func (h *Hub) settings(who Caller, r Request) (edge.Settings, error) {
	o, configured := r.Options, h.host.Config.Profile
	s := edge.Settings{
		Profile: o.Profile, Proxy: o.Proxy, Provider: who.provider(), Viewport: o.Viewport,
		Locale: o.Locale, Timezone: o.Timezone, UserAgent: o.UserAgent, Browser: who.browser(),
	}
	if s.Browser != "" && h.limits.NoProfiles {
		return s, fault.New(fault.Blocked, "This server runs with --unsafe-evaluate, so it uses no person's browser. Ask the operator.")
	}
	if r.Intent != Open {
		if s.Adopt = !who.Remote; who.mayUseProfile(configured) {
			s.Profile = configured
		}
		return s, nil
	}
	// Without keys there are no grants, so only the profile that the operator named is on offer.
	granted := who.mayUseProfile(o.Profile) && (who.Key != nil || o.Profile == configured)
	if o.Profile != "" && (!granted || h.limits.NoProfiles) {
		return s, fault.New(fault.Blocked, "That profile is not granted to you. Leave profile out, or ask the operator.")
	}
	return s, h.host.Check(s)
}
