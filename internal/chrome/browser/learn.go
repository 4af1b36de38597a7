package browser

import (
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

// studyTime bounds one piece of learning that needs an answer from the browser.
const studyTime = 15 * time.Second

//go:embed watcher.js
var watcher string

// study learns something in the background. Reads wait for it. The session is locked.
func (s *Session) study(lesson func(context.Context)) {
	if s.life.Err() != nil {
		return
	}
	id := s.tick()
	s.lessons[id] = true
	s.tasks.Go(func() {
		defer s.failClosed()
		ctx, cancel := context.WithTimeout(s.life, studyTime)
		defer cancel()
		lesson(ctx)
		s.update(func() { delete(s.lessons, id) })
	})
}

// CatchUp returns once the firewall has learned all that the browser had
// received when it was called. Call it after taking raw data and before
// redacting it. The cookies of origin count against its quota.
func (s *Session) CatchUp(ctx context.Context, origin string) error {
	var c *connection
	var upTo int64
	s.update(func() {
		s.learnStreams()
		c, upTo = s.conn, s.clock
	})
	if c == nil {
		return cdp.ErrClosed
	}
	jar, err := c.root.Call(ctx, proto.StorageGetCookies{BrowserContextID: s.contextID})
	if err != nil {
		return err
	}
	s.learnCookies(origin, jar.Get("cookies"))
	wait := func() error {
		return s.await(ctx, func() bool {
			for id := range s.lessons {
				if id <= upTo {
					return false
				}
			}
			return true
		})
	}
	if err := wait(); err != nil {
		return err
	}
	s.update(func() { upTo = s.clock }) // a stream that ended meanwhile is a new lesson
	return wait()
}

func (s *Session) learnCookies(origin string, cookies gjson.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin+cookies.Raw == s.cookieJar {
		return
	}
	s.cookieJar = origin + cookies.Raw
	var host string
	if u, err := url.Parse(origin); err == nil {
		host = "." + u.Hostname()
	}
	for _, cookie := range cookies.Array() {
		payer := "." + strings.TrimPrefix(cookie.Get("domain").Str, ".")
		if strings.HasSuffix(host, payer) {
			payer = origin
		}
		s.engine.Learner(payer).Cookie(cookie.Get("name").Str, cookie.Get("value").Str)
	}
}

func (t *Target) onStorage(p gjson.Result) {
	origin := page.OriginOf(p.Get("storageId.securityOrigin").Str)
	if origin == "" {
		origin = t.origin
	}
	t.session.engine.Learner(origin).Pair(p.Get("key").Str, p.Get("newValue").Str)
}

// watch installs watcher.js.
func (t *Target) watch() {
	s := t.session
	t.Send(proto.RuntimeAddBinding{Name: "seawallReport", ExecutionContextName: worldName})
	installed := t.Send(proto.PageAddScriptToEvaluateOnNewDocument{
		Source: fmt.Sprintf("(%s)(%t)", watcher, s.inheritsState()), WorldName: worldName, RunImmediately: true,
	})
	if s.inheritsState() {
		s.study(func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, FrameTimeout) // a sleeping tab does not answer, and cannot be read either
			defer cancel()
			_, _ = installed.Wait(ctx)
		})
	}
}

func (t *Target) onWatcherReport(p gjson.Result) {
	s, world := t.session, int(p.Get("executionContextId").Int())
	d := t.document(t.ID)
	for frame, id := range t.worlds {
		if id == world {
			d = t.document(frame)
		}
	}
	report := gjson.Parse(p.Get("payload").Str)
	name, value := report.Get("name").Str, report.Get("value").Str
	switch report.Get("kind").Str {
	case "entered":
		s.engine.Entered(d.origin, name, value)
	case "stored":
		s.engine.Learner(d.origin).Pair(name, value)
	case "revealed":
		field := t.Send(proto.RuntimeEvaluate{Expression: "revealed.shift()", ContextID: proto.RuntimeExecutionContextID(world)})
		s.study(func(ctx context.Context) {
			found, err := field.Wait(ctx)
			if err != nil {
				return // the document is gone
			}
			object := proto.RuntimeRemoteObjectID(found.Get("result.objectId").Str)
			if node, err := t.Call(ctx, proto.DOMDescribeNode{ObjectID: object}); err == nil {
				d.Mark(int(node.Get("node.backendNodeId").Int()), page.MarkSensitive)
			}
			t.Send(proto.RuntimeReleaseObject{ObjectID: object})
		})
	}
}
