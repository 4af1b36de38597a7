package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/fault"
)

// Connect makes sure that the session has a browser, a new one if need be.
func (s *Session) Connect(ctx context.Context) error {
	_, err := s.connect(ctx)
	return err
}

func (s *Session) connect(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	if c != nil && !c.conn.Closed() {
		return c, nil
	}
	s.release()
	if s.life.Err() != nil {
		return nil, fault.New(fault.NoSuchSession, "The session is closed. Open a new one.")
	}
	c, err := s.source.connect(ctx, s)
	if err != nil {
		return nil, err
	}
	s.update(func() { s.conn, s.contextID, s.stored = c, "", storageIndex{} })
	if err := s.join(ctx, c); err != nil {
		s.release()
		return nil, err
	}
	return c, nil
}

// join gives the session its browser context on c, and attaches to the pages in it.
func (s *Session) join(ctx context.Context, c *connection) error {
	key, err := s.enterContext(ctx, c)
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.sessions[key] = s
	c.mu.Unlock()
	if s.downloads.dir == "" && s.can.downloads {
		dir, err := s.TempDir()
		if err != nil {
			return err
		}
		s.update(func() { s.downloads.dir, s.downloads.quarantined = dir, true })
	}
	settings := s.sendSocketRules(c)
	if settings == nil {
		settings = c.root.Send(s.downloads.behavior(s.contextID))
	}
	err = c.root.Do(ctx, proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true})
	if _, refused := settings.Wait(ctx); err != nil || refused != nil {
		return errors.Join(err, refused)
	}
	if err := s.restoreCookies(ctx, c); err != nil || !s.inheritsState() {
		return err
	}
	// The first page may replace the cookies, and navigating a tab that has yet to answer can crash it.
	return s.CatchUp(ctx, "")
}

// enterContext makes the session's browser context, or finds the one that it inherits, and returns its id.
func (s *Session) enterContext(ctx context.Context, c *connection) (string, error) {
	switch {
	case !s.can.browserTarget:
		return "", nil
	case s.inheritsState():
		contexts, err := c.root.Call(ctx, proto.TargetGetBrowserContexts{})
		return contexts.Get("defaultBrowserContextId").Str, err
	}
	request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
	if s.proxy != nil {
		request.ProxyServer, request.ProxyBypassList = s.proxy.URL(), launch.ProxyBypass
	}
	created, err := c.root.Call(ctx, request)
	id := created.Get("browserContextId").Str
	s.update(func() { s.contextID = proto.BrowserBrowserContextID(id) })
	return id, err
}

// disconnected forgets the tabs of a browser that went away.
func (s *Session) disconnected(c *connection) {
	s.update(func() {
		if s.conn != c {
			return
		}
		for t := range s.targets {
			t.detachLocked()
		}
	})
}

// release gives up the session's place in its browser.
func (s *Session) release() {
	s.mu.Lock()
	c := s.conn
	s.mu.Unlock()
	if c == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	s.saveCookies(ctx, c)
	if s.contextID != "" {
		// A browser that is only slow disposes of it later.
		if err := c.root.Do(ctx, proto.TargetDisposeBrowserContext{BrowserContextID: s.contextID}); err != nil && !cdp.Refused(err) {
			c.closeIfHung(probeTimeout)
		}
	}
	c.mu.Lock()
	for key, other := range c.sessions {
		if other == s {
			delete(c.sessions, key)
		}
	}
	c.mu.Unlock()
	s.disconnected(c)
	s.update(func() { s.conn = nil })
	s.source.release(c)
}
