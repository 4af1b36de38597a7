package protocol

import (
	"context"
	"io"

	"github.com/seawall/seawall/internal/server/stdio"
)

// ServeStdio speaks MCP on a pair of streams, one message a line. It returns when
// in has ended and every request is answered, or when ctx ends. It closes neither stream.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	transport := stdio.New(in, out)
	who := caller{admitted: transport.Admitted}
	server := s.newMCP(who, func(context.Context) caller { return who })
	stop := context.AfterFunc(ctx, func() { _ = transport.Close() })
	defer stop()
	session, err := server.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	if err = session.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
