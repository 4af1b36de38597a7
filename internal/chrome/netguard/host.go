package netguard

import (
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// host is a normalised name or a literal address, never both.
type host struct {
	name string
	addr netip.Addr
}

// target is where a request wants to go.
type target struct {
	host
	port uint16
}

var (
	errHost = errors.New("not a host name or an IP address")
	errPort = errors.New("the port must be a number from 1 to 65535")

	browserIDNA = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.BidiRule())
)

// parseHost reads a host, without brackets, the way a browser does.
func parseHost(text string) (host, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return host{addr: addr.WithZone("")}, nil
	}
	name := text
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		var err error
		if name, err = browserIDNA.ToASCII(text); err != nil {
			return host{}, errHost
		}
	}
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	if len(name) > 253 {
		return host{}, errHost
	}
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return host{}, errHost
		}
	}
	last := labels[len(labels)-1]
	if _, err := parseIPv4Number(last); err == nil || strings.Trim(last, "0123456789") == "" {
		addr, err := parseLooseIPv4(labels)
		return host{addr: addr}, err
	}
	return host{name: name}, nil
}

// parseLooseIPv4 reads the spellings that URLs allow, such as 127.1 and 0x7f000001.
func parseLooseIPv4(parts []string) (netip.Addr, error) {
	if len(parts) > 4 {
		return netip.Addr{}, errHost
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 8 * (4 - i)
		}
		n, err := parseIPv4Number(part)
		if err != nil || n>>bits != 0 {
			return netip.Addr{}, errHost
		}
		value = value<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), nil
}

func parseIPv4Number(text string) (uint64, error) {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return strconv.ParseUint("0"+digits, 16, 64)
	}
	if strings.HasPrefix(text, "0") {
		return strconv.ParseUint(text, 8, 64)
	}
	return strconv.ParseUint(text, 10, 64)
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, errPort
	}
	return uint16(port), nil
}

func parseTarget(hostText, portText string) (target, error) {
	h, err := parseHost(hostText)
	if err != nil {
		return target{}, err
	}
	port, err := parsePort(portText)
	return target{h, port}, err
}

func parseHostPort(text string) (target, error) {
	hostText, portText, err := net.SplitHostPort(text)
	if err != nil {
		return target{}, errHost
	}
	return parseTarget(hostText, portText)
}

func (h host) isLocalhost() bool {
	return h.name == "localhost" || strings.HasSuffix(h.name, ".localhost")
}

// known returns the addresses that h stands for without DNS, if any.
func (h host) known() []netip.Addr {
	switch {
	case h.addr.IsValid():
		return []netip.Addr{h.addr}
	case h.isLocalhost():
		return []netip.Addr{loopback4, loopback6}
	}
	return nil
}

func (t target) String() string {
	if t.addr.IsValid() {
		return netip.AddrPortFrom(t.addr, t.port).String()
	}
	return t.name + ":" + strconv.Itoa(int(t.port))
}
