package console

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/watch"
)

const (
	maxCommandBytes = 1 << 20 // room for a long paste
	signInTime      = 5 * time.Second
	// statusRefused closes a socket whose credential is wrong, or has been revoked.
	statusRefused websocket.StatusCode = 4401
)

var (
	errTaken = errors.New("someone has already taken over")
	errGone  = errors.New("that session has ended")
	errStale = errors.New("that request is no longer open")
)

// command is a message from the page. The first one holds only the credential.
type command struct {
	Do         string      `json:"do"`
	Credential string      `json:"credential"`
	Session    string      `json:"session"`
	Request    string      `json:"request"`
	Note       string      `json:"note"`
	Value      string      `json:"value"`
	Input      watch.Input `json:"input"`
}

// viewer is an open page.
type viewer struct {
	console              *Console
	socket               *websocket.Conn
	credential, operator string
	raw                  atomic.Pointer[picture] // the newest that has not been sent
	rawReady             chan struct{}

	// The console's lock guards the rest.
	watching string // a session's id
	driving  *Seat
	control  *watch.Control // nil until the take-over has begun
}

// signIn returns the name of a credential's key.
func (c *Console) signIn(credential string) (operator string, ok bool) {
	if subtle.ConstantTimeCompare([]byte(credential), []byte(c.token)) == 1 {
		return "", true
	}
	if c.keys == nil {
		return "", false
	}
	key, ok := c.keys.Authenticate(credential)
	return key.Name, ok && key.Operator
}

func (c *Console) serveSocket(w http.ResponseWriter, r *http.Request) {
	c.viewers.Add(1) // before the server lets go of the connection, so Close waits for it
	defer c.viewers.Done()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	ctx, cancel := context.WithCancel(c.life)
	defer cancel()

	var hello command
	greeting, greeted := context.WithTimeout(ctx, signInTime)
	defer greeted()
	if wsjson.Read(greeting, socket, &hello) != nil {
		return
	}
	operator, ok := c.signIn(hello.Credential)
	if !ok {
		c.audit("", "", "unauthorized")
		_ = socket.Close(statusRefused, "")
		return
	}
	socket.SetReadLimit(maxCommandBytes)
	v := &viewer{console: c, socket: socket, credential: hello.Credential, operator: operator, rawReady: make(chan struct{}, 1)}
	var tasks fault.Tasks
	for _, work := range []func(context.Context){v.send, v.film, v.obey} {
		tasks.Go(func() {
			defer cancel()
			work(ctx)
		}, c.onPanic)
	}
	tasks.Wait()
	v.handBack("", true)
}

// obey runs the page's commands, in order, until it leaves.
func (v *viewer) obey(ctx context.Context) {
	for {
		var next command
		if wsjson.Read(ctx, v.socket, &next) != nil {
			return
		}
		if err := v.run(ctx, next); err != nil && wsjson.Write(ctx, v.socket, message{Error: err.Error()}) != nil {
			return
		}
	}
}

func (v *viewer) run(ctx context.Context, cmd command) error {
	c := v.console
	switch cmd.Do {
	case "watch":
		c.update(func() { v.watching = cmd.Session })
		return nil
	case "hand_back":
		v.handBack(cmd.Note, false)
		return nil
	case "input":
		if _, control := v.takenOver(); control != nil {
			ctx, cancel := context.WithTimeout(ctx, captureTime)
			defer cancel()
			return control.Do(ctx, cmd.Input)
		}
		return nil
	}
	var s *Seat
	if c.check(func() { s = c.seatLocked(cmd.Session) }); s == nil {
		return errGone
	}
	switch cmd.Do {
	case "approve", "deny":
		if !s.decide(v, cmd.Request, person.Answer{Approved: cmd.Do == "approve", Note: cmd.Note, Value: cmd.Value}) {
			return errStale
		}
	case "pause", "resume":
		c.update(func() { s.paused = cmd.Do == "pause" })
		s.notePerson(v, cmd.Do+"d", "")
	case "end":
		s.notePerson(v, "ended", "")
		c.hub.End(s.session, "was ended by a person on the console")
	case "take_over":
		if driving, _ := v.takenOver(); driving != nil && driving.session.Life().Err() != nil {
			v.handBack("", false) // its session ended under the person's hands
		}
		return v.takeOver(ctx, s)
	default:
		return errors.New("this page is from another version of seawall; reload it")
	}
	return nil
}
