package shot

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

// questions gathers what a layout needs to ask the browser about nodes, so that any number of
// them takes two round trips. The layout is worked out twice: to gather them, and with their answers.
type questions struct {
	calls   []browser.NodeCall
	boxes   map[*page.Node]*cdp.Reply
	index   map[question]int // into calls and answers
	answers []gjson.Result   // nil while gathering
}

type question struct {
	node   *page.Node
	script string
}

func newQuestions() *questions {
	return &questions{boxes: map[*page.Node]*cdp.Reply{}, index: map[question]int{}}
}

// answer sends the gathered questions, and waits for them all.
func (q *questions) answer(ctx context.Context) { q.answers = browser.CallOnAll(ctx, q.calls) }

// boxModel returns the browser's box model of an element, or nothing if it has none.
func (q *questions) boxModel(ctx context.Context, n *page.Node) gjson.Result {
	if q.boxes[n] == nil {
		q.boxes[n] = browser.Of(n.Doc).Target.Send(proto.DOMGetBoxModel{BackendNodeID: proto.DOMBackendNodeID(n.ID())})
	}
	if q.answers == nil {
		return gjson.Result{}
	}
	reply, _ := q.boxes[n].Wait(ctx)
	return reply.Get("model")
}

// run returns the value of a script on a node. A node that has gone, or that scripts cannot reach, gives nothing.
func (q *questions) run(ctx context.Context, n *page.Node, script string, args ...*proto.RuntimeCallArgument) gjson.Result {
	i, asked := q.index[question{n, script}]
	switch {
	case asked && q.answers != nil:
		return q.answers[i]
	case q.answers != nil: // only an answer led to this question
		value, _ := browser.Of(n.Doc).CallOn(ctx, n.ID(), script, args...)
		return value
	case !asked:
		q.index[question{n, script}] = len(q.calls)
		q.calls = append(q.calls, browser.NodeCall{Document: browser.Of(n.Doc), Node: n.ID(), Function: script, Args: args})
	}
	return gjson.Result{}
}
