package browser

import (
	"errors"
	"net/url"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// ErrMarker refuses input that would put the marker in the place of real data.
var ErrMarker = fault.New(fault.InvalidArguments, "The input holds the redaction marker, which stands for a value that you cannot see. "+
	"Follow a link by clicking its ref, and leave a redacted value as it is or replace it whole.")

// CheckURL says whether an address may be opened, and returns it as the browser will get it.
func (s *Session) CheckURL(address string) (string, error) {
	address = strings.TrimSpace(address)
	if address == "about:blank" {
		return address, nil
	}
	address, err := s.engine.PutBackInURL(address, page.OriginOf)
	if err != nil {
		return "", err
	}
	if redact.HasMarker(address) {
		return "", ErrMarker
	}
	// Go rejects stray percent signs that browsers accept, and only the scheme and host matter here.
	u, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "":
	case err == nil && u.Scheme != "" && u.Scheme != "localhost" && !strings.HasPrefix(u.Scheme, "http") && !strings.Contains(u.Scheme, "."):
		return "", fault.New(fault.Blocked, "Only http, https and about:blank can be opened.")
	default:
		return "", fault.New(fault.InvalidArguments, "url must be a whole address that starts with http:// or https://.")
	}
	if err := s.policy.CheckURL(u); err != nil && (!s.options.AskForHosts || s.policy.Unlisted(u) == "") {
		return "", blocked(err)
	}
	return address, nil
}

func blocked(reason error) error {
	return fault.New(fault.Blocked, "The network policy refused it: %s. Only the operator can change the policy.", reasonOf(reason))
}

// whyFailed returns the cause of a failed request, or nil. The proxy knows more than the browser's error code says.
func (s *Session) whyFailed(address, netError string) error {
	u, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	if err != nil || netError == "net::ERR_ABORTED" {
		return nil
	}
	if s.proxy == nil {
		return s.policy.CheckURL(u)
	}
	return s.proxy.Failure(addressOf(u))
}

func isBlocked(err error) bool {
	var refused *netguard.BlockedError
	return errors.As(err, &refused)
}

// reasonOf says why a connection failed, without the host's name.
func reasonOf(err error) string {
	var refused *netguard.BlockedError
	if errors.As(err, &refused) {
		return refused.Reason
	}
	return err.Error()
}

// onRequestPaused applies the policy to a remote browser, as far as CDP can.
func (t *Target) onRequestPaused(p gjson.Result) {
	id := proto.FetchRequestID(p.Get("requestId").Str)
	address := p.Get("request.url").Str
	if t.session.proxy == nil && strings.HasPrefix(address, "http") {
		if u, err := url.Parse(page.OriginOf(address)); err != nil || t.session.policy.CheckURL(u) != nil {
			t.Send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonBlockedByClient})
			return
		}
	}
	t.Send(proto.FetchContinueRequest{RequestID: id})
}
