package edge

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/fault"
)

// Settings are what one session may choose for itself. The zero value takes the host's defaults, with no profile.
type Settings struct {
	Profile  string
	Proxy    string // the name of one of Config.Proxies
	Provider string // "" takes the best
	Browser  string // a paired browser to use, in place of the host's own
	Name     string // what that browser's popup calls the session
	Viewport string

	Locale, Timezone, UserAgent string
	// Adopt uses an attached browser's own tabs and sign-ins.
	Adopt bool
}

// Check says what is wrong with the settings, if anything.
func (h *Host) Check(settings Settings) error {
	_, err := h.sessionOptions(settings)
	return err
}

func (h *Host) sessionOptions(s Settings) (o browser.SessionOptions, err error) {
	o = browser.SessionOptions{Timezone: s.Timezone, UserAgent: s.UserAgent, Route: h.Config.route, Provider: s.Provider, Adopt: s.Adopt, AskForHosts: h.Config.AskForHosts}
	if o.Browser, o.Name = s.Browser, s.Name; s.Browser != "" {
		o.Route = netguard.Route{} // a person's browser has its own way out
	}
	if s.Proxy != "" {
		o.Route = netguard.Through(h.Config.Proxies[s.Proxy])
		if o.Route.Bypass = h.Config.ProxyBypass; o.Route.IsDirect() {
			return o, fault.New(fault.InvalidArguments, "proxy must be the name of a proxy in the server's configuration.")
		}
	}
	if o.Width, o.Height, err = parseViewport(cmp.Or(s.Viewport, h.Config.Viewport)); err != nil {
		return o, fault.New(fault.InvalidArguments, "%v.", err)
	}
	if s.Locale != "" {
		tag, err := language.Parse(s.Locale)
		if err != nil {
			return o, fault.New(fault.InvalidArguments, "locale is a language tag, such as de-DE.")
		}
		o.Locale = tag.String()
	}
	if _, err := time.LoadLocation(s.Timezone); err != nil || s.Timezone == "Local" {
		return o, fault.New(fault.InvalidArguments, "timezone is an IANA name, such as Europe/Berlin.")
	}
	if strings.ContainsFunc(s.UserAgent, unicode.IsControl) {
		return o, fault.New(fault.InvalidArguments, "user_agent must be one line of text.")
	}
	return o, nil
}

func parseViewport(size string) (width, height int, err error) {
	if size == "" {
		return 0, 0, nil
	}
	var rest string
	count, _ := fmt.Sscanf(strings.ToLower(size), "%dx%d%s", &width, &height, &rest)
	if count != 2 || min(width, height) < 100 || max(width, height) > 4096 {
		return 0, 0, errors.New("viewport is a width and a height from 100 to 4096, such as 1280x720")
	}
	return width, height, nil
}
