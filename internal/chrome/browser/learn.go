package browser

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// learnTimeout is how long reads wait for data that a page or a worker has yet to hand over.
const learnTimeout = 15 * time.Second

// newTask describes learning that needs an answer from this target.
func (t *Target) newTask(origin string) learnTask {
	timeout := learnTimeout
	if t.kind == "iframe" {
		timeout = FrameTimeout
	}
	return learnTask{origin: origin, deadline: time.Now().Add(timeout)}
}

// CatchUp is [Session.CatchUp] for a read of this tab. It also waits for the
// IndexedDB writes that the tab's pages have begun.
func (t *Tab) CatchUp(ctx context.Context, origin string, early Lookahead) error {
	jar := early.usableJar(ctx)
	writesEnded := jar != nil && early.sawWritesEnd(ctx)
	t.session.update(func() {
		if !writesEnded {
			t.syncDatabasesLocked()
		}
		if jar == nil {
			t.reportStorageLocked()
		}
	})
	return t.session.catchUp(ctx, origin, jar)
}

// CatchUp returns once the firewall has learned all that the browser had
// received when it was called, or withholds the origins for which it could not.
// Call it after taking raw data and before redacting it. The cookies of origin
// count against its quota.
func (s *Session) CatchUp(ctx context.Context, origin string) error {
	return s.catchUp(ctx, origin, nil)
}

// catchUp asks for the cookies unless it is given that request.
func (s *Session) catchUp(ctx context.Context, origin string, cookies *cdp.Reply) error {
	var c *connection
	var upTo int64
	s.update(func() {
		s.network.scanOpenResponses()
		c, upTo = s.conn, s.learning.lastID
	})
	if c == nil {
		return cdp.ErrClosed
	}
	if cookies == nil {
		cookies = s.requestCookies(c)
	}
	jar, err := s.awaitCookies(ctx, cookies)
	if err != nil {
		return err
	}
	s.learnCookies(origin, jar)
	if err := s.learning.wait(ctx, upTo); err != nil {
		return err
	}

	// A response may have ended meanwhile, or a task may have started another.
	s.update(func() {
		s.readChangedDatabasesLocked()
		upTo = s.learning.lastID
	})
	if err := s.learning.wait(ctx, upTo); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.learning.takePanic()
}

// WhyWithheld returns the error for an origin whose data could not be inspected, or else otherwise.
func (s *Session) WhyWithheld(origin string, otherwise error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.learning.whyWithheld(origin), otherwise)
}

// WithholdingReason says in a clause why an origin is withheld.
func (s *Session) WithholdingReason(origin string) string {
	switch err := s.WhyWithheld(origin, nil); {
	case errors.Is(err, errUninspected):
		return "its site exchanged more data than could be inspected for secrets"
	case errors.Is(err, errOverdue):
		return "its site's latest data has not been inspected for secrets yet"
	}
	return "its site has shown more secrets than can be remembered"
}

func (s *Session) learnCookies(origin string, cookies gjson.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin+cookies.Raw == s.learnedCookies {
		return
	}
	s.learnedCookies = origin + cookies.Raw
	var host string
	if u, err := url.Parse(origin); err == nil {
		host = "." + u.Hostname()
	}
	for _, cookie := range cookies.Array() {
		quotaOrigin := "." + strings.TrimPrefix(cookie.Get("domain").Str, ".")
		if strings.HasSuffix(host, quotaOrigin) {
			quotaOrigin = origin
		}
		s.engine.Learner(quotaOrigin).Cookie(cookie.Get("name").Str, cookie.Get("value").Str)
	}
}
