package browser

import (
	"context"
	"errors"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// Navigate opens an address and waits for it to load.
func (t *Tab) Navigate(ctx context.Context, address string) error {
	address, err := t.session.CheckURL(address)
	if err != nil {
		return err
	}
	t.session.engine.Learner(page.OriginOf(address)).URL(address)
	if err := t.approveHost(ctx, address); err != nil {
		return err
	}
	const maxRedirects = 3
	for redirects := 0; ; redirects++ {
		err = t.navigateBy(ctx, proto.PageNavigate{URL: address})
		// After a refused redirect, the tab has the address that it was led to.
		if address = t.URL(); !fault.Is(err, fault.Blocked) || !t.session.options.AskForHosts || t.session.UnlistedHost(address) == "" || redirects == maxRedirects {
			return err
		}
		if err := t.approveHost(ctx, address); err != nil {
			return err
		}
	}
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error { return t.navigateBy(ctx, proto.PageReload{}) }

// navigateBy sends a request that navigates, and waits for what follows.
func (t *Tab) navigateBy(ctx context.Context, request proto.Request) error {
	s := t.session
	var began int64
	s.update(func() {
		began, t.nav.byAgent, t.nav.failure = s.order.next(), true, nil
		t.nav.expect(t.main.ID, s.order.next(), startTimeout)
	})
	defer s.update(func() { t.nav.byAgent = false })
	reply, err := t.main.Call(ctx, request)
	if cdp.Refused(err) {
		return fault.New(fault.NavigationFailed, "The browser refused to go there. Check the address.")
	}
	if err == nil {
		s.update(func() {
			if t.nav.movedAt > began && t.nav.loads[t.main.ID].isRequested() {
				t.nav.endLoad(t.main.ID) // it stayed within the document
			}
		})
		err = t.settle(ctx, began, pageTimeout)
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
	if t.nav.failure == nil && isFailure(reply.Get("errorText").Str) {
		return navigationFailed(reply.Get("errorText").Str)
	}
	return t.nav.failure
}

// isFailure reports whether a network error means that a navigation failed. The browser also gives one
// for a download, an empty response, an error status with no body, and a request for credentials.
func isFailure(netError string) bool {
	switch netError {
	case "", "net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS":
		return false
	}
	return true
}

func navigationFailed(reason string) error {
	if reason == "net::ERR_CERT_AUTHORITY_INVALID" {
		return fault.New(fault.NavigationFailed, "The site's certificate is not trusted (%s). If it is a development or company site, "+
			"the operator can give seawall its authority's certificate with --ca-file.", reason)
	}
	return fault.New(fault.NavigationFailed, "The page could not be loaded (%s). Check the address, or try again later.", reason)
}

// Status is the HTTP status of the tab's page, or 0.
func (t *Tab) Status() int {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.nav.status
}
