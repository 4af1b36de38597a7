package browser

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/redact"
)

// newTestSession returns a session that is connected through c. Without a
// proxy it opens no socket, and so can run in a synctest bubble.
func newTestSession(t *testing.T, c *connection, o Options, withProxy bool) *Session {
	var err error
	o.Policy, err = netguard.New(netguard.Rules{})
	require.NoError(t, err)
	pool, err := NewPool(o)
	require.NoError(t, err)
	pool.launcher.shared = []*connection{c}
	t.Cleanup(pool.Close)
	engine, err := redact.New(redact.Policy{})
	require.NoError(t, err)
	s := pool.newSession(engine, SessionOptions{})
	if withProxy {
		s.proxy, err = netguard.Listen(o.Policy, netguard.Route{})
		require.NoError(t, err)
	}
	t.Cleanup(s.Close)
	require.NoError(t, s.Connect(t.Context()))
	return s
}

// Replies for fakeBrowser.reply.
const (
	refuse   = `{"error":{"message":"refused"}}`
	noAnswer = "no answer" // until the reply is changed
)

// fakeBrowser is a transport that sends the events that a test gives it, and
// answers each request with a set reply, or else with an empty result. Use it in a synctest bubble.
type fakeBrowser struct {
	*Session
	t      *testing.T
	out    chan string
	closed chan struct{}

	repliesMu sync.Mutex
	replies   map[string]string // by keyOf, or by method
	requests  []gjson.Result
	waiting   []gjson.Result
}

func newFakeBrowser(t *testing.T, o Options, replies map[string]string) *fakeBrowser {
	b := &fakeBrowser{t: t, out: make(chan string, 64), closed: make(chan struct{}), replies: replies}
	b.Session = newTestSession(t, newConnection(fakeTransport{b}, nil, 0, nil), o, false)
	return b
}

type fakeTransport struct{ b *fakeBrowser }

func (f fakeTransport) Send(message []byte) error {
	f.b.repliesMu.Lock()
	request := gjson.ParseBytes(message)
	f.b.requests = append(f.b.requests, request)
	f.b.repliesMu.Unlock()
	f.b.answer(request)
	return nil
}

func (f fakeTransport) Read() (string, error) {
	select {
	case message := <-f.b.out:
		return message, nil
	case <-f.b.closed:
		return "", io.EOF
	}
}

func (f fakeTransport) Close() error {
	close(f.b.closed)
	return nil
}

func (b *fakeBrowser) push(message string) {
	select {
	case b.out <- message:
	case <-b.closed:
	}
}

func (b *fakeBrowser) answer(request gjson.Result) {
	b.repliesMu.Lock()
	reply := cmp.Or(b.replies[keyOf(request)], b.replies[request.Get("method").Str], `{"result":{}}`)
	if reply == noAnswer {
		b.waiting = append(b.waiting, request)
	}
	b.repliesMu.Unlock()
	if reply != noAnswer {
		b.push(fmt.Sprintf(`{"id":%d,%s`, request.Get("id").Int(), reply[1:]))
	}
}

// reply sets the reply to a method, or to "method requestId". It also goes to the requests that are waiting.
func (b *fakeBrowser) reply(key, format string, args ...any) {
	b.repliesMu.Lock()
	b.replies[key] = fmt.Sprintf(format, args...)
	waiting := b.waiting
	b.waiting = nil
	b.repliesMu.Unlock()
	for _, request := range waiting {
		b.answer(request)
	}
	synctest.Wait()
}

// sent returns the parameters of the requests for a method.
func (b *fakeBrowser) sent(method string) (params []gjson.Result) {
	synctest.Wait()
	b.repliesMu.Lock()
	defer b.repliesMu.Unlock()
	for _, request := range b.requests {
		if request.Get("method").Str == method {
			params = append(params, request.Get("params"))
		}
	}
	return params
}

// The origins of the tabs that withTabs opens.
const siteA, siteB = "https://a.test", "https://b.test"

// withTabs runs a test in a bubble, on a session with tab "A" on siteA and tab "B" on siteB.
// Each name is also the id of the tab's target, of its frame and of its CDP session.
func withTabs(t *testing.T, o Options, test func(*testing.T, *fakeBrowser)) {
	synctest.Test(t, func(t *testing.T) {
		b := newFakeBrowser(t, o, map[string]string{
			"Target.createBrowserContext": `{"result":{"browserContextId":"context"}}`,
			"Network.getResponseBody":     refuse, "Network.getRequestPostData": refuse,
		})
		for _, tab := range [][2]string{{"A", siteA}, {"B", siteB}} {
			b.event("", "Target.attachedToTarget", `{"sessionId":%q,"targetInfo":{"targetId":%[1]q,"type":"page","browserContextId":"context"}}`, tab[0])
			b.navigate(tab[0], tab[1])
		}
		test(t, b)
	})
}

// event sends an event, and returns once the session can do no more with it.
func (b *fakeBrowser) event(session, method, format string, args ...any) {
	b.push(fmt.Sprintf(`{"sessionId":%q,"method":%q,"params":%s}`, session, method, fmt.Sprintf(format, args...)))
	synctest.Wait()
}

func (b *fakeBrowser) navigate(tab, origin string) {
	b.event(tab, "Page.frameNavigated", `{"frame":{"id":%q,"url":"%s/"}}`, tab, origin)
}

func (b *fakeBrowser) request(tab, id, kind string) {
	b.event(tab, "Network.requestWillBeSent", `{"requestId":%q,"type":%q,"request":{"method":"GET","url":"https://api.test/"}}`, id, kind)
}

func (b *fakeBrowser) respond(tab, id, mimeType, headers string) {
	b.event(tab, "Network.responseReceived", `{"requestId":%q,"response":{"status":200,"mimeType":%q,"headers":{%s}}}`, id, mimeType, headers)
}

// piece sends a part of a streamed body.
func (b *fakeBrowser) piece(tab, id, data string) {
	b.event(tab, "Network.dataReceived", `{"requestId":%q,"dataLength":%d,"data":%q}`, id, len(data), base64.StdEncoding.EncodeToString([]byte(data)))
}

// buffered reports a part of a body that the browser keeps to itself.
func (b *fakeBrowser) buffered(tab, id string, size int) {
	b.event(tab, "Network.dataReceived", `{"requestId":%q,"dataLength":%d}`, id, size)
}

func (b *fakeBrowser) finish(tab, id string) {
	b.event(tab, "Network.loadingFinished", `{"requestId":%q}`, id)
}

// knows reports whether the firewall, once it has caught up, hides a value that has no label.
func (b *fakeBrowser) knows(value string) bool {
	require.NoError(b.t, b.CatchUp(b.t.Context(), ""))
	return b.engine.Pass(redact.Options{}).Text("Hello "+value+" there") == "Hello [REDACTED] there"
}

// withheld returns why an origin is withheld once the firewall has caught up, or nil.
func (b *fakeBrowser) withheld(origin string) error {
	require.NoError(b.t, b.CatchUp(b.t.Context(), ""))
	err := b.WhyWithheld(origin, nil)
	require.Equal(b.t, err != nil, b.engine.Overflowed(origin))
	return err
}
