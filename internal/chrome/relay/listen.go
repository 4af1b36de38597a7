package relay

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/seawall/seawall/internal/extension"
	"github.com/seawall/seawall/internal/fault"
)

// Local names the browser of the user who runs seawall.
const Local = ""

// Listen waits for the Local browser on the first free port of its pairing, until stop is called.
func (r *Relay) Listen(pairing extension.Pairing) (stop func(), err error) {
	var listener net.Listener
	for offset := 0; listener == nil; offset++ {
		if offset == extension.Ports {
			return nil, fmt.Errorf("--extension: %d agents can use the browser at once, and no port is left for this one: %w", extension.Ports, err)
		}
		listener, err = net.Listen("tcp", netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), uint16(pairing.Port+offset)).String())
	}
	door := Door{Browser: Local, Credential: func() Credential { return Credential{Hash: HashOf(pairing.Token)} }}
	server := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { r.Accept(w, request, door) }),
		ReadHeaderTimeout: 5 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0), // net/http would print panics, which have not passed the firewall
	}
	var serving fault.Tasks
	serving.Go(func() { _ = server.Serve(listener) }, nil)
	return func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}
