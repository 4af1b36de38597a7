package background

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

const (
	readyLine       = "ready\n"
	maxRequestBytes = 5 << 20
	// receipt tells a client that its request was read, before anything is done about it. To a JSON decoder it is white space.
	receipt = "\n"
)

// Server answers a session's calls.
type Server struct {
	Session
	// Flags has every flag, those at their defaults too.
	Flags Flags
	// Idle is how long after the last call it ends.
	Idle time.Duration
	// Call runs a tool. Its error must be fit to show.
	Call func(ctx context.Context, tool string, arguments json.RawMessage) (Result, error)

	mu      sync.Mutex
	running int
	timer   *time.Timer
}

// Claim waits until the session's earlier server has ended. Call release when the browser is closed.
func (s Session) Claim(ctx context.Context) (release func() error, err error) {
	binaryID() // of the file that runs, before it can be replaced
	lock, err := s.lock(ctx, ".lock")
	if err != nil {
		return nil, err
	}
	return lock.Close, nil
}

// Serve listens until ctx ends, the session is stopped or idle, or a call comes from another binary. Claim the session first.
func (s *Server) Serve(ctx context.Context, ready io.Writer) error {
	_ = os.Remove(s.path(".sock")) // that of a server which was killed
	listener, err := (&net.ListenConfig{}).Listen(ctx, "unix", s.path(".sock"))
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := os.Chmod(s.path(".sock"), 0o600); err != nil {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	fault.OnDone(ctx, func() { _ = listener.Close() })
	s.timer = fault.AfterFunc(s.Idle, end, nil)
	defer s.timer.Stop()
	if _, err := io.WriteString(ready, readyLine); err != nil {
		return err
	}
	var calls fault.Tasks
	defer calls.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return err
		}
		calls.Go(func() {
			defer conn.Close()
			defer s.busy()()
			s.handle(ctx, conn, end)
		}, nil)
	}
}

// handle reads a connection's request and answers it.
func (s *Server) handle(ctx context.Context, conn net.Conn, end func()) {
	var r request
	_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
	if json.NewDecoder(io.LimitReader(conn, maxRequestBytes)).Decode(&r) != nil {
		return
	}
	if _, err := io.WriteString(conn, receipt); err != nil {
		return
	}
	_ = json.NewEncoder(conn).Encode(s.answer(ctx, conn, r, end)) // the caller may have gone
}

// busy keeps the server from going idle until done is called.
func (s *Server) busy() (done func()) {
	count := func(n int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.running += n; s.running == 0 {
			s.timer.Reset(s.Idle)
		} else {
			s.timer.Stop()
		}
	}
	count(1)
	return func() { count(-1) }
}

func (s *Server) answer(ctx context.Context, conn net.Conn, r request, end func()) response {
	switch conflicts := s.Flags.conflicts(r.Flags); {
	case r.Stop:
		end()
		return response{}
	case r.Version != protocolVersion || r.Binary != binaryID() || ctx.Err() != nil:
		end()
		return response{Ending: true}
	case len(conflicts) > 0:
		return response{Error: fmt.Sprintf("the running session has another %s; leave it out, choose another --session, or run `seawall call --stop` first", strings.Join(conflicts, ", "))}
	case r.Tool == "":
		return response{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	_ = conn.SetReadDeadline(time.Time{})
	fault.Go(func() { // a caller who is interrupted hangs up
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}, nil)
	result, err := s.Call(ctx, r.Tool, r.Arguments)
	if err != nil {
		return response{Error: err.Error()}
	}
	return response{Result: result}
}
