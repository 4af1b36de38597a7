package background

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/seawall/seawall/internal/fault"
)

// startTimeout bounds the wait for a server to start, or for the one before it to end.
const startTimeout = 30 * time.Second

// Client calls a session's server.
type Client struct {
	Session
	// Flags are those that the user gave. Any other keeps the value that the session has.
	Flags Flags
	// Unsaved names the flags whose values may hold a credential, and so are never written to a file.
	Unsaved []string
	// ServerArgs make this program run Serve.
	ServerArgs []string
	// Notes is told when a session had ended, and has been started anew.
	Notes io.Writer
}

var errNotRunning = errors.New("no server is running")

// send makes one request. errNotRunning means that it certainly had no effect.
func (s Session) send(ctx context.Context, r request) (answer response, err error) {
	r.Version, r.Binary = protocolVersion, binaryID()
	text, err := json.Marshal(r)
	if err != nil {
		return answer, err
	}
	if len(text) > maxRequestBytes {
		return answer, fmt.Errorf("the call is larger than %d MB", maxRequestBytes>>20)
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", s.path(".sock"))
	if err != nil {
		return answer, cmp.Or(ctx.Err(), errNotRunning)
	}
	defer conn.Close()
	defer fault.OnDone(ctx, func() { _ = conn.Close() })()
	if _, err = conn.Write(text); err != nil {
		return answer, cmp.Or(ctx.Err(), errNotRunning)
	}
	// A server that is ending drops the connections that it has not yet accepted, and they get no receipt.
	reader := bufio.NewReader(conn)
	if _, err = reader.Peek(len(receipt)); err != nil {
		return answer, cmp.Or(ctx.Err(), errNotRunning)
	}
	switch err = json.NewDecoder(reader).Decode(&answer); {
	case err != nil:
		return answer, cmp.Or(ctx.Err(), errors.New("the session ended during the call, which may or may not have been done"))
	case answer.Ending:
		return answer, errNotRunning
	case answer.Error != "":
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// Call runs a tool, and first starts the server if none runs.
func (c Client) Call(ctx context.Context, tool string, arguments json.RawMessage) (Result, error) {
	call := request{Flags: c.Flags, Tool: tool, Arguments: arguments}
	answer, err := c.send(ctx, call)
	if !errors.Is(err, errNotRunning) {
		return answer.Result, err
	}
	// Of several calls that come at once, one starts the server, and the others find it.
	starting, err := c.lock(ctx, ".start")
	if err != nil {
		return Result{}, err
	}
	if _, err = c.send(ctx, request{}); errors.Is(err, errNotRunning) {
		err = c.start(ctx)
	}
	if _ = starting.Close(); err != nil {
		return Result{}, err
	}
	answer, err = c.send(ctx, call)
	return answer.Result, err
}

func (s Session) lock(ctx context.Context, suffix string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(s.path(suffix))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("wait for the session's earlier server: %w", err)
	}
	return lock, nil
}

type savedFlags struct {
	Version int   `json:"version"`
	Flags   Flags `json:"flags"`
}

// resumedFlags returns those for a new server. A session that ended by itself keeps its flags, so that a call
// which leaves them out does not lose --allow-host. Flags that contradict them start afresh.
func (c Client) resumedFlags() (Flags, error) {
	var saved savedFlags
	text, err := os.ReadFile(c.path(".flags"))
	if err != nil || json.Unmarshal(text, &saved) != nil || saved.Version != protocolVersion {
		return c.Flags, nil //nolint:nilerr // there was no session
	}
	fmt.Fprintln(c.Notes, "seawall: the session had ended, so this call starts a new browser")
	flags := Flags{}
	maps.Copy(flags, saved.Flags)
	for name, value := range c.Flags {
		if was, ok := flags[name]; ok && !bytes.Equal(was, value) && !slices.Contains(c.Unsaved, name) {
			return c.Flags, nil
		}
		flags[name] = value
	}
	for _, name := range c.Unsaved {
		if flags[name] != nil && c.Flags[name] == nil {
			return nil, fmt.Errorf("the session had --%s, which is not kept; give it again, or run `seawall call --stop` first", name)
		}
	}
	return flags, nil
}

// start runs a server, and returns once it listens. The flags go to it through a pipe, since a command line is public.
func (c Client) start(ctx context.Context) error {
	flags, err := c.resumedFlags()
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(c.path(".log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	input, _ := json.Marshal(flags)                                                  // each value is JSON already
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, c.ServerArgs...) // it outlives this call
	cmd.Stdin, cmd.Stderr, cmd.SysProcAttr = bytes.NewReader(input), log, detached()
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != readyLine {
		_ = cmd.Wait()
		said, _ := os.ReadFile(log.Name())
		return errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(said)), "seawall: "), "the session's server did not start"))
	}
	saved := savedFlags{protocolVersion, maps.Clone(flags)}
	for _, name := range c.Unsaved {
		if saved.Flags[name] != nil {
			saved.Flags[name] = json.RawMessage(`""`)
		}
	}
	text, _ := json.Marshal(saved)
	return os.WriteFile(c.path(".flags"), text, 0o600)
}

// Stop ends the session, and returns once its browser has closed. It reports whether one was running.
func (s Session) Stop(ctx context.Context) (wasRunning bool, err error) {
	_, err = s.send(ctx, request{Stop: true})
	wasRunning = !errors.Is(err, errNotRunning)
	ended, err := s.lock(ctx, ".lock")
	if err != nil {
		return wasRunning, err
	}
	return wasRunning, errors.Join(os.RemoveAll(s.path(".flags")), os.RemoveAll(s.path(".sock")), ended.Close())
}
