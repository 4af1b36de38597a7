package browser

import (
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
)

var record = flag.Bool("record", false, "drive a real Chromium, and rewrite "+recordingFile)

const (
	recordingFile = "testdata/sign-in.jsonl"
	recordedSite  = "http://127.0.0.1:8000"
)

// recordedSecrets are the made-up secrets of the recorded visit, by where they pass.
var recordedSecrets = map[string]string{
	"url": "q7Vd2LxK9mTz4RwB", "header": "Hn3Yc8PfJ5sWq1Ze", "post": "b6Gk0UaN7xEr2MyD",
	"response": "Tj4Fo9CvQ1hLs8Xp", "storage": "z5Ri3WgA6nKe0VuS", "console": "Md8Bq2YtH7cOf4Jw",
}

// recordedPage signs in after a redirect, then stores a token, logs one, asks a question and opens a popup.
func recordedPage(w http.ResponseWriter, r *http.Request) {
	reply := func(contentType, body string) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, os.Expand(body, func(name string) string { return recordedSecrets[name] }))
	}
	switch r.URL.Path {
	case "/start":
		http.Redirect(w, r, "/app?access_token="+recordedSecrets["url"], http.StatusFound)
	case "/app":
		reply("text/html", `<link rel="icon" href="data:,"><script src="/app.js"></script>`)
	case "/app.js":
		reply("text/javascript", `(async()=>{const [a,b,c]=['$post','$storage','$console'];
			await(await fetch('/login',{method:'POST',body:JSON.stringify({password:a})})).json();await fetch('/missing');
			localStorage.authToken=b;localStorage.draft='x';localStorage.removeItem('draft');
			console.log('token=%s',c);confirm('Stay signed in?');open('/help')})()`)
	case "/login":
		w.Header().Set("X-Auth-Token", recordedSecrets["header"])
		reply("application/json", `{"user":"Ada Lovelace","access_token":"$response"}`)
	case "/help":
		reply("text/html", `<link rel="icon" href="data:,">Help`)
	default:
		http.NotFound(w, r)
	}
}

// recordedLine is an event, or else the reply to a request.
type recordedLine struct {
	Event   json.RawMessage `json:"event,omitempty"`
	ReplyTo string          `json:"replyTo,omitempty"`
	Reply   json.RawMessage `json:"reply,omitempty"`
}

// keyOf identifies a request well enough to find its recorded reply.
func keyOf(request gjson.Result) string {
	return strings.TrimSpace(request.Get("method").Str + " " + request.Get("params.requestId").Str)
}

// recorder is a transport that writes down what the browser says.
type recorder struct {
	cdp.Transport
	mu    sync.Mutex
	sent  map[int64]string
	lines strings.Builder
}

func (r *recorder) Send(message []byte) error {
	r.mu.Lock()
	r.sent[gjson.GetBytes(message, "id").Int()] = keyOf(gjson.ParseBytes(message))
	r.mu.Unlock()
	return r.Transport.Send(message)
}

func (r *recorder) Read() (string, error) {
	message, err := r.Transport.Read()
	r.mu.Lock()
	defer r.mu.Unlock()
	method, key := gjson.Get(message, "method").Str, r.sent[gjson.Get(message, "id").Int()]
	switch {
	case handlers[method] != nil || strings.HasPrefix(method, "Target."):
		return message, json.NewEncoder(&r.lines).Encode(recordedLine{Event: []byte(message)})
	case key == "Target.createBrowserContext" || strings.Contains(key, " "):
		return message, json.NewEncoder(&r.lines).Encode(recordedLine{ReplyTo: key, Reply: []byte(gjson.Get(message, "{result,error}").Raw)})
	}
	return message, err
}

func recordSignIn(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(recordedPage))
	defer site.Close()
	process, err := launch.Start(launch.Options{Flags: []string{"--disable-popup-blocking"}})
	require.NoError(t, err)
	r := &recorder{Transport: process.Transport, sent: map[int64]string{}}
	s := newTestSession(t, newConnection(r, process, 0, nil), Options{}, true)
	tab, err := s.Tab(t.Context(), "")
	require.NoError(t, err)
	require.NoError(t, tab.Navigate(t.Context(), site.URL+"/start"))
	require.NoError(t, s.await(t.Context(), func() bool { return len(s.tabs.open) == 2 && s.tabs.open[1].nav.url == site.URL+"/help" }))
	require.NoError(t, s.CatchUp(t.Context(), ""))
	r.mu.Lock()
	defer r.mu.Unlock()
	text := strings.ReplaceAll(r.lines.String(), strings.TrimPrefix(site.URL, "http://"), strings.TrimPrefix(recordedSite, "http://"))
	require.NoError(t, os.WriteFile(recordingFile, []byte(text), 0o644))
}
