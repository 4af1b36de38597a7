//go:build apps

package tours

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

//go:embed page.js
var readPageScript string

// witness reads seawall's browser over a debugging connection of its own, past the firewall.
// It is how a tour knows that a credential, or a harmless text, really was on the page.
type witness struct {
	// browser is the program for seawall to launch: the real browser, with a debugging port on loopback.
	browser string

	t      testing.TB
	port   int
	client *cdp.Client
}

// rawPage is a page before redaction.
type rawPage struct {
	text   string // as rendered
	values string // of the fields
	html   string
}

func (p rawPage) all() string { return p.text + "\n" + p.values + "\n" + p.html }

func newWitness(t testing.TB) *witness {
	t.Helper()
	browser, err := launch.Find(os.Getenv("SEAWALL_BROWSER"))
	require.NoError(t, err)
	w := &witness{t: t, browser: filepath.Join(t.TempDir(), "browser"), port: host.FreePort(t)}
	script := fmt.Sprintf("#!/bin/sh\nexec %q --remote-debugging-port=%d \"$@\"\n", browser, w.port)
	require.NoError(t, os.WriteFile(w.browser, []byte(script), 0o700))
	return w
}

// read returns the page that is open on an origin.
func (w *witness) read(origin string) rawPage {
	w.t.Helper()
	for _, target := range w.call("", proto.TargetGetTargets{}).Get("targetInfos").Array() {
		if target.Get("type").Str != "page" || !strings.HasPrefix(target.Get("url").Str, origin) {
			continue
		}
		attach := proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(target.Get("targetId").Str), Flatten: true}
		session := w.call("", attach).Get("sessionId").Str
		answer := w.call(session, proto.RuntimeEvaluate{Expression: "(" + readPageScript + ")()", ReturnByValue: true})
		w.call("", proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(session)})
		require.False(w.t, answer.Get("exceptionDetails").Exists(), answer.Raw)
		page := answer.Get("result.value")
		return rawPage{text: page.Get("text").Str, values: page.Get("values").Str, html: page.Get("html").Str}
	}
	w.t.Fatalf("no page is open on %s", origin)
	return rawPage{}
}

func (w *witness) call(session string, request proto.Request) gjson.Result {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if w.client == nil {
		w.connect(ctx)
	}
	answer, err := w.client.Call(ctx, session, request.ProtoReq(), request)
	require.NoError(w.t, err)
	return gjson.ParseBytes(answer)
}

func (w *witness) connect(ctx context.Context) {
	w.t.Helper()
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json/version", w.port))
	require.NoError(w.t, err)
	defer response.Body.Close()
	version, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	w.client, err = cdp.StartWithURL(ctx, gjson.GetBytes(version, "webSocketDebuggerUrl").Str, nil)
	require.NoError(w.t, err)
	go func() {
		for range w.client.Event() { // unread events would block the answers
		}
	}()
}
