//go:build apps

package host

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Traffic is what passed between the browser and an application, unredacted. WebSocket messages are not in it.
type Traffic struct {
	mu        sync.Mutex
	exchanges []*exchange
	cookies   []*http.Cookie
}

type exchange struct {
	url  string
	text bytes.Buffer // the request and then the response, each with its headers
}

// record starts a recording proxy in front of a server, and returns its URL.
func record(t testing.TB, server string) (*Traffic, string) {
	t.Helper()
	target, err := url.Parse(server)
	require.NoError(t, err)
	traffic := &Traffic{}
	transport := &http.Transport{DisableCompression: true}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding") // so that bodies can be searched
		},
		Transport:     recorder{traffic, transport},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // browsers abandon requests all the time
	})
	t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
		transport.CloseIdleConnections()
	})
	return traffic, proxy.URL
}

type recorder struct {
	traffic *Traffic
	next    http.RoundTripper
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	head, err := httputil.DumpRequest(request, true)
	if err != nil {
		return nil, err
	}
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	e := &exchange{url: request.URL.RequestURI()}
	fmt.Fprintf(&e.text, "%s\n\n%s\n", head, response.Status)
	_ = response.Header.Write(&e.text) // a buffer takes any write
	e.text.WriteString("\n")

	r.traffic.mu.Lock()
	defer r.traffic.mu.Unlock()
	r.traffic.exchanges = append(r.traffic.exchanges, e)
	r.traffic.cookies = append(r.traffic.cookies, response.Cookies()...)
	if response.StatusCode != http.StatusSwitchingProtocols {
		response.Body = recordedBody{response.Body, r.traffic, e}
	}
	return response, nil
}

// recordedBody copies a response as it is read, since a stream of events never ends.
type recordedBody struct {
	io.ReadCloser
	traffic  *Traffic
	exchange *exchange
}

func (b recordedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.traffic.mu.Lock()
	defer b.traffic.mu.Unlock()
	b.exchange.text.Write(p[:n])
	return n, err
}

// Text returns the requests whose path and query contain the text, with their responses.
func (t *Traffic) Text(urlContains string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all strings.Builder
	for _, e := range t.exchanges {
		if strings.Contains(e.url, urlContains) {
			fmt.Fprintf(&all, "%s\n\n", e.text.Bytes())
		}
	}
	return all.String()
}

// Cookies returns the values that the application gave to cookies whose names have the prefix.
func (t *Traffic) Cookies(prefix string) (values []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, cookie := range t.cookies {
		if strings.HasPrefix(cookie.Name, prefix) && cookie.MaxAge >= 0 && strings.Trim(cookie.Value, "%20 ") != "" {
			values = append(values, cookie.Value)
		}
	}
	return values
}

// refusingProxy starts an HTTP proxy that forwards nothing, and returns its URL.
func refusingProxy(t testing.TB) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Logf("the application tried to reach %s, and was refused", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}
