package browser

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/netguard"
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
	if redact.HasMarker(address) {
		return "", ErrMarker
	}
	// Go rejects stray percent signs that browsers accept, and only the front matters here.
	u, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "":
	case err == nil && u.Scheme != "" && u.Scheme != "localhost" && !strings.HasPrefix(u.Scheme, "http") && !strings.Contains(u.Scheme, "."):
		return "", fault.New(fault.Blocked, "Only http, https and about:blank can be opened.")
	default:
		return "", fault.New(fault.InvalidArguments, "url must be a whole address that starts with http:// or https://.")
	}
	if err := s.pool.options.Policy.CheckURL(u); err != nil {
		return "", blocked(err)
	}
	return address, nil
}

func blocked(reason error) error {
	return fault.New(fault.Blocked, "The network policy refused it: %s. Only the operator can change the policy.", refusal(reason))
}

// Navigate opens an address and waits for it to load.
func (t *Tab) Navigate(ctx context.Context, address string) error {
	address, err := t.session.CheckURL(address)
	if err != nil {
		return err
	}
	t.session.engine.Learner(OriginOf(address)).URL(address)
	return t.leave(ctx, proto.PageNavigate{URL: address})
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error { return t.leave(ctx, proto.PageReload{}) }

// HistoryEntry is a raw entry of a tab's history.
type HistoryEntry struct {
	id         int
	URL, Title string
	Current    bool
}

// History lists where the tab has been.
func (t *Tab) History(ctx context.Context) ([]HistoryEntry, error) {
	history, err := t.main.Call(ctx, proto.PageGetNavigationHistory{})
	// The browser refuses for a moment after a commit.
	for tries := 0; cdp.Refused(err) && tries < 20; tries++ {
		time.Sleep(25 * time.Millisecond)
		history, err = t.main.Call(ctx, proto.PageGetNavigationHistory{})
	}
	var entries []HistoryEntry
	for i, e := range history.Get("entries").Array() {
		entry := HistoryEntry{int(e.Get("id").Int()), e.Get("url").Str, e.Get("title").Str, i == int(history.Get("currentIndex").Int())}
		if i > 0 || entry.URL != "about:blank" || entry.Current { // every tab starts blank
			t.session.engine.Learner(OriginOf(entry.URL)).URL(entry.URL)
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Go moves through the history by step entries.
func (t *Tab) Go(ctx context.Context, step int) error {
	entries, err := t.History(ctx)
	if err != nil {
		return err
	}
	for i, entry := range entries {
		if to := i + step; entry.Current && to >= 0 && to < len(entries) {
			if OriginOf(entries[to].URL) == "" && entries[to].URL != "about:blank" {
				return fault.New(fault.Blocked, "Only http, https and about:blank can be opened.")
			}
			return t.leave(ctx, proto.PageNavigateToHistoryEntry{EntryID: entries[to].id})
		}
	}
	return fault.New(fault.NavigationFailed, "The history has no entry in that direction.")
}

// leave sends a request that navigates, and waits for what follows.
func (t *Tab) leave(ctx context.Context, request proto.Request) error {
	s := t.session
	var began int64
	s.update(func() {
		began, t.leaving, t.failure = s.tick(), true, nil
		t.loads[t.main.ID] = load{at: s.tick(), expected: time.Now()}
	})
	defer s.update(func() { t.leaving = false })
	reply, err := t.main.Call(ctx, request)
	if cdp.Refused(err) {
		return fault.New(fault.NavigationFailed, "The browser refused to go there. Check the address.")
	}
	if err == nil {
		s.update(func() {
			if t.movedAt > began && t.loads[t.main.ID].isGuess() {
				delete(t.loads, t.main.ID) // it stayed within the document
			}
		})
		err = t.settle(ctx, began, pagePatience)
	}
	if ctx.Err() != nil {
		t.main.Send(proto.PageStopLoading{})
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fault.New(fault.Timeout, "The page did not finish loading in time, and was stopped. Take a snapshot of what came, or try again.")
		}
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.failure == nil && isFailure(reply.Get("errorText").Str) {
		return navigationFailed(reply.Get("errorText").Str)
	}
	return t.failure
}

// isFailure leaves out what a browser also reports as one: a download, an
// empty answer, an error status with no body, a request for credentials.
func isFailure(netError string) bool {
	switch netError {
	case "", "net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS":
		return false
	}
	return true
}

func navigationFailed(reason string) error {
	return fault.New(fault.NavigationFailed, "The page could not be loaded (%s). Check the address, or try again later.", reason)
}

// Status is the HTTP status of the tab's page, or 0.
func (t *Tab) Status() int {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.status
}

func (t *Tab) committed(address string) {
	t.url, t.movedAt, t.parsedAt = address, t.session.tick(), time.Time{}
	t.replacedAt = t.movedAt
	if OriginOf(address) == "" {
		t.status = 0
	}
	for frame := range t.loads {
		if frame != t.main.ID {
			delete(t.loads, frame)
		}
	}
}

// whyFailed asks the proxy, which knows more than the browser's error code tells.
func (s *Session) whyFailed(address, netError string) error {
	u, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	if err != nil || netError == "net::ERR_ABORTED" {
		return nil
	}
	if s.proxy == nil {
		return s.pool.options.Policy.CheckURL(u)
	}
	return s.proxy.Failure(addressOf(u))
}

func isBlocked(err error) bool {
	var refused *netguard.BlockedError
	return errors.As(err, &refused)
}

func refusal(err error) string {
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
	if strings.HasPrefix(address, "http") {
		if u, err := url.Parse(OriginOf(address)); err != nil || t.session.pool.options.Policy.CheckURL(u) != nil {
			t.Send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonBlockedByClient})
			return
		}
	}
	t.Send(proto.FetchContinueRequest{RequestID: id})
}
