package firewall_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type credentialTransport struct {
	http.RoundTripper
	credential string
}

func TestNoValuePrintsASecret(t *testing.T) {
	const short = "Zq7w" // short secrets are the ones that a firewall keeps whole
	fw, client, address := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, short+" and more") })
	fw.Learn(short)
	writer := fw.Writer(io.Discard)
	fmt.Fprint(writer, short)
	resp, err := client.Get(address)
	require.NoError(t, err)
	defer resp.Body.Close()
	_, err = io.ReadFull(resp.Body, make([]byte, len(short)))
	require.NoError(t, err)
	handler := fw.LogHandler(slog.DiscardHandler).WithAttrs([]slog.Attr{slog.String("pin", short)})

	type wrapper struct{ inner any }
	spellings := []string{short, fmt.Sprintf("%x", short), strings.Trim(fmt.Sprintf("%d", []byte(short)), "[]"), "0x5a, 0x71"}
	for _, v := range []any{fw, *fw, writer, resp.Body, handler, fw.Transport(credentialTransport{credential: short})} {
		for _, verb := range strings.Fields("%v %+v %#v %s %q %x %d %t %p %w") {
			for _, outer := range []any{v, wrapper{v}, &wrapper{v}, []any{v}} {
				printed := fmt.Sprintf(verb, outer)
				for _, spelling := range spellings {
					assert.NotContains(t, printed, spelling, "%T with %s", v, verb)
				}
			}
		}
	}
}
