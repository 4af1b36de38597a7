package netguard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"github.com/seawall/seawall/internal/fault"
)

const maxConnectReply = 64 << 10

var upstreamPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// upstream is the operator's own proxy. Its URL may hold a password, so no
// error repeats it.
type upstream struct {
	url *url.URL    // always has a port
	tls *tls.Config // nil trusts the system's roots
}

// parseUpstream returns nil for an empty URL.
func parseUpstream(rawURL string) (*upstream, error) {
	const hint = "write http://host:port, https://host:port or socks5://host:port, with any user:password@ percent-encoded"
	if rawURL = strings.TrimSpace(rawURL); rawURL == "" {
		return nil, nil
	}
	if !strings.Contains(rawURL, "://") {
		rawURL = "http://" + rawURL
	}
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil, errors.New("the upstream proxy is not a valid URL; " + hint)
	}
	port, ok := upstreamPorts[u.Scheme]
	if !ok {
		return nil, errors.New("the upstream proxy's scheme is not supported; " + hint)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the upstream proxy's URL takes no path or query; " + hint)
	}
	if u.Port() != "" {
		port = u.Port()
	}
	t, err := parseTarget(u.Hostname(), port)
	if err != nil {
		return nil, errors.New("the upstream proxy has no valid host and port; " + hint)
	}
	return &upstream{url: &url.URL{Scheme: u.Scheme, User: u.User, Host: t.String()}}, nil
}

func (u *upstream) isSOCKS() bool { return strings.HasPrefix(u.url.Scheme, "socks") }

// tunnel asks the upstream for a connection to t.
func (u *upstream) tunnel(ctx context.Context, t target) (net.Conn, error) {
	open := u.tunnelHTTP
	if u.isSOCKS() {
		open = u.tunnelSOCKS
	}
	conn, err := open(ctx, t)
	if err != nil {
		return nil, upstreamError(err)
	}
	return conn, nil
}

func upstreamError(err error) error { return fmt.Errorf("upstream proxy: %w", shorten(err)) }

func refusal(status int) error {
	if status == http.StatusProxyAuthRequired {
		return errors.New("credentials are missing or wrong (status 407)")
	}
	return fmt.Errorf("the connection was refused with status %d", status)
}

func (u *upstream) tunnelSOCKS(ctx context.Context, t target) (net.Conn, error) {
	var auth *proxy.Auth
	if user := u.url.User; user != nil {
		password, _ := user.Password()
		auth = &proxy.Auth{User: user.Username(), Password: password}
	}
	dialer, err := proxy.SOCKS5("tcp", u.url.Host, auth, new(net.Dialer))
	if err != nil {
		return nil, err
	}
	return dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", t.String())
}

func (u *upstream) tunnelHTTP(ctx context.Context, t target) (net.Conn, error) {
	dial := new(net.Dialer).DialContext
	if u.url.Scheme == "https" {
		dial = (&tls.Dialer{Config: u.tls}).DialContext
	}
	conn, err := dial(ctx, "tcp", u.url.Host)
	if err != nil {
		return nil, err
	}
	stop := fault.OnDone(ctx, func() { conn.Close() })
	early, err := u.requestTunnel(conn, t)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return withUnread(conn, early), nil
}

// requestTunnel sends CONNECT and returns the reader that took in the reply.
func (u *upstream) requestTunnel(conn net.Conn, t target) (*bufio.Reader, error) {
	request := fmt.Sprintf("CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n", t)
	if user := u.url.User; user != nil {
		password, _ := user.Password()
		request += "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)) + "\r\n"
	}
	if _, err := io.WriteString(conn, request+"\r\n"); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(io.LimitReader(conn, maxConnectReply))
	reply, err := http.ReadResponse(reader, nil) //nolint:bodyclose // What follows the header is the tunnel.
	if err != nil {
		return nil, errors.New("it gave no HTTP reply")
	}
	if reply.StatusCode/100 != 2 {
		return nil, refusal(reply.StatusCode)
	}
	return reader, nil
}

// withUnread puts the bytes that r has buffered back in front of conn.
func withUnread(conn net.Conn, r *bufio.Reader) net.Conn {
	if r.Buffered() == 0 {
		return conn
	}
	return &prefixedConn{conn, io.MultiReader(io.LimitReader(r, int64(r.Buffered())), conn)}
}

type prefixedConn struct {
	net.Conn
	reader io.Reader
}

func (c *prefixedConn) Read(b []byte) (int, error) { return c.reader.Read(b) }
