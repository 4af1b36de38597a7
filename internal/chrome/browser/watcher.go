package browser

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

var (
	watcherScript           = script("watcher")
	watchStorageScript      = script("watch-storage")
	announceStorageScript   = script("announce-storage")
	hideSharedWorkersScript = script("hide-shared-workers")
)

// installWatcherLocked runs scripts/watcher.js in every document of the target, now and later.
func (t *Target) installWatcherLocked() {
	s := t.session
	t.Send(proto.RuntimeAddBinding{Name: "seawallReport", ExecutionContextName: worldName})
	t.Send(proto.PageAddScriptToEvaluateOnNewDocument{
		Source: fmt.Sprintf("(%s)(%t)", watchStorageScript, s.can.storageEvents), WorldName: worldName, RunImmediately: true,
	})
	if !s.can.storageEvents {
		t.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: "(" + announceStorageScript + ")()", RunImmediately: true})
	}
	if !s.can.browserTarget {
		t.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: "(" + hideSharedWorkersScript + ")()", RunImmediately: true})
	}
	installed := t.Send(proto.PageAddScriptToEvaluateOnNewDocument{
		Source: fmt.Sprintf("(%s)(%t)", watcherScript, s.inheritsState()), WorldName: worldName, RunImmediately: true,
	})
	if !s.inheritsState() {
		return
	}
	s.learning.start(learnTask{origin: t.origin}, func(ctx context.Context) {
		// A sleeping tab does not answer. Nothing is lost by not waiting: when
		// it wakes, it runs the watcher before it answers any read.
		ctx, cancel := context.WithTimeout(ctx, FrameTimeout)
		defer cancel()
		_, _ = installed.Wait(ctx)
	})
}

// onScriptReport handles a call of seawallReport by one of our scripts.
func (t *Target) onScriptReport(p gjson.Result) {
	s, world := t.session, int(p.Get("executionContextId").Int())
	d := t.documentLocked(t.ID)
	for frame, id := range t.worlds {
		if id == world {
			d = t.documentLocked(frame)
		}
	}
	report := gjson.Parse(p.Get("payload").Str)
	switch report.Get("kind").Str {
	case "entered":
		s.engine.Entered(d.origin, report.Get("name").Str, report.Get("value").Str)
	case "stored":
		s.learning.scan(d.origin, len(report.Raw), func(l redact.Learner) {
			for _, item := range report.Get("items").Array() {
				l.Pair(item.Get("0").Str, item.Get("1").Str)
			}
		})
	case "revealed":
		field := t.Send(proto.RuntimeEvaluate{Expression: "revealed.shift()", ContextID: proto.RuntimeExecutionContextID(world)})
		s.learning.start(t.newTask(d.origin), func(ctx context.Context) {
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

// reportStorageLocked starts to read what is new in the web storage of the tab's documents. The browser's own
// event for a write to local storage waits for another process, and so may come after a read that shows the value.
func (t *Tab) reportStorageLocked() {
	s := t.session
	for _, frame := range s.targets.frames(t.main) {
		for _, d := range frame.documents {
			if d.origin != "" && !frame.unresponsive {
				s.learning.start(frame.newTask(d.origin), func(ctx context.Context) {
					_, _ = d.Call(ctx, `function () { globalThis.reportStorage?.() }`) // it may have gone
				})
			}
		}
	}
}
