package extension_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/extension"
	"github.com/seawall/seawall/protocol"
)

func TestSeawallRefusesWhatIsNotItsExtension(t *testing.T) {
	t.Parallel()
	browser := agenttest.NewOwnBrowser(t) // never started
	agenttest.New(t, protocol.Config{Extension: true, ExtensionPairing: browser.Pairing})
	pairing, err := extension.Load(browser.Pairing)
	require.NoError(t, err)
	// greet returns how the handshake ends.
	greet := func(origin string, port int, token string) string {
		socket, _, err := websocket.Dial(t.Context(), fmt.Sprintf("ws://127.0.0.1:%d/", pairing.Port), &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it.
		if err != nil {
			return err.Error()
		}
		defer func() { _ = socket.CloseNow() }()
		var reply []byte
		for _, message := range []string{fmt.Sprintf(`{"version":1,"nonce":"n","port":"%d"}`, port), fmt.Sprintf(`{"token":%q}`, token)} {
			require.NoError(t, socket.Write(t.Context(), websocket.MessageText, []byte(message)))
			if _, reply, err = socket.Read(t.Context()); err != nil {
				return err.Error()
			}
		}
		return string(reply)
	}
	defer http.DefaultClient.CloseIdleConnections()
	assert.Contains(t, greet("https://example.com", pairing.Port, pairing.Token), "403")
	assert.Contains(t, greet("chrome-extension://other", pairing.Port, "guess"), "not valid")
	assert.Contains(t, greet("chrome-extension://ours", pairing.Port+1, pairing.Token), "does not know itself by this port")
	assert.Contains(t, greet("chrome-extension://ours", pairing.Port, pairing.Token), `"id"`)
}

func TestTheExtensionRefusesWhatIsNotItsSeawall(t *testing.T) {
	t.Parallel()
	browser := agenttest.NewOwnBrowser(t)
	pairing, err := extension.Load(browser.Pairing)
	require.NoError(t, err)
	answers := make(chan string, 100)
	stranger := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		_, _, _ = socket.Read(r.Context())
		_ = socket.Write(r.Context(), websocket.MessageText, []byte(`{"proof":"00"}`))
		_, answer, _ := socket.Read(r.Context())
		answers <- string(answer)
	}))
	require.NoError(t, stranger.Listener.Close())
	stranger.Listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(pairing.Port))
	require.NoError(t, err)
	stranger.Start()
	defer stranger.Close()
	browser.Start("about:blank")
	defer browser.Stop()
	assert.Empty(t, <-answers, "it hangs up, and keeps its token")
}
