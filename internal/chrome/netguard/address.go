package netguard

import (
	"net"
	"net/netip"
	"slices"
)

// class says how much care an address needs.
type class int

const (
	public    class = iota
	private         // loopback, and whatever else the internet does not route
	linkLocal       // link-local and cloud metadata addresses
)

var (
	loopback4 = netip.MustParseAddr("127.0.0.1")
	loopback6 = netip.IPv6Loopback()

	linkLocalRanges = prefixes(
		"169.254.0.0/16", "fe80::/10",
		"100.100.100.200/32",     // Alibaba Cloud
		"168.63.129.16/32",       // Azure
		"192.0.0.192/32",         // Oracle Cloud
		"fd00:c1::a9fe:a9fe/128", // Oracle Cloud
		"fd00:ec2::/64",          // AWS
		"fd20:ce::254/128",       // Google Cloud
		"fd00:42::42/128",        // Scaleway
		"fd00:a9fe:a9fe::1/128",  // Akamai
	)
	privateRanges = prefixes(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12",
		"192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3",
		"::/8", "100::/64", "2001::/32", "fc00::/7", "fec0::/10", "ff00::/8",
	)

	// embedsIPv4 are the IPv6 ranges whose last four bytes are an IPv4 address.
	embedsIPv4 = prefixes("::/96", "::ffff:0:0:0/96", "64:ff9b::/96")
	localNAT64 = netip.MustParsePrefix("64:ff9b:1::/48")
	sixToFour  = netip.MustParsePrefix("2002::/16")

	// metadataNames are refused by name too, for when another party resolves them.
	metadataNames = []string{"metadata.google.internal", "metadata.goog", "instance-data.ec2.internal", "metadata.tencentyun.com"}
)

func prefixes(texts ...string) []netip.Prefix {
	out := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		out[i] = netip.MustParsePrefix(text)
	}
	return out
}

func within(ranges []netip.Prefix, a netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(a) })
}

// reach returns the address at which a connection to a ends up.
func reach(a netip.Addr) netip.Addr {
	a = a.WithZone("").Unmap()
	b := a.As16()
	switch {
	case a == netip.IPv6Unspecified() || a == loopback6:
		return loopback6
	case within(embedsIPv4, a):
		a = netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(a):
		a = netip.AddrFrom4([4]byte(b[2:6]))
	case localNAT64.Contains(a):
		// A site lays this range out as it likes, so it stays private unless
		// the usual layout makes it something worse.
		if v4 := netip.AddrFrom4([4]byte(b[12:])); within(linkLocalRanges, v4) {
			a = v4
		}
	}
	if a.IsUnspecified() {
		return loopback4
	}
	return a
}

// classify takes an address that reach returned.
func classify(a netip.Addr) class {
	switch {
	case within(linkLocalRanges, a):
		return linkLocal
	case within(privateRanges, a):
		return private
	}
	return public
}

// onThisMachine reports whether a belongs to one of the machine's interfaces.
// When they cannot be listed it says yes.
func onThisMachine(a netip.Addr) bool {
	if a.IsLoopback() {
		return true
	}
	addrs, err := net.InterfaceAddrs()
	if err != nil {
		return true
	}
	return slices.ContainsFunc(addrs, func(local net.Addr) bool {
		network, ok := local.(*net.IPNet)
		return ok && network.IP.Equal(a.AsSlice())
	})
}
