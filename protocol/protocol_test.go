package protocol_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/spec"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

func names(tools []protocol.Tool) (all []string) {
	for _, tool := range tools {
		all = append(all, tool.Name)
	}
	return all
}

func TestOnlyShippedWavesRegister(t *testing.T) {
	server := agenttest.New(t, protocol.Config{UnsafeEvaluate: true, Console: &protocol.Console{}, KnowledgeDir: t.TempDir()}).Server
	var shipped []string
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			if wave.Status == spec.Shipped {
				shipped = append(shipped, tool.Name)
				continue
			}
			_, err := server.Call(t.Context(), tool.Name, nil)
			assert.ErrorIs(t, err, protocol.ErrUnknownTool)
		}
	}
	assert.Equal(t, shipped, names(server.Tools()))
	assert.NotContains(t, names(agenttest.New(t, protocol.Config{}).Server.Tools()), "browser_evaluate")
}

func TestWavesNarrow(t *testing.T) {
	server := agenttest.New(t, protocol.Config{Waves: []string{"screenshot"}}).Server
	assert.Equal(t, []string{"browser_screenshot_full", "browser_screenshot_element"}, names(server.Tools()))
	for wave, why := range map[string]string{"knowledge": "--knowledge-dir", "nonsense": `no wave "nonsense"`, "script": "--unsafe-evaluate"} {
		_, err := protocol.New(protocol.Config{Waves: []string{"tabs", wave}})
		assert.ErrorContains(t, err, why)
	}
}

func TestBadArgumentsAreExplainedWithoutTheirValues(t *testing.T) {
	a, value := agenttest.New(t, protocol.Config{BrowserPath: "/no/such/browser"}), agenttest.Token()
	for _, c := range []struct{ tool, arguments, says string }{
		{"browser_click", `{"x":4,"y":12}`, "needs ref"},
		{"browser_click", `{"ref":"@ref_a1","colour":"V"}`, "unknown argument (colour); it takes button, count"},
		{"browser_click", `{"ref":"@ref_a1","V":1}`, "unknown argument; it takes"},
		{"browser_click", `{"ref":"@ref_a1","button":"V"}`, "button must be one of [left right middle]"},
		{"browser_click", `{"ref":"@ref_a1","count":"V"}`, "count must be of type integer"},
		{"browser_click", `{"ref":"@ref_a1","count":9}`, "count must be at most 3"},
		{"browser_type", `{"ref":"@ref_a1","text":"` + strings.Repeat("V", 2100) + `"}`, "text is limited to 50000 characters"},
		{"browser_act", `{"steps":[{"type":"click","wrong":"V"}]}`, "steps.0 has an unknown argument (wrong); it takes button"},
		{"browser_act", `{"steps":[]}`, "steps is empty"},
		{"browser_accessibility_snapshot", `{"cursor":"V"}`, "cursor must be the next_cursor"},
		{"browser_accessibility_snapshot", `["V"]`, "must be of type object"},
		{"browser_accessibility_snapshot", `{"ref":V`, "not JSON"},
	} {
		assert.Contains(t, a.Fail("invalid_arguments", c.tool, "%s", strings.ReplaceAll(c.arguments, "V", value)), c.says)
	}
	assert.NotContains(t, a.Heard(), value)
}

func TestTheZeroResultHoldsNothing(t *testing.T) {
	var forged protocol.Result
	assert.True(t, forged.IsError())
	assert.Equal(t, "internal", gjson.Get(forged.Text(), "error.code").Str)
}

func custom(name string, handler func(context.Context, *protocol.Request) (any, error)) protocol.Config {
	return protocol.Config{ExtraWaves: []protocol.Wave{{Name: "mine", Tools: []protocol.CustomTool{{
		Name: name, Handler: handler, InputSchema: json.RawMessage(`{"type":"object","properties":{"how":{"type":"string"}}}`),
	}}}}}
}

func TestAnEmbeddersToolPassesTheFirewall(t *testing.T) {
	typed, named, harmless := agenttest.Token(), agenttest.Token(), agenttest.Token()
	var log bytes.Buffer
	config := custom("mine", func(ctx context.Context, r *protocol.Request) (any, error) {
		tab, err := r.Tab(ctx)
		if err != nil {
			return nil, err
		}
		page, err := a11y.Snapshot(ctx, tab)
		if err != nil {
			return nil, err
		}
		said := page.Title + " " + typed + " " + harmless
		switch gjson.GetBytes(r.Arguments, "how").Str {
		case "error":
			return nil, errors.New(said)
		case "panic":
			panic(said)
		case "bare":
			return said, nil
		}
		return map[string]string{"note": said, "api_key": named, "ref": typed, typed: "as a key"}, nil
	})
	config.Log, config.LogLevel = &log, "debug"
	a := agenttest.New(t, config)
	a.Open(agenttest.NewSite(t).Page("/", `<label>Password <input type="password"></label>`))
	a.Type("Password", typed)

	clean := "Test [REDACTED] " + harmless
	assert.JSONEq(t, `{"note":"`+clean+`","api_key":"[REDACTED]","ref":"[REDACTED]","[REDACTED]":"as a key"}`, a.Call("mine", `{}`).Raw)
	assert.Equal(t, clean, a.Call("mine", `{"how":"bare"}`).Get("value").Str)
	assert.Equal(t, clean, a.Fail("internal", "mine", `{"how":"error"}`))
	a.Fail("internal", "mine", `{"how":"panic"}`)
	a.Fail("invalid_arguments", "mine", `{"what":1}`)
	a.Call("browser_tab_list", `{}`)

	assert.Contains(t, log.String(), `"panic":"`+clean+`"`)
	for _, secret := range []string{typed, named} {
		assert.NotContains(t, a.Heard()+log.String(), secret)
	}
}

func TestAnEmbeddersToolNeedsANameOfItsOwn(t *testing.T) {
	nothing := func(context.Context, *protocol.Request) (any, error) { return nil, nil }
	for _, name := range []string{"browser_click", "browser_pdf", "page_of_a_later_release", "has space", ""} {
		_, err := protocol.New(custom(name, nothing))
		assert.ErrorContains(t, err, fmt.Sprintf("tool %q", name))
	}
}

func TestWhatClientsAddToArgumentsIsIgnored(t *testing.T) {
	a := agenttest.Shared(t)
	a.Call("browser_tab_new", `{"url":null,"wait_for_previous":true}`)
	a.Call("browser_act", `{"tab_id":null,"steps":[{"type":"wait","ms":1,"ref":null,"text":null}]}`)
	assert.Contains(t, a.Fail("invalid_arguments", "browser_click", `{"ref":null}`), "needs ref")
	assert.Contains(t, a.Fail("invalid_arguments", "browser_tab_new", `{"url":null,"colour":"red"}`), "unknown argument (colour)")
}
