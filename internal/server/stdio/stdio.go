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
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// MaxLine bounds a message.
const MaxLine = 4 << 20

// maxUnanswered stops the reading while a client sends but does not read.
const maxUnanswered = 256

// Transport is its own single connection.
type Transport struct {
	in    io.Reader
	lines chan line
	out   chan []byte
	done  chan struct{}
	once  sync.Once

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
	t := &Transport{in: in, lines: make(chan line), out: make(chan []byte), done: make(chan struct{}), unanswered: map[jsonrpc.ID]bool{}}
	t.changed = sync.NewCond(&t.mu)
	go t.writeLines(out)
	return t
}

// Connect implements mcp.Transport.
func (t *Transport) Connect(context.Context) (mcp.Connection, error) {
	go t.readLines()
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
		case <-t.done:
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
		case <-t.done:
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
		case <-t.done:
			return nil, io.EOF
		case next, ok := <-t.lines:
			if !ok {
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
	case <-t.done:
		return io.ErrClosedPipe
	}
}

// Close implements mcp.Connection.
func (t *Transport) Close() error {
	t.once.Do(func() {
		close(t.done)
		t.update(func() { t.closed = true })
	})
	return nil
}

// SessionID implements mcp.Connection.
func (t *Transport) SessionID() string { return "" }
