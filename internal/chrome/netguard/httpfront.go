package netguard

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"
)

// serveHTTP is the front for an HTTP upstream. Many of those refuse CONNECT to
// port 80, so plain requests are passed on as requests.
func (p *Proxy) serveHTTP(listener net.Listener) {
	upstream := &http.Transport{
		Proxy:               http.ProxyURL(p.route.plain.url),
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:     p.route.plain.tls,
		TLSHandshakeTimeout: connectTimeout,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 6,
		IdleConnTimeout:     30 * time.Second,
	}
	defer upstream.CloseIdleConnections()
	direct := upstream.Clone()
	direct.Proxy, direct.DialContext = nil, func(_ context.Context, _, hostport string) (net.Conn, error) {
		t, err := parseHostPort(hostport)
		if err != nil {
			return nil, err
		}
		return p.connectThrough(nil, t)
	}
	defer direct.CloseIdleConnections()

	var conns sync.WaitGroup
	defer conns.Wait()
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conns.Add(1) // outlasts the connection's own count if it is hijacked
			defer conns.Done()
			if r.Method == http.MethodConnect {
				p.handleConnect(w, r)
			} else {
				p.forward(upstream, direct, w, r)
			}
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				conns.Add(1)
			case http.StateClosed, http.StateHijacked:
				conns.Done()
			}
		},
		BaseContext:       func(net.Listener) context.Context { return p.ctx },
		ReadHeaderTimeout: handshakeTimeout,
		ErrorLog:          discardLog,
	}
	_ = server.Serve(listener) // returns when Close closes the listener
	server.Close()
}

// discardLog keeps URLs, which have not passed the firewall, off stderr.
var discardLog = log.New(io.Discard, "", 0)

func (p *Proxy) handleConnect(w http.ResponseWriter, r *http.Request) {
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer closeWith(p.ctx, client)()
	t, err := parseHostPort(r.Host)
	if err != nil {
		return
	}
	server, err := p.connect(t)
	if err != nil {
		// A browser shows no page for a refused CONNECT, only a network error.
		_, _ = io.WriteString(client, "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
		return
	}
	defer closeWith(p.ctx, server)()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		relay(withUnread(client, buffered.Reader), server)
	}
}

// forward passes one plain request on. On any failure it drops the
// connection, since a response would look like the site's own.
func (p *Proxy) forward(upstream, direct http.RoundTripper, w http.ResponseWriter, r *http.Request) {
	t, err := urlTarget(r.URL)
	if err != nil || r.URL.Scheme != "http" {
		panic(http.ErrAbortHandler)
	}
	transport, bypasses := upstream, p.route.upstreamFor(t, true) == nil
	if bypasses {
		transport = direct // which applies the policy as it dials
	} else if err := p.checkForUpstream(r.Context(), t); err != nil {
		p.record(t, err)
		panic(http.ErrAbortHandler)
	}
	// Keep net/http from adding headers that the site did not send.
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
	forwarder := httputil.ReverseProxy{
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      discardLog,
		Rewrite: func(pr *httputil.ProxyRequest) {
			// Undo what ReverseProxy tidies on behalf of a server.
			pr.Out.URL.RawQuery = pr.In.URL.RawQuery
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				if values, ok := pr.In.Header[name]; ok {
					pr.Out.Header[name] = values
				}
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusProxyAuthRequired && !bypasses {
				return refusal(response.StatusCode)
			}
			p.record(t, nil)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil && !bypasses {
				p.record(t, upstreamError(err))
			}
			panic(http.ErrAbortHandler)
		},
	}
	forwarder.ServeHTTP(w, r)
}
