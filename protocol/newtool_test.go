package protocol_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

func withTools(config protocol.Config, tools ...protocol.CustomTool) protocol.Config {
	config.ExtraWaves = []protocol.Wave{{Name: "mine", Tools: tools}}
	return config
}

func TestNewToolTakesItsSchemaFromItsType(t *testing.T) {
	type order struct {
		Item  string   `json:"item" jsonschema:"What to order"`
		Count uint8    `json:"count,omitempty"`
		Tags  []string `json:"tags,omitempty"`
	}
	tool := protocol.NewTool("order", "Orders an item.", func(_ context.Context, _ *protocol.Request, in order) (order, error) {
		if in.Count == 0 {
			return in, fmt.Errorf("order: %w", &tabs.Error{Code: "sold_out", Message: "None is left."})
		}
		return in, nil
	})
	a := agenttest.New(t, withTools(protocol.Config{}, tool))
	listed := a.Server.Tools()
	schema := gjson.ParseBytes(listed[len(listed)-1].InputSchema)
	assert.Equal(t, `[["item"],"What to order","array","string"]`,
		schema.Get("[required,properties.item.description,properties.tags.type,properties.tab_id.type]").Raw)

	assert.JSONEq(t, `{"item":"tea","count":2,"tags":["green"]}`, a.Call("order", `{"item":"tea","count":2,"tags":["green"]}`).Raw)
	assert.Contains(t, a.Fail("invalid_arguments", "order", `{"count":2}`), "item")
	assert.Contains(t, a.Fail("invalid_arguments", "order", `{"item":"tea","count":300}`), "count")
	result, err := a.Server.Call(t.Context(), "order", []byte(`{"item":"tea"}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"error":{"code":"sold_out","message":"order: None is left."}}`, result.Text())

	assert.Panics(t, func() {
		protocol.NewTool("bare", "", func(context.Context, *protocol.Request, string) (bool, error) { return true, nil })
	})
}

func TestAToolComposesTheTypedAPIOnTheAgentsTab(t *testing.T) {
	shared, err := firewall.New(firewall.Policy{})
	require.NoError(t, err)
	typed, known, harmless := agenttest.Token(), agenttest.Token(), agenttest.Token()
	shared.Learn(known)
	type none struct{}
	signIn := protocol.NewTool("sign_in", "", func(ctx context.Context, r *protocol.Request, _ none) (a11y.Changes, error) {
		tab, err := r.Tab(ctx)
		if err != nil {
			return a11y.Changes{}, err
		}
		result, err := a11y.Do(ctx, tab, a11y.Step{Type: a11y.StepFill, Label: "Password", Text: &typed}, a11y.Step{Type: a11y.StepClick, Label: "Go"})
		if err != nil {
			return a11y.Changes{}, err
		}
		image, err := capture.Take(ctx, tab, capture.Options{})
		r.SetImage(image)
		return result.Changes, err
	})
	closeIt := protocol.NewTool("close_it", "", func(_ context.Context, r *protocol.Request, _ none) (bool, error) { return true, r.Browser().Close() })
	a := agenttest.New(t, withTools(protocol.Config{SharedFirewall: shared}, signIn, closeIt))
	a.Open(agenttest.NewSite(t).Page("/", `<input id=p type=password aria-label=Password><p role=status id=s></p>
		<button onclick="s.textContent = [p.value, '`+known+`', 'order `+harmless+`'].join(', ')">Go</button>`))

	result := a.Call("sign_in", `{}`)
	assert.Contains(t, result.Raw, "[REDACTED], [REDACTED], order "+harmless)
	assert.Equal(t, "\x89PNG", string(result.Image[:4]))
	assert.Equal(t, "[REDACTED] "+harmless, shared.Text(typed+" "+harmless), "the session teaches the shared firewall")

	a.Fail("blocked", "close_it", `{}`)
	assert.Contains(t, a.Text(), harmless, "the session must still be open")
}
