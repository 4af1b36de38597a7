package browser

import "github.com/tidwall/gjson"

// handler handles the parameters of one CDP event. It runs on the connection's
// reader with the session locked, so it must be quick and must not wait for a reply.
type handler func(*Target, gjson.Result)

// onNetwork makes a handler from a method of the session's network.
func onNetwork(handle func(*network, *Target, gjson.Result)) handler {
	return func(t *Target, p gjson.Result) { handle(t.session.network, t, p) }
}

var handlers = map[string]handler{
	"Page.frameNavigated":                        (*Target).onFrameNavigated,
	"Page.navigatedWithinDocument":               (*Target).onNavigatedWithinDocument,
	"Page.frameResized":                          (*Target).onResized,
	"Page.screencastFrame":                       (*Target).onScreencastFrame,
	"Page.frameDetached":                         (*Target).onFrameDetached,
	"Page.frameRequestedNavigation":              (*Target).onNavigationRequested,
	"Page.frameStartedLoading":                   (*Target).onStartedLoading,
	"Page.frameStoppedLoading":                   (*Target).onStoppedLoading,
	"Page.domContentEventFired":                  (*Target).onContentLoaded,
	"Page.downloadWillBegin":                     (*Target).onPersonsDownload,
	"Page.javascriptDialogOpening":               (*Target).onDialog,
	"Page.fileChooserOpened":                     (*Target).onFileChooser,
	"Input.dragIntercepted":                      (*Target).onDrag,
	"Debugger.paused":                            (*Target).onPaused,
	"Inspector.targetCrashed":                    (*Target).onCrash,
	"Inspector.targetReloadedAfterCrash":         (*Target).onReloaded,
	"Runtime.executionContextCreated":            (*Target).onWorldCreated,
	"Runtime.executionContextDestroyed":          (*Target).onWorldDestroyed,
	"Runtime.executionContextsCleared":           (*Target).onWorldsCleared,
	"Runtime.bindingCalled":                      (*Target).onScriptReport,
	"Runtime.consoleAPICalled":                   (*Target).onConsole,
	"Runtime.exceptionThrown":                    (*Target).onException,
	"DOMStorage.domStorageItemAdded":             (*Target).onItemStored,
	"DOMStorage.domStorageItemUpdated":           (*Target).onItemStored,
	"DOMStorage.domStorageItemRemoved":           (*Target).onItemRemoved,
	"DOMStorage.domStorageItemsCleared":          (*Target).onItemsCleared,
	"Storage.indexedDBListUpdated":               (*Target).onDatabaseChanged,
	"Storage.indexedDBContentUpdated":            (*Target).onDatabaseChanged,
	"Fetch.authRequired":                         (*Target).onAuthRequired,
	"Fetch.requestPaused":                        (*Target).onRequestPaused,
	"Network.requestWillBeSent":                  onNetwork((*network).onRequest),
	"Network.requestWillBeSentExtraInfo":         onNetwork((*network).onRequestExtra),
	"Network.responseReceived":                   onNetwork((*network).onResponse),
	"Network.responseReceivedExtraInfo":          onNetwork((*network).onResponseExtra),
	"Network.dataReceived":                       onNetwork((*network).onData),
	"Network.loadingFinished":                    onNetwork((*network).onFinished),
	"Network.loadingFailed":                      onNetwork((*network).onFailed),
	"Network.eventSourceMessageReceived":         onNetwork((*network).onServerEvent),
	"Network.webSocketCreated":                   onNetwork((*network).onSocketCreated),
	"Network.webSocketWillSendHandshakeRequest":  onNetwork((*network).onSocketRequest),
	"Network.webSocketHandshakeResponseReceived": onNetwork((*network).onSocketResponse),
	"Network.webSocketFrameSent":                 onNetwork((*network).onSocketSent),
	"Network.webSocketFrameReceived":             onNetwork((*network).onSocketReceived),
	"Network.webSocketFrameError":                onNetwork((*network).onSocketError),
	"Network.webSocketClosed":                    onNetwork((*network).onSocketClosed),
}
