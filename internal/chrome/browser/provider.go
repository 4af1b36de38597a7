package browser

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/webdriver"
)

// How long one attempt to connect may take. A WebDriver server has to start a browser first.
const (
	providerTimeout  = 8 * time.Second
	webDriverTimeout = 20 * time.Second
)

// Provider is where an existing fleet hands out browsers. Package tabs documents its fields.
type Provider struct {
	Name, URL    string
	MaxSessions  int
	Priority     int
	WebDriver    bool
	Capabilities string
}

// check returns the provider's URL, or what is wrong with its settings.
func (p Provider) check() (*url.URL, error) {
	u, err := cdp.ParseEndpoint(p.URL)
	switch {
	case err != nil:
	case p.MaxSessions < 0:
		err = errors.New("max_sessions cannot be negative")
	case !p.WebDriver && p.Capabilities != "":
		err = errors.New("capabilities need `webdriver: true`")
	case p.WebDriver && u.Scheme != "http" && u.Scheme != "https":
		err = errors.New("a WebDriver server has an http or https URL, such as http://grid.example:4444")
	case p.WebDriver:
		_, err = webdriver.NewSessionRequest(p.Capabilities)
	}
	return u, err
}

// dial gets a browser from a provider that has been reserved. The reservation ends with the connection, or with the failure.
func (f *fleet) dial(ctx context.Context, m *member, s *Session) (*connection, error) {
	if !m.WebDriver {
		ctx, cancel := context.WithTimeout(ctx, providerTimeout)
		defer cancel()
		return dial(ctx, m.URL, func() { f.leave(m) })
	}
	session, err := f.createSession(ctx, m)
	if err != nil {
		return nil, err
	}
	s.policy.ForbidPort(session.DebuggerPort())
	alive, stop := context.WithCancel(context.Background())
	f.background.Go(func() { session.KeepAlive(alive) }, nil)
	end := func() {
		stop()
		session.Delete()
		f.leave(m)
	}
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	transport, err := session.Dial(ctx)
	if err != nil {
		end()
		return nil, err
	}
	return greet(ctx, transport, end)
}

// createSession goes on after ctx has ended, so that a browser which the server starts all the same is deleted.
func (f *fleet) createSession(ctx context.Context, m *member) (*webdriver.Session, error) {
	type outcome struct {
		session *webdriver.Session
		err     error
	}
	created := make(chan outcome)
	f.background.Go(func() {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), webDriverTimeout)
		defer cancel()
		session, err := webdriver.Create(attempt, m.url, m.Capabilities)
		if err != nil {
			f.leave(m)
		}
		select {
		case created <- outcome{session, err}:
		case <-ctx.Done():
			if err == nil {
				session.Delete()
				f.leave(m)
			}
		}
	}, nil)
	select {
	case o := <-created:
		return o.session, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
