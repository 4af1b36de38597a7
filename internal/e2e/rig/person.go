package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// Person works a browser from outside seawall, over its debugging port.
type Person struct {
	t    testing.TB
	conn *cdp.Conn
}

// NewPerson connects to the browser that was started on a data folder with --remote-debugging-port=0.
func NewPerson(t testing.TB, dataDir string) *Person {
	t.Helper()
	var transport cdp.Transport
	Eventually(t, "the browser listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(dataDir, "DevToolsActivePort"))
		port, socket, found := strings.Cut(string(text), "\n")
		if !found {
			return false
		}
		var err error
		transport, err = cdp.Dial(t.Context(), "ws://127.0.0.1:"+port+socket)
		return err == nil
	})
	p, ended := &Person{t, cdp.NewConn(transport)}, make(chan struct{})
	go func() {
		defer close(ended)
		p.conn.Run(func(cdp.Event) {})
	}()
	t.Cleanup(func() {
		p.conn.Close()
		<-ended
	})
	return p
}

// Do sends a request to the browser itself.
func (p *Person) Do(request proto.Request) gjson.Result {
	p.t.Helper()
	reply, err := p.conn.Session("").Call(p.t.Context(), request)
	require.NoError(p.t, err)
	return reply
}

// Window is a page or a worker.
type Window struct {
	*cdp.Session
	ID, URL string

	t testing.TB
}

// Find waits for the page or worker whose address ends in suffix.
func (p *Person) Find(suffix string) *Window {
	p.t.Helper()
	w := &Window{t: p.t}
	Eventually(p.t, "the browser has "+suffix, func() bool {
		for _, target := range p.Do(proto.TargetGetTargets{}).Get("targetInfos").Array() {
			if strings.HasSuffix(target.Get("url").Str, suffix) {
				w.ID, w.URL = target.Get("targetId").Str, target.Get("url").Str
			}
		}
		return w.ID != ""
	})
	w.Session = p.conn.Session(p.Do(proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(w.ID), Flatten: true}).Get("sessionId").Str)
	return w
}

// Popup opens the extension's popup in a tab behind the present one, which it then takes for the current tab.
func (p *Person) Popup() *Window {
	p.t.Helper()
	worker := p.Find("/worker.js")
	p.Do(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(worker.Session.ID())})
	p.Do(proto.TargetCreateTarget{URL: strings.Replace(worker.URL, "worker.js", "popup.html", 1), Background: true})
	popup := p.Find("/popup.html")
	require.NoError(p.t, popup.Do(p.t.Context(), proto.EmulationSetFocusEmulationEnabled{Enabled: true}))
	return popup
}

// Eval returns the value of a formatted expression, or nothing if it throws.
func (w *Window) Eval(format string, args ...any) gjson.Result {
	w.t.Helper()
	reply, err := w.Call(w.t.Context(), proto.RuntimeEvaluate{Expression: fmt.Sprintf(format, args...), AwaitPromise: true, ReturnByValue: true})
	if !cdp.Refused(err) { // as between two documents
		require.NoError(w.t, err)
	}
	return reply.Get("result.value")
}

// AwaitText waits until the page shows a text.
func (w *Window) AwaitText(text string) {
	w.t.Helper()
	var shown string
	defer func() { assert.Contains(w.t, shown, text) }()
	Eventually(w.t, "the page shows "+text, func() bool {
		shown = w.Eval(`document.body.innerText`).Str
		return strings.Contains(shown, text)
	})
}

// Press waits for the button with that text, and clicks it.
func (w *Window) Press(text string) {
	w.t.Helper()
	Eventually(w.t, "there is a button "+text, func() bool {
		return w.Eval(`[...document.querySelectorAll('button')].find(b => !b.hidden && !b.disabled && b.textContent === %q).click() ?? true`, text).Bool()
	})
}
