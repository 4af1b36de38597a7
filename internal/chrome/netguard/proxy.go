package netguard

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

const (
	maxFailures      = 256
	handshakeTimeout = 10 * time.Second
	// drainTimeout is how long one side of a tunnel may go on after the other ends.
	drainTimeout = 5 * time.Second
)

// openProxies holds the netip.AddrPort of every Proxy in the process. A browser
// that reached another session's proxy could borrow its policy and upstream.
var openProxies sync.Map

// Proxy enforces a Policy for one browser session. It speaks SOCKS5, or HTTP
// when its upstream does. It never opens TLS and never makes up a response.
type Proxy struct {
	policy  *Policy
	network network
	route   route
	addr    netip.AddrPort

	ctx    context.Context // ends at Close
	cancel context.CancelFunc
	tasks  fault.Tasks

	mu       sync.Mutex
	failures []failure // oldest first
}

type failure struct {
	target target
	err    error
}

// Listen starts a proxy on loopback, whose connections go out by a route.
func Listen(policy *Policy, out Route) (*Proxy, error) {
	parsed, err := out.parse()
	if err != nil {
		return nil, err
	}
	return listen(policy, parsed, systemNetwork)
}

func listen(policy *Policy, out route, n network) (*Proxy, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: loopback4.AsSlice()})
	if err != nil {
		return nil, fmt.Errorf("start the network proxy: %w", err)
	}
	p := &Proxy{policy: policy, network: n, route: out}
	p.addr = netip.AddrPortFrom(loopback4, listener.Addr().(*net.TCPAddr).AddrPort().Port())
	p.ctx, p.cancel = context.WithCancel(context.Background())
	openProxies.Store(p.addr, p)
	p.tasks.Go(func() {
		<-p.ctx.Done()
		listener.Close()
		openProxies.CompareAndDelete(p.addr, p)
	}, nil)
	serve := p.serveSOCKS
	if p.speaksHTTP() {
		serve = p.serveHTTP
	}
	p.tasks.Go(func() { serve(listener) }, func(error) { p.cancel() })
	return p, nil
}

func (p *Proxy) speaksHTTP() bool { return p.route.needsHTTPFront() }

// URL returns the value for Chromium's proxy-server setting.
func (p *Proxy) URL() string {
	if p.speaksHTTP() {
		return "http://" + p.addr.String()
	}
	return "socks5://" + p.addr.String()
}

// Close ends every connection and waits for the proxy's goroutines. It may be
// called more than once.
func (p *Proxy) Close() {
	p.cancel()
	p.tasks.Wait()
}

// Failure says why the latest connection to hostport failed: a *BlockedError or
// a short dial error. It is nil after a success. The cause is recorded before
// the browser learns of the failure, and only the most recent are kept.
func (p *Proxy) Failure(hostport string) error {
	t, err := parseHostPort(hostport)
	if err != nil {
		return &BlockedError{Reason: reasonInvalid}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.failures {
		if f.target == t {
			return f.err
		}
	}
	return nil
}

func (p *Proxy) record(t target, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures = slices.DeleteFunc(p.failures, func(f failure) bool { return f.target == t })
	if err == nil {
		return
	}
	if len(p.failures) == maxFailures {
		p.failures = slices.Delete(p.failures, 0, 1)
	}
	p.failures = append(p.failures, failure{t, err})
}

// connect opens a connection to t if the policy allows it, and records the outcome.
func (p *Proxy) connect(t target) (net.Conn, error) {
	const httpPort = 80 // a tunnel does not say what it carries
	return p.connectThrough(p.route.upstreamFor(t, t.port == httpPort), t)
}

func (p *Proxy) connectThrough(up *upstream, t target) (conn net.Conn, err error) {
	ctx, cancel := context.WithTimeout(p.ctx, connectTimeout)
	defer cancel()
	if up == nil {
		conn, err = p.network.connect(ctx, p.policy, t)
	} else if err = p.checkForUpstream(ctx, t); err == nil {
		conn, err = up.tunnel(ctx, t)
	}
	p.record(t, err)
	return conn, err
}

// closeWith closes c when ctx ends or the returned function is called.
func closeWith(ctx context.Context, c io.Closer) func() {
	stop := fault.OnDone(ctx, func() { c.Close() })
	return func() {
		stop()
		c.Close()
	}
}

// relay copies bytes both ways until both sides have ended.
func relay(a, b net.Conn) {
	var other fault.Tasks
	other.Go(func() { copyOneWay(a, b) }, func(error) { a.Close() })
	copyOneWay(b, a)
	other.Wait()
}

func copyOneWay(dst, src net.Conn) {
	_, err := io.Copy(dst, src)
	if tcp, ok := dst.(*net.TCPConn); ok && err != nil {
		// Pass a reset on as a reset, or a cut response would look whole.
		_ = tcp.SetLinger(0)
	}
	if half, ok := dst.(interface{ CloseWrite() error }); ok && err == nil {
		_ = half.CloseWrite()
		_ = dst.SetReadDeadline(time.Now().Add(drainTimeout))
		return
	}
	dst.Close()
}
