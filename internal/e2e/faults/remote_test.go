package faults_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// remote is a browser with a debugging port behind a relay, whose connections a test can drop or watch.
type remote struct {
	endpoint, direct string

	mu    sync.Mutex
	conns []net.Conn
}

func newRemote(t *testing.T) *remote {
	r := &remote{direct: rig.Host(rig.NewBrowser(t, "about:blank").URL)}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() {
		_ = listener.Close()
		r.drop()
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", r.direct)
			if err != nil {
				return
			}
			r.mu.Lock()
			r.conns = append(r.conns, near, far)
			r.mu.Unlock()
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	r.endpoint = "http://" + listener.Addr().String()
	return r
}

func (r *remote) drop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
}

func TestDroppedConnection(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	s := newScene(agenttest.New(t, protocol.Config{CDPEndpoint: r.endpoint}))
	assert.Equal(t, "browser_gone", s.during(r.drop).Code())
	s.recovered()
}

func TestTabClosedDuringAScreenshot(t *testing.T) {
	t.Parallel()
	r := newRemote(t)
	s := newScene(agenttest.New(t, protocol.Config{CDPEndpoint: r.endpoint}))
	get := func(path string) string {
		request, _ := http.NewRequest(http.MethodGet, "http://"+r.direct+path, nil)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	s.Open(s.site.Page("/tall", strings.Repeat("<p>"+s.password+"</p>", 300)))
	page := gjson.Get(get("/json/list"), `#(url%"*/tall").id`).Str
	// Screenshots follow each other with no gap, so the close lands in one.
	var closing sync.WaitGroup
	defer closing.Wait()
	closing.Go(func() {
		time.Sleep(150 * time.Millisecond)
		get("/json/close/" + page)
	})
	for {
		result := s.Try("browser_screenshot_full", `{"tab_id":"t1","full_page":true}`)
		if result.Failed {
			assert.Equal(t, "no_such_tab", result.Code(), result.Raw)
			assert.Empty(t, result.Image)
			break
		}
		require.Positive(t, result.Get("masked").Int())
	}
	s.recovered()
}
