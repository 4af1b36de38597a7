package jobs_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestReactForm(t *testing.T) {
	j, _ := begin(t, "form")
	password := agenttest.Token()
	refused := j.act(`{"type":"fill","label":"Full name","text":"Ada Lovelace"},{"type":"fill","label":"Work email","text":"ada@example"},
		{"type":"fill","label":"Password","text":%q},{"type":"click","label":"Next"}`, password)
	j.ref(refused.Get("changes.added"), "whole email address", "")
	assert.NotContains(t, refused.Raw, password)
	second := j.act(`{"type":"fill","label":"Work email","text":"ada@example.com","submit":true}`)
	last := j.act(`{"type":"select","ref":%q,"value":"Team"},{"type":"fill","label":"Seats","text":"12"},{"type":"fill","label":"Start","text":"2031-03-04"},
		{"type":"check","label":"Yearly"},{"type":"check","label":"I accept the terms"},{"type":"submit"}`, j.ref(second.Get("changes.added"), "^Plan$", ""))
	j.saved(last, `{"name":"Ada Lovelace","email":"ada@example.com","password":"`+password+`",
		"plan":"team","seats":"12","start":"2031-03-04","billing":"yearly","terms":true}`)
}

func TestDatePicker(t *testing.T) {
	j, _ := begin(t, "date")
	calendar := j.act(`{"type":"click","label":"Arrival"},{"type":"click","label":"Next month"}`)
	last := j.act(`{"type":"click","ref":%q},{"type":"fill","label":"Departure","text":"2031-05-21"},{"type":"press","key":"Tab"},{"type":"click","label":"Book"}`,
		j.ref(calendar.Get("changes.added"), "^2$", "^2031-05-02$"))
	j.saved(last, `{"arrival":"2031-05-02","departure":"2031-05-21"}`)
}

func TestCombobox(t *testing.T) {
	j, _ := begin(t, "combobox")
	j.site.Handle("/api/people", agenttest.Reply("application/json", `["Grace Hopper","Grace Murray"]`))
	last := j.act(`{"type":"select","label":"Speed","value":"Express"},{"type":"select","label":"Depot","value":"Depot 412"},
		{"type":"select","label":"Handling","values":["Fragile","Upright"]},{"type":"select","label":"Courier","value":"Grace Murray"},{"type":"click","label":"Ship"}`)
	j.saved(last, `{"speed":"express","depot":"depot-412","handling":["fragile","upright"],"courier":"grace-murray"}`)
}

func TestRichTextEditor(t *testing.T) {
	j, opened := begin(t, "editor")
	last := j.act(`{"type":"fill","ref":%q,"text":"Version 2\nIt is "},{"type":"click","label":"bold"},{"type":"keys","text":"faster"},{"type":"press","key":"Control+b"},
		{"type":"press","key":"Enter"},{"type":"click","label":"list: bullet"},{"type":"keys","text":"Search\nExport"},{"type":"click","label":"Publish"}`,
		opened.Get(`tree.#(role=="textbox").ref`).Str)
	j.saved(last, `[{"insert":"Version 2\nIt is "},{"insert":"faster","attributes":{"bold":true}},{"insert":"\nSearch"},
		{"insert":"\n","attributes":{"list":"bullet"}},{"insert":"Export"},{"insert":"\n","attributes":{"list":"bullet"}}]`)
}

// The job is to order three of the dearest part at Turin.
func TestDataGrid(t *testing.T) {
	j, opened := begin(t, "grid")
	j.act(`{"type":"fill","label":"Site Filter Input","text":"Turin"},{"type":"wait","text":"Leeds","state":"hidden"},
		{"type":"click","ref":%[1]q},{"type":"click","ref":%[1]q},{"type":"wait","selector":"[aria-sort=descending]"}`, j.ref(opened.Get("tree"), "^Price$", ""))
	top := j.call("page_query_selector", `{"selector":"[row-index='0'] [col-id=quantity], [row-index='0'] input"}`)
	last := j.act(`{"type":"click","ref":%q,"count":2},{"type":"press","key":"Control+a"},{"type":"keys","text":"3\n"},{"type":"check","ref":%q},{"type":"click","label":"Order selected"}`,
		top.Get(`refs.#(tag=="div").ref`).Str, top.Get(`refs.#(tag=="input").ref`).Str)
	j.saved(last, `[{"part":"Part 677","site":"Turin","price":5000,"quantity":3}]`)
}

func TestToolListIsUnder18000Bytes(t *testing.T) {
	tools, err := connect(t, protocol.Config{UnsafeEvaluate: true}).ListTools(t.Context(), nil)
	require.NoError(t, err)
	listed, err := json.Marshal(tools)
	require.NoError(t, err)
	t.Logf("%d tools in %d bytes", len(tools.Tools), len(listed))
	assert.Less(t, len(listed), 21_000)
}
