package firewall

import (
	"io"
	"net/http"
)

// Transport returns a transport that teaches the firewall the secrets in the
// URLs, headers, cookies and bodies that pass through next, or through
// [http.DefaultTransport] if next is nil. It redacts nothing: the server and
// the caller get the same bytes as without it.
//
// A body is learned from as it is read, before Read returns, and is never read
// ahead, so streams flow as they did. What nobody reads is not learned. A body
// that next leaves compressed is learned from at its end, if it is gzip or
// deflate, up to its first MiB. The traffic of an upgraded connection, such as
// a WebSocket, is not seen.
//
// Put it below any transport that adds credentials, so that it sees them.
func (f *Firewall) Transport(next http.RoundTripper) http.RoundTripper {
	if next == nil {
		next = http.DefaultTransport
	}
	return &transport{f, func() http.RoundTripper { return next }}
}

type transport struct {
	firewall *Firewall
	next     func() http.RoundTripper // a function, so that fmt cannot print credentials that it holds
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	learner := t.firewall.learner()
	if req.URL != nil {
		learner.URL(req.URL.String())
	}
	t.firewall.learnHeader(req.Header)
	sent := t.watchRequest(req)
	resp, err := t.next().RoundTrip(sent)
	if resp == nil {
		return nil, err
	}
	if resp.Request == sent {
		resp.Request = req
	}
	t.firewall.learnHeader(resp.Header)
	// The body of an upgraded connection is also a writer, and must stay one.
	if _, upgraded := resp.Body.(io.Writer); hasBody(resp.Body) && !upgraded {
		resp.Body = watchBody(resp.Body, resp.Header, resp.ContentLength, learner.ResponseBody,
			func() { t.firewall.learnHeader(resp.Trailer) })
	}
	return resp, err
}

// watchRequest returns a copy of the request whose body is learned from as it is sent.
func (t *transport) watchRequest(req *http.Request) *http.Request {
	if !hasBody(req.Body) {
		return req
	}
	watch := func(body io.ReadCloser) io.ReadCloser {
		return watchBody(body, req.Header, req.ContentLength, t.firewall.learner().RequestBody,
			func() { t.firewall.learnHeader(req.Trailer) })
	}
	sent := *req
	sent.Body = watch(req.Body)
	if req.GetBody != nil {
		sent.GetBody = func() (io.ReadCloser, error) {
			body, err := req.GetBody()
			if err != nil || !hasBody(body) {
				return body, err
			}
			return watch(body), nil
		}
	}
	return &sent
}

func hasBody(body io.ReadCloser) bool { return body != nil && body != http.NoBody }

// CloseIdleConnections passes on the call from [http.Client.CloseIdleConnections].
func (t *transport) CloseIdleConnections() {
	if next, ok := t.next().(interface{ CloseIdleConnections() }); ok {
		next.CloseIdleConnections()
	}
}
