package netguard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

const (
	connectTimeout = 20 * time.Second
	// nextAddressDelay is how long one address gets before the next is tried beside it.
	nextAddressDelay = 250 * time.Millisecond
)

// network is the package's way out to the world; tests replace it.
type network struct {
	resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	dial    func(ctx context.Context, addr netip.AddrPort) (net.Conn, error)
}

var systemNetwork = network{
	resolve: func(ctx context.Context, name string) ([]netip.Addr, error) {
		return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	},
	dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", addr.String())
	},
}

// connect resolves t once and dials only the addresses that the policy admits.
func (n network) connect(ctx context.Context, p *Policy, t target) (net.Conn, error) {
	if err := p.checkHost(t); err != nil {
		return nil, err
	}
	addrs := t.known()
	if addrs == nil {
		var err error
		if addrs, err = n.resolve(ctx, t.name); err != nil || len(addrs) == 0 {
			return nil, errors.New("the host name could not be resolved")
		}
	}
	addrs, err := p.admit(t, addrs)
	if err != nil {
		return nil, err
	}
	conn, err := n.dialAny(ctx, addrs, t.port)
	if err != nil {
		return nil, shorten(err)
	}
	return conn, nil
}

// dialAny returns the first connection that opens, or the first error. Attempts
// overlap, so that a dead address family costs little.
func (n network) dialAny(ctx context.Context, addrs []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts := make(chan attempt)
	var winner net.Conn
	var firstErr error
	for pending := 0; pending > 0 || len(addrs) > 0; {
		var next <-chan time.Time
		if len(addrs) > 0 {
			addr := netip.AddrPortFrom(addrs[0].Unmap(), port)
			fault.Go(func() {
				conn, err := n.dial(ctx, addr)
				attempts <- attempt{conn, err}
			}, func(err error) { attempts <- attempt{err: err} })
			addrs, pending, next = addrs[1:], pending+1, time.After(nextAddressDelay)
		}
		select {
		case <-next:
		case a := <-attempts:
			pending--
			switch {
			case a.err == nil && winner == nil:
				winner, addrs = a.conn, nil
				cancel()
			case a.err == nil:
				a.conn.Close()
			case firstErr == nil:
				firstErr = a.err
			}
		}
	}
	if winner == nil {
		return nil, firstErr
	}
	return winner, nil
}

// shorten keeps an error's cause, such as "connection refused", and drops the
// addresses that package net puts around it.
func shorten(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("the host name could not be resolved")
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return errors.New("the connection timed out")
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
