package browser

import (
	"context"
	"net/url"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/redact"
)

// UnlistedHost returns the host and port of an address that only the allow list stands against, or "".
func (s *Session) UnlistedHost(address string) string {
	u, err := url.Parse(page.OriginOf(address))
	if err != nil {
		return ""
	}
	return s.policy.Unlisted(u)
}

// AllowHost lets this session reach a host that UnlistedHost returned.
func (s *Session) AllowHost(host string) {
	s.policy.Grant(host)
	s.update(func() { s.sendSocketRules(s.conn) })
}

// approveHost asks a person for an address that is not on the allow list.
func (t *Tab) approveHost(ctx context.Context, address string) error {
	s := t.session
	host := s.UnlistedHost(address)
	if host == "" {
		return nil
	}
	pass := s.engine.Pass(redact.Options{})
	_, err := person.DeskOf(ctx).Require(ctx, person.Request{Kind: person.Host, Origin: pass.URL(t.Origin()), Subject: pass.Text(host)})
	if err == nil {
		s.AllowHost(host)
	}
	return err
}
