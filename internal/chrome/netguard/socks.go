package netguard

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

// Values from RFC 1928.
const (
	socksVersion = 5
	socksNoAuth  = 0
	socksConnect = 1

	socksIPv4 = 1
	socksName = 3
	socksIPv6 = 4

	socksSucceeded = 0
	socksFailed    = 1
)

var errSOCKS = errors.New("not a SOCKS5 CONNECT request")

func (p *Proxy) serveSOCKS(listener net.Listener) {
	for p.ctx.Err() == nil {
		client, err := listener.Accept()
		if err != nil {
			// Either the proxy is closing or descriptors ran out for a moment.
			select {
			case <-p.ctx.Done():
			case <-time.After(50 * time.Millisecond):
			}
			continue
		}
		p.tasks.Go(func() { p.handleSOCKS(client) }, nil) // a panic closes this one connection
	}
}

func (p *Proxy) handleSOCKS(client net.Conn) {
	defer closeWith(p.ctx, client)()
	_ = client.SetDeadline(time.Now().Add(handshakeTimeout))
	t, err := readSOCKSRequest(client)
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	server, err := p.connect(t)
	if err != nil {
		_ = writeSOCKSReply(client, socksFailed)
		return
	}
	defer closeWith(p.ctx, server)()
	if writeSOCKSReply(client, socksSucceeded) == nil {
		relay(client, server)
	}
}

func writeSOCKSReply(w io.Writer, code byte) error {
	_, err := w.Write([]byte{socksVersion, code, 0, socksIPv4, 0, 0, 0, 0, 0, 0})
	return err
}

// readSOCKSRequest answers the greeting and reads the request, and not a byte more.
func readSOCKSRequest(client io.ReadWriter) (target, error) {
	var err error
	read := func(n int) []byte {
		b := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, b)
		}
		return b
	}
	greeting := read(2)
	if greeting[0] != socksVersion || !slices.Contains(read(int(greeting[1])), socksNoAuth) || err != nil {
		return target{}, errSOCKS
	}
	_, err = client.Write([]byte{socksVersion, socksNoAuth})
	head := read(4)
	if head[0] != socksVersion || head[1] != socksConnect {
		return target{}, errSOCKS
	}
	var hostText string
	switch head[3] {
	case socksIPv4:
		hostText = netip.AddrFrom4([4]byte(read(4))).String()
	case socksIPv6:
		hostText = netip.AddrFrom16([16]byte(read(16))).String()
	case socksName:
		hostText = string(read(int(read(1)[0])))
	default:
		return target{}, errSOCKS
	}
	port := binary.BigEndian.Uint16(read(2))
	if err != nil {
		return target{}, errSOCKS
	}
	return parseTarget(hostText, strconv.Itoa(int(port)))
}
