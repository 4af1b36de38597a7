package protocol

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/server/sessions"
)

// Up to MCP 2025-11-25 a server asks its client in the middle of a call. From 2026-07-28 on it answers the
// call with the question, and the client calls again. The first call is then kept waiting, and the second
// only delivers the answer, so that no step of a batch runs twice.
const roundTripVersion = "2026-07-28"

// elicitTimeout is how long a person has to answer in their client.
const elicitTimeout = 5 * time.Minute

var errNoAnswer = fault.New(fault.Pending, "The person did not answer in their client. Send this step again to ask once more, without the steps before it that were done.")

func canElicit(request *mcp.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.Elicitation != nil && (capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil)
}

func elicitation(request person.Request) *mcp.ElicitParams {
	return &mcp.ElicitParams{Mode: "form", Message: request.Message(), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
}

// call runs a tool for an MCP client, and lets it ask that client's user.
func (s *Server) call(ctx context.Context, who sessions.Caller, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	run := func(ctx context.Context, who sessions.Caller) *mcp.CallToolResult {
		result, _ := s.dispatcher().Call(ctx, who, request.Params.Name, request.Params.Arguments) // a refusal is an error result
		return toMCP(Result{result})
	}
	switch {
	case request.Params.RequestState != "":
		return s.waiting.resume(ctx, who, request)
	case !canElicit(request):
	case request.ProtocolVersion() >= roundTripVersion:
		return s.waiting.start(ctx, who, request.Params.Name, run), nil
	default:
		who.Elicit = func(ctx context.Context, asked person.Request) (person.Answer, error) {
			ctx, cancel := context.WithTimeout(ctx, elicitTimeout)
			defer cancel()
			result, err := request.Session.Elicit(ctx, elicitation(asked))
			if err != nil {
				return person.Answer{}, errNoAnswer
			}
			return person.Answer{Approved: result.Action == "accept"}, nil
		}
	}
	return run(ctx, who), nil
}

// waitingCalls are the calls that wait for their client to call again, by the state that it was given.
type waitingCalls struct{ byState sync.Map }

// roundTripCall is a call that may outlive the request that started it.
type roundTripCall struct {
	owner, tool string
	cancel      func()
	replies     chan *mcp.CallToolResult // its questions, and then its result
	answers     chan person.Answer
}

func (w *waitingCalls) start(ctx context.Context, who sessions.Caller, tool string, run func(context.Context, sessions.Caller) *mcp.CallToolResult) *mcp.CallToolResult {
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	if ctx.Err() != nil {
		cancel()
	}
	c := &roundTripCall{owner: who.Owner(), tool: tool, cancel: cancel, replies: make(chan *mcp.CallToolResult, 1), answers: make(chan person.Answer, 1)}
	who.Elicit = func(ctx context.Context, asked person.Request) (person.Answer, error) {
		state := rand.Text()
		w.byState.Store(state, c)
		c.replies <- &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"approval": elicitation(asked)}, RequestState: state}
		select {
		case answer := <-c.answers:
			return answer, nil
		case <-time.After(elicitTimeout):
		case <-ctx.Done():
		}
		if _, unanswered := w.byState.LoadAndDelete(state); !unanswered {
			return <-c.answers, nil
		}
		cancel() // nobody is left to read the result
		return person.Answer{}, errNoAnswer
	}
	fault.Go(func() {
		defer cancel()
		result := toMCP(Result{})
		defer func() {
			select {
			case <-c.replies: // a question that was never passed on
			default:
			}
			c.replies <- result
		}()
		result = run(life, who)
	}, nil)
	return c.next(ctx)
}

// next returns the call's next question, or its result. The call stops if ctx ends first.
func (c *roundTripCall) next(ctx context.Context) *mcp.CallToolResult {
	defer fault.OnDone(ctx, c.cancel)()
	return <-c.replies
}

func (w *waitingCalls) resume(ctx context.Context, who sessions.Caller, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if who.Admitted != nil {
		who.Admitted()
	}
	found, _ := w.byState.Load(request.Params.RequestState)
	c, ok := found.(*roundTripCall)
	if !ok || c.owner != who.Owner() || c.tool != request.Params.Name || !w.byState.CompareAndDelete(request.Params.RequestState, c) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the request for approval has expired, and its step was not done; take a snapshot, and send that step again"}
	}
	response, _ := request.Params.InputResponses["approval"].(*mcp.ElicitResult)
	c.answers <- person.Answer{Approved: response != nil && response.Action == "accept"}
	return c.next(ctx), nil
}
