// Package stdio is an MCP transport over a pair of streams. Unlike the SDK's own,
// it survives a bad line, answers all that was read before the input ended, and
// hands on a tool call only when the one before it has its place in line.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
)

// MaxLine bounds a message.
const MaxLine = 4 << 20

// maxUnanswered stops the reading while a client sends but does not read.
const maxUnanswered = 256

// Transport is its own single connection.
type Transport struct {
	in    io.Reader
	pipe  io.Writer // where the answers go
	lines chan line
	out   chan []byte
	open  context.Context // ends when the transport closes
	close context.CancelFunc

	mu         sync.Mutex
	changed    *sync.Cond
	closed     bool
	unanswered map[jsonrpc.ID]bool
	unwritten  int
	admitting  jsonrpc.ID // the tool call that has yet to take its place
}

type line struct {
	text    []byte
	tooLong bool
}

// New returns a transport. It writes until it is closed.
func New(in io.Reader, out io.Writer) *Transport {
	t := &Transport{in: in, pipe: out, lines: make(chan line), out: make(chan []byte), unanswered: map[jsonrpc.ID]bool{}}
	t.open, t.close = context.WithCancel(context.Background())
	t.changed = sync.NewCond(&t.mu)
	fault.Go(func() { t.writeLines(out) }, t.closeAfterPanic)
	return t
}

// Connect implements mcp.Transport.
func (t *Transport) Connect(context.Context) (mcp.Connection, error) {
	fault.Go(t.readLines, t.closeAfterPanic)
	return t, nil
}

// The streams cannot be interrupted, so each has a goroutine that Close can leave behind.

func (t *Transport) readLines() {
	defer close(t.lines)
	reader := bufio.NewReaderSize(t.in, 64<<10)
	var next line
	for {
		part, err := reader.ReadSlice('\n')
		if next.tooLong = next.tooLong || len(next.text)+len(bytes.TrimRight(part, "\r\n")) > MaxLine; !next.tooLong {
			next.text = append(next.text, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		select {
		case t.lines <- next:
		case <-t.open.Done():
			return
		}
		if next = (line{}); err != nil {
			return
		}
	}
}

func (t *Transport) writeLines(out io.Writer) {
	for {
		select {
		case text := <-t.out:
			if _, err := out.Write(append(text, '\n')); err != nil {
				_ = t.Close()
			}
			t.update(func() { t.unwritten-- })
		case <-t.open.Done():
			return
		}
	}
}

func (t *Transport) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.changed.Broadcast()
}

func (t *Transport) await(done func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for !t.closed && !done() {
		t.changed.Wait()
	}
}

// Admitted says that the tool call last read has its place in its session's queue.
func (t *Transport) Admitted() { t.update(func() { t.admitting = jsonrpc.ID{} }) }

// Read implements mcp.Connection.
func (t *Transport) Read(context.Context) (jsonrpc.Message, error) {
	for {
		t.await(func() bool { return !t.admitting.IsValid() && len(t.unanswered)+t.unwritten < maxUnanswered })
		select {
		case <-t.open.Done():
			return nil, io.EOF
		case next, ok := <-t.lines:
			if !ok {
				// A client may close its input and still read the answers. One that has exited reads nothing.
				fault.Go(t.closeOnHangUp, t.closeAfterPanic)
				t.await(func() bool { return len(t.unanswered)+t.unwritten == 0 })
				return nil, io.EOF
			}
			if message := t.accept(next); message != nil {
				return message, nil
			}
		}
	}
}

// accept returns the line's message, or answers the line itself and returns nil.
func (t *Transport) accept(l line) jsonrpc.Message {
	text := bytes.TrimSpace(bytes.TrimPrefix(l.text, []byte("\uFEFF")))
	switch {
	case l.tooLong:
		return t.refuse(text, jsonrpc.CodeParseError, "the line is longer than 4 MiB")
	case len(text) == 0:
		return nil
	case !json.Valid(text):
		return t.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
	}
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		return t.refuse(text, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
	}
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.ID.IsValid() {
		return message
	}
	var repeated bool
	t.update(func() {
		if repeated = t.unanswered[request.ID]; !repeated {
			if t.unanswered[request.ID] = true; request.Method == "tools/call" {
				t.admitting = request.ID
			}
		}
	})
	if repeated {
		return t.refuse(nil, jsonrpc.CodeInvalidRequest, "a request with that id is still in progress")
	}
	return message
}

// refuse answers with an error, under the request's id if that can be told.
func (t *Transport) refuse(text []byte, code int, reason string) jsonrpc.Message {
	id := "null"
	if found := gjson.GetBytes(text, "id"); (found.Type == gjson.Number || found.Type == gjson.String) && len(found.Raw) < 100 && json.Valid([]byte(found.Raw)) {
		id = found.Raw
	}
	t.update(func() { t.unwritten++ })
	_ = t.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, code, reason))
	return nil
}

// Write implements mcp.Connection.
func (t *Transport) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.update(func() {
		t.unwritten++
		if response, ok := message.(*jsonrpc.Response); ok {
			if delete(t.unanswered, response.ID); response.ID == t.admitting {
				t.admitting = jsonrpc.ID{} // it never reached a tool
			}
		}
	})
	return t.send(text)
}

func (t *Transport) send(text []byte) error {
	select {
	case t.out <- text:
		return nil
	case <-t.open.Done():
		return io.ErrClosedPipe
	}
}

// Close implements mcp.Connection.
func (t *Transport) Close() error {
	t.close()
	t.update(func() { t.closed = true })
	return nil
}

// Context ends when the transport closes. Nobody is then left to read an answer.
func (t *Transport) Context() context.Context { return t.open }

func (t *Transport) closeAfterPanic(error) { _ = t.Close() }

// closeOnHangUp closes the transport when nothing reads its output any more.
func (t *Transport) closeOnHangUp() {
	file, ok := t.pipe.(*os.File)
	if !ok {
		return
	}
	check := time.NewTicker(20 * time.Millisecond)
	defer check.Stop()
	for !hungUp(file) {
		select {
		case <-check.C:
		case <-t.open.Done():
			return
		}
	}
	_ = t.Close()
}

// SessionID implements mcp.Connection.
func (t *Transport) SessionID() string { return "" }
