package browser

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/launch"
)

// connection is one browser, launched or attached. It routes events to sessions.
type connection struct {
	conn      *cdp.Conn
	root      *cdp.Session
	process   *launch.Process // nil for an attached browser
	grace     time.Duration   // how long it may take to save a profile on exit
	provider  string
	userAgent string
	seats     int // guarded by Pool.mu
	ended     chan struct{}

	mu       sync.Mutex
	sessions map[string]*Session // by browser context
	targets  map[string]*Target  // by CDP session
	keepers  map[string]bool     // the targets that keepBodies is attaching to
}

func newConnection(transport cdp.Transport, process *launch.Process, grace time.Duration, onEnd func()) *connection {
	conn := cdp.NewConn(transport)
	c := &connection{
		conn: conn, root: conn.Session(""), process: process, grace: grace, ended: make(chan struct{}),
		sessions: map[string]*Session{}, targets: map[string]*Target{}, keepers: map[string]bool{},
	}
	go func() {
		defer close(c.ended)
		conn.Run(c.route)
		for _, s := range c.allSessions() {
			s.disconnected(c)
		}
		if onEnd != nil {
			onEnd()
		}
		if process != nil {
			process.Stop(grace)
		}
	}()
	return c
}

// dial attaches to a running browser. onEnd runs once, whether it fails now or ends later.
func dial(ctx context.Context, endpoint string, onEnd func()) (*connection, error) {
	transport, err := cdp.Dial(ctx, endpoint)
	if err != nil {
		if onEnd != nil {
			onEnd()
		}
		return nil, err
	}
	c := newConnection(transport, nil, 0, onEnd)
	if err := c.greet(ctx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) greet(ctx context.Context) error {
	version, err := c.root.Call(ctx, proto.BrowserGetVersion{})
	c.userAgent = version.Get("userAgent").Str
	return err
}

// close stops a launched browser, and leaves an attached one running.
func (c *connection) close() {
	if c.grace > 0 {
		c.root.Send(proto.BrowserClose{})
		c.process.Wait(c.grace)
	}
	c.conn.Close()
	<-c.ended
}

func (c *connection) allSessions() []*Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.sessions))
}

func (c *connection) target(cdpSession string) *Target {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.targets[cdpSession]
}

func (c *connection) route(e cdp.Event) {
	switch e.Method {
	case "Target.attachedToTarget":
		c.attached(c.target(e.Session), e)
	case "Target.detachedFromTarget":
		if t := c.target(e.Params.Get("sessionId").Str); t != nil {
			t.session.update(t.detach)
		}
	case "Browser.downloadWillBegin", "Browser.downloadProgress":
		for _, s := range c.allSessions() {
			s.update(func() { s.onDownload(e.Method, e.Params) })
		}
	default:
		if handle, t := handlers[e.Method], c.target(e.Session); handle != nil && t != nil {
			defer t.session.failClosed()
			t.session.update(func() {
				if !t.gone {
					handle(t, e.Params)
				}
			})
		}
	}
}

func (c *connection) attached(parent *Target, e cdp.Event) {
	info := e.Params.Get("targetInfo")
	link := c.conn.Session(e.Params.Get("sessionId").Str)
	if e.Session == "" && c.isKeeper(info.Get("targetId").Str) {
		link.Send(durableMessages{bufferTotal, bufferEach})
		return
	}
	s := c.owner(parent, info)
	adopted := false
	if s != nil {
		s.update(func() { adopted = s.adopt(c, link, parent, info) })
	}
	link.Send(proto.RuntimeRunIfWaitingForDebugger{})
	if !adopted {
		c.conn.Session(e.Session).Send(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(link.ID())})
	}
}

func (c *connection) isKeeper(target string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.keepers, target)
	return c.keepers[target]
}

func (c *connection) owner(parent *Target, info gjson.Result) *Session {
	if parent != nil {
		return parent.session
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[info.Get("browserContextId").Str]; s != nil {
		return s
	}
	return c.sessions[""] // a browser too old to name its default context
}

// handlers run with the session locked, on the connection's reader.
var handlers = map[string]func(*Target, gjson.Result){
	"Page.frameNavigated":                        (*Target).onFrameNavigated,
	"Page.navigatedWithinDocument":               (*Target).onNavigatedWithinDocument,
	"Page.frameDetached":                         (*Target).onFrameDetached,
	"Page.frameRequestedNavigation":              (*Target).onNavigationRequested,
	"Page.frameStartedLoading":                   (*Target).onStartedLoading,
	"Page.frameStoppedLoading":                   (*Target).onStoppedLoading,
	"Page.domContentEventFired":                  (*Target).onContentLoaded,
	"Page.javascriptDialogOpening":               (*Target).onDialog,
	"Page.fileChooserOpened":                     (*Target).onFileChooser,
	"Input.dragIntercepted":                      (*Target).onDrag,
	"Debugger.paused":                            (*Target).onPaused,
	"Inspector.targetCrashed":                    (*Target).onCrash,
	"Inspector.targetReloadedAfterCrash":         (*Target).onReloaded,
	"Runtime.executionContextCreated":            (*Target).onWorldCreated,
	"Runtime.executionContextDestroyed":          (*Target).onWorldDestroyed,
	"Runtime.executionContextsCleared":           (*Target).onWorldsCleared,
	"Runtime.bindingCalled":                      (*Target).onWatcherReport,
	"Runtime.consoleAPICalled":                   (*Target).onConsole,
	"Runtime.exceptionThrown":                    (*Target).onException,
	"DOMStorage.domStorageItemAdded":             (*Target).onStored,
	"DOMStorage.domStorageItemUpdated":           (*Target).onStored,
	"DOMStorage.domStorageItemRemoved":           (*Target).onUnstored,
	"DOMStorage.domStorageItemsCleared":          (*Target).onUnstored,
	"Fetch.requestPaused":                        (*Target).onRequestPaused,
	"Network.requestWillBeSent":                  (*Target).onRequest,
	"Network.requestWillBeSentExtraInfo":         (*Target).onRequestExtra,
	"Network.responseReceived":                   (*Target).onResponse,
	"Network.responseReceivedExtraInfo":          (*Target).onResponseExtra,
	"Network.dataReceived":                       (*Target).onData,
	"Network.loadingFinished":                    (*Target).onFinished,
	"Network.loadingFailed":                      (*Target).onFailed,
	"Network.eventSourceMessageReceived":         (*Target).onServerEvent,
	"Network.webSocketCreated":                   (*Target).onSocketCreated,
	"Network.webSocketWillSendHandshakeRequest":  (*Target).onSocketRequest,
	"Network.webSocketHandshakeResponseReceived": (*Target).onSocketResponse,
	"Network.webSocketFrameSent":                 (*Target).onSocketSent,
	"Network.webSocketFrameReceived":             (*Target).onSocketReceived,
	"Network.webSocketFrameError":                (*Target).onSocketError,
	"Network.webSocketClosed":                    (*Target).onSocketClosed,
}
