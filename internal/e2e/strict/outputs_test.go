package strict

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

const orderPage = `<h1>Orders</h1><p>Order ` + orderID + ` has shipped from covid-19-warehouse.</p><p>Built from ` + commit + `</p>
	<a href="/orders/` + orderID + `" data-order="` + orderID + `">Details</a> <input aria-label="Reference" value="` + orderID + `">
	<button disabled>Cancel ` + orderID + `</button> <button onclick="track()">Track</button><p id="out" role="status"></p>
	<script>
	const id = document.querySelector('a').dataset.order;
	document.title = 'Order ' + id;
	localStorage['seen-' + id] = 1;
	async function track() {
		console.error('tracking ' + id);
		out.textContent = 'Tracking ' + id;
		alert('Parcel ' + id);
		await (await fetch('/api/' + id + '?order=' + id, {method: 'POST', headers: {'X-Order': id}, body: JSON.stringify({order: id})})).text();
		out.append(' done');
	}
	</script>`

func TestEveryOutputUsesTheSameHandle(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a, site := newAgent(t, protocol.Config{OutputDir: dir, AuditLog: filepath.Join(t.TempDir(), "audit.log")})
	site.Handle("/api/"+orderID, agenttest.Reply("application/json", `{"order":"`+orderID+`","state":"shipped"}`))
	site.Page("/orders/"+orderID, orderPage)
	assert.Contains(t, a.Server.Instructions(), "[HIDDEN:n]")
	a.Open(site.URL)
	a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
	opened := a.Open(site.Handle("/latest", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/orders/"+orderID, http.StatusFound)
	}))
	order := handleIn(t, opened.Get("url").Str)
	assert.Equal(t, "Order "+order, opened.Get("title").Str)
	assert.Contains(t, a.Text(), "Order "+order+" has shipped from covid-19-warehouse.")
	assert.NotContains(t, a.Text(), "Built from "+order)

	assert.Contains(t, a.Click("Track").Raw, "Tracking "+order)
	a.Call("browser_wait", `{"text":%q}`, order+" done")
	for _, call := range [][2]string{
		{"browser_accessibility_snapshot", `{"include_text":true}`},
		{"browser_page_content", `{"format":"markdown"}`},
		{"browser_page_content", `{"format":"html"}`},
		{"page_query_selector", `{"selector":"a","attributes":["href","data-order"]}`},
		{"browser_search_in_page", `{"pattern":"has shipped"}`},
		{"browser_tab_list", `{}`},
		{"browser_storage_list", `{}`},
		{"browser_network_get_har", `{"url_contains":"/api/","max_bytes":200000}`},
		{"browser_network_get_har", fmt.Sprintf(`{"url_contains":%q,"max_bytes":200000}`, "/orders/"+order)},
	} {
		assert.Contains(t, a.Call(call[0], "%s", call[1]).Raw, order, call)
	}
	a.Call("browser_observe", `{}`)
	assert.Contains(t, a.Heard(), "tracking "+order)
	assert.Contains(t, a.Heard(), "Parcel "+order)

	t.Run("errors", func(t *testing.T) {
		site.Page("/plain", `<select aria-label="Build"><option>`+commit+`</option></select>`)
		a.Open(site.URL + "/plain")
		refused := a.Try("browser_select", `{"ref":%q,"value":"none"}`, a.Ref("Build"))
		assert.True(t, refused.Failed)
		assert.Regexp(t, handlePattern, refused.Raw)
	})
	t.Run("a search cannot probe a value", func(t *testing.T) {
		assert.Empty(t, a.Call("browser_search_in_page", `{"pattern":%q}`, commit[:6]).Get("matches").Array())
	})
	t.Run("a saved HAR", func(t *testing.T) {
		a.Call("browser_network_get_har", `{"save_as":"orders"}`)
		files, _ := filepath.Glob(filepath.Join(dir, "*"))
		require.Len(t, files, 3)
		for _, file := range files {
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.NotContains(t, string(content), orderID[:13], file)
			if filepath.Ext(file) == ".har" {
				assert.Contains(t, string(content), "/api/"+order)
			}
		}
	})
	assert.NotContains(t, a.Heard(), orderID[:13])
	assert.NotContains(t, a.Heard(), commit[:12])
}

func TestGoAPI(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), agenttest.NewSite(t)
	browser, err := tabs.New(tabs.Options{BrowserPath: agenttest.BrowserPath(), Firewall: firewall.Policy{Strict: true}})
	require.NoError(t, err)
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	require.NoError(t, err)
	recording := capture.Record(tab, capture.RecordOptions{ResponseBodies: true})
	require.NoError(t, tab.Navigate(ctx, site.Page("/", orderPage)))

	snapshot, err := a11y.Snapshot(ctx, tab)
	require.NoError(t, err)
	field, _ := snapshot.Find("textbox", "Reference")
	order := handleIn(t, field.Value)
	image, err := capture.Take(ctx, tab, capture.Options{})
	require.NoError(t, err)
	assert.GreaterOrEqual(t, image.Masked(), 4)

	require.NoError(t, tab.Navigate(ctx, site.URL+"/orders/"+order))
	assert.Len(t, site.Received("/orders/"+orderID), 1)
	var refusal *tabs.Error
	require.ErrorAs(t, tab.Navigate(ctx, site.Other+"/orders/"+order), &refusal)
	assert.Equal(t, tabs.CodeBlocked, refusal.Code)

	entries, err := recording.Entries(ctx)
	require.NoError(t, err)
	printed := fmt.Sprintf("%+v %+v %+v %+v", snapshot, entries, tab, refusal)
	assert.Contains(t, printed, "/orders/"+order)
	assert.NotContains(t, printed, orderID[:13])
}
