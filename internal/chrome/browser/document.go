package browser

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
)

// Document is what one frame shows between two navigations. The browser reuses
// node ids across documents, so all that is known about a node is kept here.
type Document struct {
	Target  *Target
	FrameID string

	// Guarded by the session's lock.
	origin string
	commit int            // the tab's count of commits when it arrived
	refs   map[int]string // by backend node id
	nodes  map[string]int // by ref
	marks  map[int]page.Mark
	isPDF  bool
	pdf    File // once it has been kept

	markChanges  int // how often a mark has changed
	keeping      keeping
	takesInputAt time.Time // at the latest; zero until it has been seen to draw
}

// Of returns the document that a Doc of the page model was read from.
func Of(doc *page.Doc) *Document { return doc.Live.(*Document) }

// Document returns the document that a frame of this target shows.
func (t *Target) Document(frameID string) *Document {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.documentLocked(frameID)
}

func (t *Target) documentLocked(frameID string) *Document {
	d := t.documents[frameID]
	if d == nil {
		d = &Document{Target: t, FrameID: frameID, origin: t.origin, refs: map[int]string{}, nodes: map[string]int{}, marks: map[int]page.Mark{}}
		t.documents[frameID] = d
	}
	return d
}

// Newer reports whether the document came after Tab.Frames returned commits.
func (d *Document) Newer(commits int) bool {
	d.Target.session.mu.Lock()
	defer d.Target.session.mu.Unlock()
	return d.commit > commits
}

// Current reports whether the frame still shows this document.
func (d *Document) Current() bool {
	d.Target.session.mu.Lock()
	defer d.Target.session.mu.Unlock()
	return !d.Target.gone && d.Target.documents[d.FrameID] == d
}

// Ref returns the node's ref. Refs count up in the order asked for, so they say nothing of the page.
func (d *Document) Ref(node int) string {
	s := d.Target.session
	s.mu.Lock()
	defer s.mu.Unlock()
	ref, ok := d.refs[node]
	if !ok {
		s.lastRef++
		ref = "@ref_a" + strconv.FormatInt(s.lastRef, 10)
		d.refs[node], d.nodes[ref] = ref, node
	}
	return ref
}

// Mark sets flags on a node.
func (d *Document) Mark(node int, mark page.Mark) {
	d.Target.session.update(func() {
		if d.marks[node]&mark != mark {
			d.marks[node] |= mark
			d.markChanges++
		}
	})
}

// Marks returns the flags, by node.
func (d *Document) Marks() map[int]page.Mark {
	d.Target.session.mu.Lock()
	defer d.Target.session.mu.Unlock()
	return maps.Clone(d.marks)
}

// Prune drops the refs of removed nodes, once they far outnumber the live ones.
func (d *Document) Prune(live int, alive func(node int) bool) {
	d.Target.session.mu.Lock()
	defer d.Target.session.mu.Unlock()
	if len(d.refs) < 2*live+2000 {
		return
	}
	for node, ref := range d.refs {
		if !alive(node) {
			delete(d.refs, node)
			delete(d.nodes, ref)
		}
	}
}

// Lookup finds the node that a ref was given to.
func (s *Session) Lookup(ref string) (*Document, int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, node := s.targets.byRef("@" + strings.TrimPrefix(strings.TrimSpace(ref), "@"))
	if d == nil {
		return nil, 0, page.ErrStaleRef
	}
	return d, node, nil
}

// Tab is the tab that shows the document.
func (d *Document) Tab() *Tab { return d.Target.tab }

func (t *Target) onFrameNavigated(p gjson.Result) {
	frame := p.Get("frame")
	id := frame.Get("id").Str
	address := cmp.Or(frame.Get("unreachableUrl").Str, frame.Get("url").Str+frame.Get("urlFragment").Str)
	if id == t.ID {
		clear(t.documents)
		t.origin = cmp.Or(page.OriginOf(address), t.origin)
	}
	delete(t.documents, id)
	d := t.documentLocked(id)
	d.origin = cmp.Or(page.OriginOf(address), t.origin)
	d.isPDF = frame.Get("mimeType").Str == "application/pdf"
	t.session.engine.Learner(d.origin).URL(address)
	t.tab.nav.commits++
	d.commit = t.tab.nav.commits
	if id == t.tab.main.ID {
		if t.session.policy.IsConsole(frame.Get("url").Str) { // a person opened it in a tab that the agent can use
			t.conn.root.Send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.ID)})
		}
		if !t.session.can.browserTarget && t.tab.isNewPopupLocked() && t.tab.closeIfRefusedLocked(frame.Get("url").Str) {
			return
		}
		t.tab.nav.commit(address, t.session.order.next())
		t.session.network.requests.sweep()
		t.session.kept, t.tab.metrics = keptPage{}, nil
	}
	if d.origin != "" {
		if w, isNew := t.watchDatabasesLocked(d.origin); isNew {
			t.readDatabasesSoonLocked(w)
		}
	}
}

func (t *Target) onNavigatedWithinDocument(p gjson.Result) {
	id, address := p.Get("frameId").Str, p.Get("url").Str
	t.session.engine.Learner(t.documentLocked(id).origin).URL(address)
	if id == t.tab.main.ID {
		t.tab.nav.url, t.tab.nav.movedAt = address, t.session.order.next()
	}
}

func (t *Target) onFrameDetached(p gjson.Result) {
	id := p.Get("frameId").Str
	delete(t.documents, id)
	if p.Get("reason").Str != "swap" {
		t.tab.nav.endLoad(id)
	}
}

// worldName names the isolated world in which our scripts run, out of the page's reach.
const worldName = "seawall"

func (t *Target) onWorldCreated(p gjson.Result) {
	if world := p.Get("context"); world.Get("name").Str == worldName {
		t.worlds[world.Get("auxData.frameId").Str] = int(world.Get("id").Int())
	}
}

func (t *Target) onWorldDestroyed(p gjson.Result) {
	id := int(p.Get("executionContextId").Int())
	maps.DeleteFunc(t.worlds, func(_ string, world int) bool { return world == id })
}

func (t *Target) onWorldsCleared(gjson.Result) { clear(t.worlds) }

func (d *Document) world(ctx context.Context) (proto.RuntimeExecutionContextID, error) {
	t := d.Target
	t.session.mu.Lock()
	id, ok := t.worlds[d.FrameID]
	t.session.mu.Unlock()
	if ok {
		return proto.RuntimeExecutionContextID(id), nil
	}
	created, err := t.Call(ctx, proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(d.FrameID), WorldName: worldName})
	return proto.RuntimeExecutionContextID(created.Get("executionContextId").Int()), err
}
