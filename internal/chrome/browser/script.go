package browser

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

//go:embed scripts/*.js
var scripts embed.FS

func script(name string) string { return ReadScript(scripts, name) }

// ReadScript returns the function in scripts/NAME.js, without the comment above it.
func ReadScript(files embed.FS, name string) string {
	source, err := files.ReadFile("scripts/" + name + ".js")
	if err != nil {
		panic(err) // at start-up, for a misspelt name
	}
	_, function, _ := strings.Cut(string(source), "*/\n")
	return strings.TrimSpace(function)
}

// Handle is a node in our isolated world.
type Handle struct {
	Document *Document
	id       proto.RuntimeRemoteObjectID
}

// Resolve returns a handle on a node. Release it.
func (d *Document) Resolve(ctx context.Context, node int) (Handle, error) {
	world, err := d.world(ctx)
	var resolved gjson.Result
	if err == nil {
		resolved, err = d.Target.Call(ctx, proto.DOMResolveNode{BackendNodeID: proto.DOMBackendNodeID(node), ExecutionContextID: world})
	}
	if cdp.Refused(err) || (err == nil && !d.Current()) {
		err = page.ErrStaleRef
	}
	return Handle{d, proto.RuntimeRemoteObjectID(resolved.Get("object.objectId").Str)}, err
}

// Release lets the page free the node.
func (h Handle) Release() { h.Document.Target.Send(proto.RuntimeReleaseObject{ObjectID: h.id}) }

// Call runs a function with the node as this, and returns its value.
func (h Handle) Call(ctx context.Context, function string, args ...*proto.RuntimeCallArgument) (gjson.Result, error) {
	return valueOf(h.Document.Target.Call(ctx, proto.RuntimeCallFunctionOn{
		ObjectID: h.id, FunctionDeclaration: function, Arguments: args, ReturnByValue: true, AwaitPromise: strings.HasPrefix(function, "async"),
	}))
}

// CallOn runs one function on a node.
func (d *Document) CallOn(ctx context.Context, node int, function string, args ...*proto.RuntimeCallArgument) (gjson.Result, error) {
	h, err := d.Resolve(ctx, node)
	if err != nil {
		return gjson.Result{}, err
	}
	defer h.Release()
	return h.Call(ctx, function, args...)
}

// Call runs a function in the document's isolated world, and returns its value.
func (d *Document) Call(ctx context.Context, function string, args ...*proto.RuntimeCallArgument) (gjson.Result, error) {
	return d.Start(ctx, function, args...).Wait(ctx)
}

// Pending is the value of a function that has been sent to a page.
type Pending struct {
	reply *cdp.Reply
	err   error
}

// Start is Call that does not wait for the value.
func (d *Document) Start(ctx context.Context, function string, args ...*proto.RuntimeCallArgument) Pending {
	world, err := d.world(ctx)
	if err != nil {
		return Pending{err: err}
	}
	return Pending{reply: d.Target.Send(proto.RuntimeCallFunctionOn{
		ExecutionContextID: world, FunctionDeclaration: function, Arguments: args, ReturnByValue: true, AwaitPromise: strings.HasPrefix(function, "async"),
	})}
}

// Wait returns the function's value.
func (p Pending) Wait(ctx context.Context) (gjson.Result, error) {
	if p.err != nil {
		return valueOf(gjson.Result{}, p.err)
	}
	return valueOf(p.reply.Wait(ctx))
}

// NodeCall is a function to run with a node as this.
type NodeCall struct {
	Document *Document
	Node     int
	Function string
	Args     []*proto.RuntimeCallArgument
}

// CallOnAll runs any number of functions in two round trips, and returns their values. One that fails has none.
func CallOnAll(ctx context.Context, calls []NodeCall) []gjson.Result {
	const group = "seawall-batch"
	replies, targets := make([]*cdp.Reply, len(calls)), map[*Target]bool{}
	for i, c := range calls {
		if world, err := c.Document.world(ctx); err == nil {
			targets[c.Document.Target] = true
			replies[i] = c.Document.Target.Send(proto.DOMResolveNode{BackendNodeID: proto.DOMBackendNodeID(c.Node), ExecutionContextID: world, ObjectGroup: group})
		}
	}
	objects := make([]string, len(calls))
	for i, reply := range replies {
		if reply != nil {
			resolved, _ := reply.Wait(ctx)
			objects[i] = resolved.Get("object.objectId").Str
		}
	}
	for i, c := range calls {
		if replies[i] = nil; objects[i] != "" && c.Document.Current() {
			replies[i] = c.Document.Target.Send(proto.RuntimeCallFunctionOn{
				ObjectID: proto.RuntimeRemoteObjectID(objects[i]), FunctionDeclaration: c.Function, Arguments: c.Args, ReturnByValue: true,
			})
		}
	}
	for t := range targets {
		t.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	}
	values := make([]gjson.Result, len(calls))
	for i, reply := range replies {
		if reply == nil {
			continue
		}
		if value, err := valueOf(reply.Wait(ctx)); err == nil {
			values[i] = value
		}
	}
	return values
}

func valueOf(reply gjson.Result, err error) (gjson.Result, error) {
	if cdp.Refused(err) {
		return reply, ErrFrameGone
	}
	if thrown := reply.Get("exceptionDetails.exception.className"); thrown.Exists() {
		return reply, fmt.Errorf("a script of ours threw a %s in the page", thrown.Str) // its message may quote the page
	}
	return reply.Get("result.value"), err
}

// Evaluate runs the body of an async function in the page's own world, and returns its value as JSON.
func (t *Tab) Evaluate(ctx context.Context, body string) (string, error) {
	reply, err := t.main.Call(ctx, proto.RuntimeEvaluate{
		Expression: "(async () => {" + body + "\n})()", AwaitPromise: true, ReturnByValue: true, AllowUnsafeEvalBlockedByCSP: true,
	})
	if cdp.Refused(err) {
		return "", fault.New(fault.ScriptError, "The script's value did not come back: the page navigated, or the value is not JSON.")
	}
	if err != nil {
		return "", err
	}
	if details := reply.Get("exceptionDetails"); details.Exists() {
		return "", fault.New(fault.ScriptError, "The script threw: %s", thrownText(details))
	}
	if value := reply.Get("result.value"); value.Exists() {
		return value.Raw, nil
	}
	return "null", nil
}
