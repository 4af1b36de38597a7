package background

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newSession(t *testing.T) Session {
	dir, err := os.MkdirTemp("", "run") // short enough for a socket
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return Session{dir, "test"}
}

// serveOnce hands the session's first connection to handle, and then hangs up.
func serveOnce(t *testing.T, s Session, handle func(net.Conn)) {
	listener, err := net.Listen("unix", s.path(".sock"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			handle(conn)
			_ = conn.Close()
		}
	}()
}

func TestACallThatAnEndingServerDidNotTakeMayBeSentAgain(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	serveOnce(t, s, func(conn net.Conn) { _, _ = conn.Read(make([]byte, 1)) })
	_, err := s.send(t.Context(), request{Tool: "click"})
	assert.ErrorIs(t, err, errNotRunning)
}

func TestACallThatWasCutOffIsNotSentAgain(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	serveOnce(t, s, func(conn net.Conn) {
		server := Server{Session: s, Call: func(context.Context, string, json.RawMessage) (Result, error) {
			return Result{}, conn.Close() // as a crash would
		}}
		server.handle(t.Context(), conn, func() {})
	})
	_, err := s.send(t.Context(), request{Tool: "click"})
	assert.ErrorContains(t, err, "may or may not have been done")
}

func TestATooLargeCallIsRefusedByItsSize(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	server := Server{Session: s, Idle: time.Hour, Call: func(context.Context, string, json.RawMessage) (Result, error) {
		return Result{Text: "done"}, nil
	}}
	ready, announce := io.Pipe()
	go func() { _ = announce.CloseWithError(server.Serve(t.Context(), announce)) }()
	_, err := io.ReadFull(ready, make([]byte, len(readyLine)))
	require.NoError(t, err)

	call := func(size int) (Result, error) {
		return Client{Session: s}.Call(t.Context(), "type", json.RawMessage(`"`+strings.Repeat("a", size)+`"`))
	}
	_, err = call(maxRequestBytes)
	require.ErrorContains(t, err, "larger than 5 MB")
	result, err := call(maxRequestBytes - 1000)
	require.NoError(t, err)
	assert.Equal(t, "done", result.Text)
}
