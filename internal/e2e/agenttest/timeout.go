package agenttest

import (
	"context"
	"net/http"
	"sync"
)

// TimeoutOnRequest returns a context that times out as soon as the site gets a request
// for the path, which handler then answers. A fixed timeout would make a test wait on a
// quick machine, and would end too early on a busy one.
func (s *Site) TimeoutOnRequest(path string, handler http.HandlerFunc) context.Context {
	ctx := manualTimeout{context.Background(), make(chan struct{})}
	expire := sync.OnceFunc(func() { close(ctx.expired) })
	s.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		expire()
		handler(w, r)
	})
	return ctx
}

// manualTimeout is a context whose deadline passes when expired is closed.
type manualTimeout struct {
	context.Context
	expired chan struct{}
}

func (c manualTimeout) Done() <-chan struct{} { return c.expired }

func (c manualTimeout) Err() error {
	select {
	case <-c.expired:
		return context.DeadlineExceeded
	default:
		return nil
	}
}
