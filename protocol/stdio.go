package protocol

import (
	"context"
	"io"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/internal/server/stdio"
)

// ServeStdio speaks MCP on a pair of streams, one message a line. It returns when
// in has ended and every request is answered, or when ctx ends. It closes neither stream.
// Calls stop when their client cancels them, or no longer reads out.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	streams := stdio.New(in, out)
	who := sessions.Caller{Admitted: streams.Admitted}
	server := s.newMCP(who, transport{
		identify:  func(context.Context) sessions.Caller { return who },
		abandoned: func(context.Context) context.Context { return streams.Context() },
	})
	defer fault.OnDone(ctx, func() { _ = streams.Close() })()
	session, err := server.Connect(ctx, streams, nil)
	if err != nil {
		return err
	}
	if err = session.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
