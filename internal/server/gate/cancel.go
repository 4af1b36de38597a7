package gate

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

// runningRequests lets a cancellation find its request. Before MCP 2026-07-28 a
// client cancels with a notification in a POST of its own, and a stateless server
// has no session that links the two.
type runningRequests struct {
	mu  sync.Mutex
	all []*runningRequest
}

type runningRequest struct {
	client client
	ids    []string // as JSON; a batch has several
	cancel context.CancelFunc
}

// client is as much as tells two clients apart. Two that agree in all of it, and
// use the same id at the same time, cancel each other: stopping is the safe mistake.
type client struct{ keyID, host, userAgent string }

type abandonedContext struct{}

// Abandoned returns a context that ends when the client cancels the request that ctx belongs to, or disconnects.
func Abandoned(ctx context.Context) context.Context {
	if request, ok := ctx.Value(abandonedContext{}).(context.Context); ok {
		return request
	}
	return ctx
}

// track carries out the cancellations in a POST's body, and makes its own requests cancellable until done is called.
func (rs *runningRequests) track(ctx context.Context, r *http.Request, body []byte) (_ context.Context, done func()) {
	abandoned, cancel := context.WithCancel(ctx)
	request := &runningRequest{client: clientOf(ctx, r), cancel: cancel}
	var cancelled []string
	for _, message := range gjson.ParseBytes(body).Array() { // of one, unless the body is a batch
		switch message.Get("method").Str {
		case "tools/call":
			request.ids = append(request.ids, message.Get("id").Raw)
		case "notifications/cancelled":
			cancelled = append(cancelled, message.Get("params.requestId").Raw)
		}
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = append(rs.all, request)
	for _, id := range cancelled {
		for _, other := range rs.all {
			if other.client == request.client && slices.Contains(other.ids, id) {
				other.cancel()
			}
		}
	}
	return context.WithValue(ctx, abandonedContext{}, abandoned), func() {
		cancel()
		rs.mu.Lock()
		defer rs.mu.Unlock()
		rs.all = slices.DeleteFunc(rs.all, func(other *runningRequest) bool { return other == request })
	}
}

func clientOf(ctx context.Context, r *http.Request) client {
	c := client{userAgent: r.UserAgent()}
	c.host, _, _ = net.SplitHostPort(r.RemoteAddr) // a Unix socket has none
	if key, ok := KeyFrom(ctx); ok {
		c.keyID = key.ID()
	}
	return c
}
