package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/version"
	"github.com/seawall/seawall/protocol"
)

// withAgent serves the site, starts a server that can reach only that, and runs play with a client of it.
func withAgent(ctx context.Context, out io.Writer, site *Site, configure func(origin string) protocol.Config, play func(a *agent, server *protocol.Server, origin string) error) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	origin := "http://" + listener.Addr().String()
	web := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	fault.Go(func() { _ = web.Serve(listener) }, func(error) { _ = listener.Close() })
	defer web.Close()

	config := configure(origin)
	config.AllowHosts = []string{listener.Addr().String()}
	server, err := protocol.New(config)
	if err != nil {
		return err
	}
	defer server.Close()
	serverEnd, clientEnd := net.Pipe()
	fault.Go(func() { _ = server.ServeStdio(ctx, serverEnd, serverEnd) }, func(error) { _ = serverEnd.Close() })
	session, err := mcp.NewClient(&mcp.Implementation{Name: "seawall-demo", Version: version.String()}, nil).
		Connect(ctx, &mcp.IOTransport{Reader: clientEnd, Writer: clientEnd}, nil)
	if err != nil {
		return err
	}
	defer session.Close()

	return play(&agent{ctx: ctx, session: session, out: out}, server, origin)
}

// agent plays a model's part. After a failed call it does nothing more.
type agent struct {
	ctx     context.Context
	session *mcp.ClientSession
	out     io.Writer
	heard   strings.Builder
	image   []byte
	err     error
}

func (a *agent) call(tool, arguments string) gjson.Result {
	if a.err != nil {
		return gjson.Result{}
	}
	var result *mcp.CallToolResult
	if result, a.err = a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}); a.err != nil {
		return gjson.Result{}
	}
	var answer gjson.Result
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			answer = gjson.Parse(block.Text)
			a.heard.WriteString(block.Text)
		case *mcp.ImageContent:
			a.image = block.Data
		}
	}
	for _, path := range []string{"error", "steps.#(ok==false).error"} {
		if failure := answer.Get(path); failure.Exists() {
			a.err = fault.New(fault.Code(failure.Get("code").Str), "%s", failure.Get("message").Str)
		}
	}
	return answer
}

// callUntilAnswered repeats a call for as long as it waits for a person.
func (a *agent) callUntilAnswered(tool, arguments string) gjson.Result {
	for {
		if answer := a.call(tool, arguments); !fault.Is(a.err, fault.Pending) {
			return answer
		}
		a.err = nil
	}
}

func (a *agent) say(format string, args ...any) {
	if a.err == nil {
		fmt.Fprintf(a.out, format+"\n", args...)
	}
}

func (a *agent) look(what string) {
	tree := a.call("browser_accessibility_snapshot", `{"format":"text","include_text":true}`).Get("tree").Str
	a.say("%s\n    %s", what, strings.ReplaceAll(tree, "\n", "\n    "))
}
