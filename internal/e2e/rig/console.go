package rig

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Console speaks to a console's socket, as its page does.
type Console struct {
	t       testing.TB
	socket  *websocket.Conn
	session string
	heard   strings.Builder
}

// OpenConsole connects with the credential in an address's fragment.
func OpenConsole(t testing.TB, address string) *Console {
	origin, credential, _ := strings.Cut(address, "/#")
	socket, _, err := websocket.Dial(t.Context(), origin+"/socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it.
	require.NoError(t, err)
	socket.SetReadLimit(-1)
	c := &Console{t: t, socket: socket}
	t.Cleanup(c.Close)
	c.Do("", `,"credential":%q`, credential)
	return c
}

// Close drops the connection.
func (c *Console) Close() { _ = c.socket.CloseNow() }

// Do sends a command about the watched session. The format gives its other fields, each after a comma.
func (c *Console) Do(command, format string, args ...any) {
	require.NoError(c.t, c.socket.Write(c.t.Context(), websocket.MessageText, fmt.Appendf(nil, `{"do":%q,"session":%q%s}`, command, c.session, fmt.Sprintf(format, args...))))
}

// Watch chooses the first session, and returns the state in which it was found.
func (c *Console) Watch() gjson.Result {
	state := c.AwaitText(`"sessions":[{`).Get("state")
	c.session = state.Get("sessions.0.id").Str
	c.Do("watch", "")
	return state
}

// Next returns the next message.
func (c *Console) Next() (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	_, message, err := c.socket.Read(ctx)
	c.heard.Write(message)
	return gjson.ParseBytes(message), err
}

// Await reads until a message has something at a gjson path, and returns that.
func (c *Console) Await(path string) gjson.Result {
	c.t.Helper()
	return c.await(path, func(message gjson.Result) bool { return message.Get(path).Exists() }).Get(path)
}

// AwaitText reads until a message holds a text, and returns the message.
func (c *Console) AwaitText(text string) gjson.Result {
	c.t.Helper()
	return c.await(text, func(message gjson.Result) bool { return strings.Contains(message.Raw, text) })
}

func (c *Console) await(what string, found func(gjson.Result) bool) gjson.Result {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; {
		message, err := c.Next()
		require.NoError(c.t, err, "waiting for %s", what)
		if found(message) {
			return message
		}
		require.True(c.t, time.Now().Before(deadline), "waiting for %s", what)
	}
}

// Refused reports whether the next thing to come is the console's refusal of the credential.
func (c *Console) Refused() bool {
	_, err := c.Next()
	return websocket.CloseStatus(err) == 4401
}

// Heard is every message so far.
func (c *Console) Heard() string { return c.heard.String() }
