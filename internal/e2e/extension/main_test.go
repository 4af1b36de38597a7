// Package extension_test checks what is particular to a person's own browser. `make test-extension` runs the other suites in one.
package extension_test

import (
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// desk is a person at their browser. Only the person uses its debugging port.
type desk struct {
	*rig.Person
	t       testing.TB
	browser *agenttest.OwnBrowser
}

func newDesk(t testing.TB, page string, flags ...string) *desk {
	d := &desk{t: t, browser: agenttest.NewOwnBrowser(t)}
	d.browser.Start(append(flags, "--remote-debugging-port=0", "about:blank")...)
	d.Person = rig.NewPerson(t, d.browser.Data)
	d.Do(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(d.Find("/worker.js").Session.ID())})
	// A page on the command line may never load, if it starts while the extension is being installed.
	require.NoError(t, d.Find("about:blank").Do(t.Context(), proto.PageNavigate{URL: page}))
	return d
}

func (d *desk) agent(config protocol.Config) *agenttest.Agent {
	config.Extension, config.ExtensionPairing = true, d.browser.Pairing
	a := agenttest.New(d.t, config)
	awaitTabs(a, "")
	return a
}

// awaitTabs waits until the browser answers with a list of tabs that has the text.
func awaitTabs(a *agenttest.Agent, text string) {
	a.T.Helper()
	rig.Eventually(a.T, "the tabs include "+text, func() bool {
		list := a.Try("browser_tab_list", `{}`)
		return !list.Failed && strings.Contains(list.Raw, text)
	})
}

func tabsOf(a *agenttest.Agent) string {
	return a.Call("browser_tab_list", `{}`).Get("tabs.#.title").Raw
}
