// Package act_test drives snapshots, refs and steps through the tools, in a real browser.
package act_test

import (
	"flag"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // many of these tests wait for a step to give up
	agenttest.Main(m)
}

// logger lets a page's handlers write to the page with log(text).
const logger = `<script>function log(text) { document.querySelector("#log").append("[" + text + "]") }</script><p id="log"></p>`

// bench is an agent on a site of its own.
type bench struct {
	*agenttest.Agent
	site *agenttest.Site
}

func start(t *testing.T) bench {
	t.Helper()
	t.Parallel()
	return bench{agenttest.Shared(t), agenttest.NewSite(t)}
}

// show opens a page with that body.
func (b bench) show(body string) bench {
	b.T.Helper()
	b.Open(b.site.Page("/", logger+body))
	return b
}

// do runs steps, all of which must succeed.
func (b bench) do(steps string, args ...any) agenttest.Result {
	b.T.Helper()
	return b.Call("browser_act", `{"steps":[`+steps+`]}`, args...)
}

// refused runs steps, the last of which must fail with the code, and returns its message.
func (b bench) refused(code, steps string, args ...any) string {
	b.T.Helper()
	result := b.Try("browser_act", `{"steps":[`+steps+`]}`, args...)
	outcomes := result.Get("steps").Array()
	require.Len(b.T, outcomes, len(gjson.Parse("["+steps+"]").Array()), result.Raw)
	last := outcomes[len(outcomes)-1]
	require.Equal(b.T, code, last.Get("error.code").Str, result.Raw)
	return last.Get("error.message").Str
}

func (b bench) query(selector string) gjson.Result {
	b.T.Helper()
	return b.Call("page_query_selector", `{"selector":%q,"attributes":["value"]}`, selector).Get("refs.0")
}

func (b bench) log() string { return b.query("#log").Get("text_preview").Str }

func (b bench) value(selector string) string { return b.query(selector).Get("attributes.value").Str }

// slowly answers after a pause, as a distant server does.
func slowly(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(400 * time.Millisecond)
		handler(w, r)
	}
}

func names(list gjson.Result) (all []string) {
	for _, node := range agenttest.Flatten(list) {
		all = append(all, node.Get("name").Str)
	}
	return all
}
