package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
	"github.com/ysmood/gson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// Target is a page, a cross-site frame or a worker: whatever has a CDP session of its own.
type Target struct {
	*cdp.Session
	ID     string
	Parent *Target

	session *Session
	conn    *connection
	tab     *Tab // nil for shared and service workers
	kind    string

	// Guarded by the session's lock.
	origin       string
	gone         bool
	paused       bool
	crashed      bool
	unresponsive bool                      // it did not answer the last read in time
	owner        int                       // the frame's element in Parent, once asked for
	logged       int                       // console messages so far
	documents    map[string]*Document      // by frame
	worlds       map[string]int            // our isolated world, by frame
	databases    map[string]*databaseWatch // by origin
	answered     []string                  // the latest requests whose HTTP challenge was answered
}

func (t *Target) isFrame() bool { return t.kind == "page" || t.kind == "iframe" }

// isPersons reports whether the target is a service worker that may also serve tabs which the agent must not see.
// It is learned from, and is neither reported nor restricted.
func (t *Target) isPersons() bool { return t.kind == "service_worker" && !t.session.can.browserTarget }

// adoptLocked adds a new target to the session, and reports whether it is wanted.
func (s *Session) adoptLocked(c *connection, link *cdp.Session, parent *Target, info gjson.Result) bool {
	t := &Target{
		Session: link, ID: info.Get("targetId").Str, Parent: parent, session: s, conn: c,
		kind: info.Get("type").Str, origin: page.OriginOf(info.Get("url").Str),
		documents: map[string]*Document{}, worlds: map[string]int{}, databases: map[string]*databaseWatch{},
	}
	if s.conn != c || s.life.Err() != nil || (parent != nil && parent.gone) || (parent == nil && t.kind == "iframe") ||
		(parent == nil && s.policy.IsConsole(info.Get("url").Str)) || !slices.Contains([]string{"page", "iframe", "worker", "shared_worker", "service_worker"}, t.kind) {
		return false
	}
	if parent != nil {
		t.tab, t.origin = parent.tab, cmp.Or(t.origin, parent.origin)
	}
	if t.isPersons() {
		t.tab = nil
	}
	s.targets[t] = true
	c.mu.Lock()
	c.targets[link.ID()] = t
	c.mu.Unlock()
	s.engine.Learner(t.origin).URL(info.Get("url").Str)
	t.enableLocked()
	if t.kind == "page" && parent == nil {
		s.addTabLocked(t, info)
	}
	return true
}

// durableMessages is the request that keepBodies sends. rod lacks the type.
type durableMessages struct {
	Total    int `json:"maxTotalBufferSize"`
	Resource int `json:"maxResourceBufferSize"`
}

func (durableMessages) ProtoReq() string { return "Network.configureDurableMessages" }

// keepBodies makes the browser keep response bodies across a navigation. It asks on a second CDP
// session, because the one that asks stops buffering the start of an open stream, which may hold a token.
// Where there is no second session, every request is paused until its stream has been asked for, so nothing is lost.
func (t *Target) keepBodies() {
	if !t.session.can.browserTarget {
		t.Send(durableMessages{bufferTotal, bufferEach})
		return
	}
	t.conn.mu.Lock()
	t.conn.attaching[t.ID] = true
	t.conn.mu.Unlock()
	t.conn.root.Send(proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(t.ID), Flatten: true})
}

// enableLocked turns on a new target's events and applies the session's settings.
// It waits for no reply: a target that is waiting for its debugger gives none.
func (t *Target) enableLocked() {
	s, o := t.session, t.session.options
	t.Send(proto.NetworkEnable{MaxTotalBufferSize: new(bufferTotal), MaxResourceBufferSize: new(bufferEach), MaxPostDataSize: new(MaxBody)})
	if t.isPersons() {
		return
	}
	t.Send(proto.RuntimeEnable{})
	t.Send(proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: proto.TargetTargetFilter{{Type: "service_worker", Exclude: s.can.browserTarget}, {}}, // the browser attaches those
	})
	t.interceptRequests()
	if o.UserAgent != "" || o.Locale != "" {
		t.Send(proto.NetworkSetUserAgentOverride{UserAgent: cmp.Or(o.UserAgent, t.conn.userAgent), AcceptLanguage: o.Locale})
	}
	if !t.isFrame() {
		return
	}
	if !s.can.browserTarget && s.policy.HasRules() { // a service worker would fetch for the page, outside the policy
		t.Send(proto.NetworkSetBypassServiceWorker{Bypass: true})
	}
	t.keepBodies()
	t.Send(proto.PageEnable{})
	if s.can.storageEvents {
		t.Send(proto.DOMStorageEnable{})
	}
	if t.kind == "page" {
		t.Send(proto.EmulationSetFocusEmulationEnabled{Enabled: true})
		t.Send(proto.PerformanceEnable{}) // for stamps
	}
	if s.interceptsChoosers() {
		t.Send(proto.PageSetInterceptFileChooserDialog{Enabled: true})
	}
	if o.Locale != "" {
		t.Send(proto.EmulationSetLocaleOverride{Locale: o.Locale})
	}
	if o.Timezone != "" {
		t.Send(proto.EmulationSetTimezoneOverride{TimezoneID: o.Timezone})
	}
	if t.kind == "page" && o.Width > 0 {
		t.Send(proto.EmulationSetDeviceMetricsOverride{Width: o.Width, Height: o.Height, DeviceScaleFactor: 1})
	}
	t.installWatcherLocked()
}

var errTabClosed = fault.New(fault.NoSuchTab, "The tab was closed. browser_tab_list shows those that are left.")

// ErrFrameGone fails work on a frame that navigated or was removed meanwhile.
var ErrFrameGone = fault.New(fault.StaleRef, "The page changed under the call. Take a new snapshot.")

// detachLocked removes the target and its children from the session, and fails their pending requests.
func (t *Target) detachLocked() {
	if t.gone {
		return
	}
	s := t.session
	t.gone = true
	delete(s.targets, t)
	t.conn.mu.Lock()
	delete(t.conn.targets, t.Session.ID())
	delete(t.conn.attaching, t.ID)
	t.conn.mu.Unlock()
	for child := range s.targets {
		if child.Parent == t {
			child.detachLocked()
		}
	}
	if t.tab == nil {
		t.End(ErrFrameGone)
		return
	}
	t.tab.nav.endLoad(t.ID)
	if t.tab.main != t {
		t.End(ErrFrameGone)
		return
	}
	if t.conn.conn.Closed() {
		s.crashErr = cdp.ErrClosed
	}
	t.End(errTabClosed)
	s.tabs.remove(t.tab)
}

// Owner returns the backend id of the element that holds this cross-site frame.
func (t *Target) Owner(ctx context.Context) (int, error) {
	s := t.session
	s.mu.Lock()
	owner := t.owner
	s.mu.Unlock()
	if owner != 0 {
		return owner, nil
	}
	result, err := t.Parent.Call(ctx, proto.DOMGetFrameOwner{FrameID: proto.PageFrameID(t.ID)})
	owner = int(result.Get("backendNodeId").Int())
	s.update(func() { t.owner = owner })
	return owner, err
}

// Value makes an argument for a function that runs in the page.
func Value[T any](v T) *proto.RuntimeCallArgument {
	return &proto.RuntimeCallArgument{Value: gson.New(v)}
}
