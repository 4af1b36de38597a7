package relay

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/seawall/seawall/internal/fault"
)

// silenceLimit is how long a browser may say nothing. Its extension pings every few seconds.
const silenceLimit = time.Minute

// link is one browser's WebSocket. Each message is a channel's name, a space and a CDP message, or several if takesLines.
type link struct {
	socket     *websocket.Conn
	instance   string // the browser's own id
	credential string // the ID of what let it in
	takesLines bool   // a message to it may have several CDP messages, one on each line
	life       context.Context
	end        context.CancelFunc

	mu       sync.Mutex
	opened   int
	channels map[string]*channel
}

// serve hands out the browser's messages until the link ends.
func (l *link) serve() {
	defer l.end()
	silent := fault.AfterFunc(silenceLimit, l.end, nil)
	defer silent.Stop()
	buffer := make([]byte, 32<<10)
	for {
		_, reader, err := l.socket.Reader(l.life)
		var text strings.Builder
		if err == nil {
			_, err = io.CopyBuffer(&text, reader, buffer)
		}
		if err != nil {
			return
		}
		silent.Reset(silenceLimit)
		name, message, _ := strings.Cut(text.String(), " ")
		l.mu.Lock()
		c := l.channels[name]
		l.mu.Unlock()
		if c != nil {
			select {
			case c.inbox <- message:
			case <-c.life.Done():
			}
		}
	}
}

func (l *link) open(session string) *channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.opened++
	c := &channel{link: l, name: strings.ReplaceAll(session, " ", "_") + "/" + strconv.Itoa(l.opened), inbox: make(chan string, 64)}
	c.life, c.end = context.WithCancel(l.life)
	l.channels[c.name] = c
	return c
}

// channel is one session's CDP connection.
type channel struct {
	link  *link
	name  string
	inbox chan string
	life  context.Context
	end   context.CancelFunc

	sending sync.Mutex // keeps a message from following "close", which would open the channel again
}

func (c *channel) Send(message []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	if err := c.life.Err(); err != nil {
		return err
	}
	return c.link.socket.Write(c.link.life, websocket.MessageText, append([]byte(c.name+" "), message...))
}

// Join puts each request on a line of one message, since every message costs the browser a task in two processes.
func (c *channel) Join(requests [][]byte) [][]byte {
	if !c.link.takesLines {
		return requests
	}
	return [][]byte{bytes.Join(requests, []byte("\n"))}
}

func (c *channel) Read() (string, error) {
	select {
	case message := <-c.inbox:
		return message, nil
	case <-c.life.Done():
		return "", io.EOF
	}
}

func (c *channel) Close() error {
	c.end()
	c.link.mu.Lock()
	delete(c.link.channels, c.name)
	c.link.mu.Unlock()
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.link.socket.Write(c.link.life, websocket.MessageText, []byte(c.name+" close"))
}
