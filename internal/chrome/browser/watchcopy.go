package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

var watchCopyScript = script("watch-copy")

// copyTimeout is how long a page has to copy after a click. It may fetch the text first.
const copyTimeout = 3 * time.Second

// CaptureCopy runs click, and returns the raw text that the scripts of a node's document
// then copy, or "". The text does not reach the system's clipboard.
func (d *Document) CaptureCopy(ctx context.Context, node int, click func() error) (string, error) {
	const group = "seawall-copy"
	defer d.Target.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	// With no context named, a node resolves in the page's own world, whose clipboard functions are the ones to replace.
	reply, err := d.Target.Call(ctx, proto.DOMResolveNode{BackendNodeID: proto.DOMBackendNodeID(node), ObjectGroup: group})
	if err == nil {
		element := proto.RuntimeRemoteObjectID(reply.Get("object.objectId").Str)
		reply, err = d.Target.Call(ctx, proto.RuntimeCallFunctionOn{ObjectID: element, FunctionDeclaration: watchCopyScript, ObjectGroup: group})
	}
	if cdp.Refused(err) || err == nil && !d.Current() {
		err = page.ErrStaleRef
	}
	if _, err := valueOf(reply, err); err != nil {
		return "", err
	}
	watch := Handle{d, proto.RuntimeRemoteObjectID(reply.Get("result.objectId").Str)}
	defer d.Target.Send(proto.RuntimeCallFunctionOn{ObjectID: watch.id, FunctionDeclaration: `function () { this.stop() }`})

	if err := click(); err != nil {
		return "", err
	}
	for deadline := time.Now().Add(copyTimeout); ; {
		text, err := watch.Call(ctx, `function () { return this.text }`)
		if err != nil || text.Str != "" || time.Now().After(deadline) {
			return text.Str, err
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
