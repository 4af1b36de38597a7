package read_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/tabs"
)

var pages = flag.String("pages", "testdata", "a folder of saved pages to compare with Chromium's accessibility tree")

func TestMain(m *testing.M) { agenttest.Main(m) }

// Chromium's roles of actionable nodes, and ours for them.
var actionable = map[string]string{
	"button": "button", "checkbox": "checkbox", "combobox": "combobox", "link": "link", "listbox": "listbox", "menuitem": "menuitem",
	"menuitemcheckbox": "menuitemcheckbox", "menuitemradio": "menuitemradio", "option": "option", "radio": "radio", "searchbox": "searchbox",
	"slider": "slider", "spinbutton": "spinbutton", "switch": "switch", "tab": "tab", "textbox": "textbox", "treeitem": "treeitem",
	"DisclosureTriangle": "button", "doc-backlink": "link", "doc-noteref": "link",
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(*pages, "*.html"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	b, err := tabs.New(tabs.Options{})
	require.NoError(t, err)
	defer b.Close()
	tab, err := b.NewTab(t.Context())
	require.NoError(t, err)
	site := agenttest.NewSite(t)

	var total int
	var differences []string
	for _, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, tab.Navigate(t.Context(), site.Handle("/"+filepath.Base(file), func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'unsafe-inline' data:") // a saved page stays on loopback
			w.Header().Set("X-DNS-Prefetch-Control", "off")
			agenttest.Reply("text/html; charset=utf-8", string(body))(w, r)
		})))
		ours, theirs := bothTrees(t, (*edge.Tab)(tab).Raw())
		for id, want := range theirs {
			if total++; ours[id] != want {
				differences = append(differences, fmt.Sprintf("%s: Chromium has %q, we have %q", filepath.Base(file), want, ours[id]))
			}
			delete(ours, id)
		}
		for _, extra := range ours {
			total++
			differences = append(differences, fmt.Sprintf("%s: only we have %q", filepath.Base(file), extra))
		}
	}
	t.Logf("%d of %d actionable nodes agree in role and name\n%s", total-len(differences), total, strings.Join(differences, "\n"))
	assert.Greater(t, total, 50)
	assert.LessOrEqual(t, len(differences), total/100)
}

// bothTrees returns "role name" by node, for the actionable nodes of our snapshot and of Chromium's tree.
func bothTrees(t *testing.T, tab *browser.Tab) (ours, theirs map[int]string) {
	p, err := read.Page(t.Context(), tab)
	require.NoError(t, err)
	tree, err := tab.Main().Call(t.Context(), proto.AccessibilityGetFullAXTree{})
	require.NoError(t, err)
	ours, theirs = map[int]string{}, map[int]string{}
	for _, it := range view.List(p.Root.Root, view.Scope{}) {
		if actionable[it.Role] != "" && it.Node().Doc == p.Root {
			ours[it.Node().ID()] = it.Role + " " + it.Name
		}
	}
	for _, node := range tree.Get("nodes").Array() {
		id, role := int(node.Get("backendDOMNodeId").Int()), actionable[node.Get("role.value").Str]
		if role == "" || node.Get("ignored").Bool() {
			continue
		}
		// The browser's own parts of a control are not in the page, and a select lists its options itself.
		if n := p.Find(p.Root.Live, id); n != nil && n.Tag != "option" {
			theirs[id] = role + " " + strings.Join(strings.Fields(node.Get("name.value").Str), " ")
		}
	}
	return ours, theirs
}
