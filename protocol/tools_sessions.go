package protocol

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/fault"
)

const sessionTool = "browser_session"

type sessionArgs struct {
	Action      string `json:"action"`
	IdleMinutes int    `json:"idle_minutes"`
	Profile     string `json:"profile"`
	Proxy       string `json:"proxy"`
	Viewport    string `json:"viewport"`
	Locale      string `json:"locale"`
	Timezone    string `json:"timezone"`
	UserAgent   string `json:"user_agent"`
}

// wishes is how a session is to be, once checked against the configuration and the caller's grants.
type wishes struct {
	options     browser.SessionOptions
	profile     string
	idleMinutes int
}

// wishes reads the arguments of an open. With none, it describes the session that a first call opens by itself.
func (s *Server) wishes(who caller, args sessionArgs) (w wishes, err error) {
	config, implicit := &s.config, args.Action == ""
	w = wishes{profile: args.Profile, idleMinutes: args.IdleMinutes}
	w.options = browser.SessionOptions{
		Timezone: args.Timezone, UserAgent: args.UserAgent, Upstream: config.Proxy, Provider: who.provider(), Adopt: implicit && !who.remote,
	}
	if who.remote && w.idleMinutes == 0 {
		w.idleMinutes = idleMinutes
	}
	if implicit && who.mayUseProfile(config.Profile) {
		w.profile = config.Profile
	}
	// Without keys there are no grants, so only the profile that the operator named is on offer.
	if args.Profile != "" && (!who.mayUseProfile(args.Profile) || (who.key == nil && args.Profile != config.Profile) || config.UnsafeEvaluate) {
		return w, fault.New(fault.Blocked, "That profile is not granted to you. Leave profile out, or ask the operator.")
	}
	if args.Proxy != "" {
		if w.options.Upstream = config.Proxies[args.Proxy]; w.options.Upstream == "" {
			return w, invalid("proxy must be the name of a proxy in the server's configuration.")
		}
	}
	if args.Viewport == "" {
		args.Viewport = config.Viewport
	}
	if w.options.Width, w.options.Height, err = parseViewport(args.Viewport); err != nil {
		return w, invalid("%v.", err)
	}
	if args.Locale != "" {
		tag, err := language.Parse(args.Locale)
		if err != nil {
			return w, invalid("locale is a language tag, such as de-DE.")
		}
		w.options.Locale = tag.String()
	}
	if _, err := time.LoadLocation(args.Timezone); err != nil || args.Timezone == "Local" {
		return w, invalid("timezone is an IANA name, such as Europe/Berlin.")
	}
	if strings.ContainsFunc(args.UserAgent, unicode.IsControl) {
		return w, invalid("user_agent must be one line of text.")
	}
	return w, nil
}

func (s *Server) startSession(session *session) (*browser.Session, error) {
	options := session.wishes.options
	if options.Provider != "" && len(s.config.Providers) == 0 {
		return nil, fault.New(fault.Unavailable, "This key is tied to a provider, and the server has none. Ask the operator.")
	}
	if name := session.wishes.profile; name != "" {
		var err error
		options.Profile, err = profile.Open(s.config.ProfileDir, name)
		if errors.Is(err, profile.ErrInUse) {
			return nil, fault.New(fault.Limit, "The profile is in use, and one session holds it at a time. Close that one, or try again later.")
		}
		if err != nil {
			s.log.through(s.engine).Warn().Err(err).Msg("a profile cannot be opened")
			return nil, fault.New(fault.Unavailable, "The profile cannot be opened. The operator makes one with `seawall login`.")
		}
	}
	started, err := s.pool.NewSession(session.engine, options)
	if err != nil && options.Profile != nil {
		_ = options.Profile.Close()
	}
	return started, err
}

type sessionInfo struct {
	ID          string `json:"session_id"`
	SecondsLeft *int   `json:"idle_seconds_left"` // null if it never expires
	Tabs        int    `json:"tabs"`
	Profile     string `json:"profile,omitempty"`
	Provider    string `json:"provider,omitempty"`
}

type sessionResult struct {
	*sessionInfo
	Closed      bool                     `json:"closed,omitempty"`
	Sessions    []*sessionInfo           `json:"sessions,omitzero"`
	MaxSessions int                      `json:"max_sessions,omitempty"`
	Providers   []browser.ProviderStatus `json:"providers,omitempty"`
}

func (h *hub) describe(s *session) *sessionInfo {
	info := &sessionInfo{ID: s.id, Profile: s.wishes.profile}
	if seconds, limited := h.secondsLeft(s); limited {
		info.SecondsLeft = &seconds
	}
	h.mu.Lock()
	started := s.browser
	h.mu.Unlock()
	if started != nil {
		info.Tabs, info.Provider = started.TabCount(), started.Provider()
	}
	return info
}

func manageSessions(ctx context.Context, c *call, args sessionArgs) (result sessionResult, err error) {
	h := c.server.sessions
	switch args.Action {
	case "open":
		if err := c.browser().Connect(ctx); err != nil {
			c.turn.abandon()
			return result, err
		}
		return sessionResult{sessionInfo: h.describe(c.session)}, nil
	case "close":
		return sessionResult{sessionInfo: &sessionInfo{ID: c.session.id, SecondsLeft: new(0)}, Closed: true}, nil
	}
	h.mu.Lock()
	own := h.of(c.caller.owner())
	h.mu.Unlock()
	result.Sessions = []*sessionInfo{}
	for _, s := range own {
		info := h.describe(s)
		if result.Sessions = append(result.Sessions, info); s == c.session || len(own) == 1 {
			result.sessionInfo = info
		}
	}
	if args.Action == "status" {
		result.MaxSessions, result.Providers = c.server.config.MaxSessions, c.server.pool.Providers(ctx, c.caller.provider())
	}
	return result, nil
}
