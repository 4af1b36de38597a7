package serve_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

const payRules = "version: 1\napprove:\n  actions: ['^Pay$']\n"

func TestTheTypeScriptClientIsAsked(t *testing.T) {
	t.Parallel()
	site, d := agenttest.NewSite(t), deploy(t)
	d.write("seawall.yaml", payRules)
	server := d.command("mcp", "--headless", "--config", filepath.Join(d.dir, "seawall.yaml"))
	page := site.Page("/", `<form method=post action=/paid><button>Pay</button></form>`)
	cmd := exec.CommandContext(t.Context(), "node", append([]string{filepath.Join("testdata", "client", "approve.mjs"), page}, server.Args...)...)
	cmd.Env = server.Env
	transcript, err := cmd.CombinedOutput()
	require.NoError(t, err, string(transcript))
	assert.Regexp(t, `(?s)^asked: .*"Pay".*"denied".*asked: .*"ok":true`, string(transcript))
	assert.Len(t, site.Received("/paid"), 1)
}

func TestAnOperatorsKeyOpensTheConsole(t *testing.T) {
	t.Parallel()
	site, d := agenttest.NewSite(t), deploy(t)
	d.env = []string{"XDG_CACHE_HOME=" + d.dir}
	d.write("seawall.yaml", payRules+"network: {allow: ['"+rig.Host(site.URL)+"']}\n")
	agent, operator := d.keys("add", "agent"), d.keys("add", "ada", "--operator")
	said, err := d.command("console", "--print").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(said), "no console is running")
	d.serve("--keys=keys.json", "--config=seawall.yaml", "--console", "--audit-log=audit.jsonl", "--log-level=debug")
	said, err = d.command("console", "--print").Output()
	require.NoError(t, err)
	origin, token, _ := strings.Cut(strings.TrimSpace(string(said)), "/#")

	assert.True(t, rig.OpenConsole(t, origin+"/#"+agent.key).Refused())
	assert.Equal(t, http.StatusUnauthorized, operator.status(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	agent.call("browser_navigate", `{"url":%q}`, site.Page("/", `<form method=post action=/paid><button>Pay</button></form>`))
	c := rig.OpenConsole(t, origin+"/#"+operator.key)
	assert.Equal(t, "agent", c.Watch().Get("sessions.0.key").Str)
	paid := make(chan agenttest.Result, 1)
	go func() { paid <- agent.try("browser_act", `{"steps":[{"type":"click","label":"Pay"}]}`) }()
	c.Do("approve", `,"request":%q`, c.Await("state.requests.0.id").Str)
	assert.True(t, (<-paid).Get("steps.0.ok").Bool())
	assert.Regexp(t, `"key":"ada".*"tool":"console".*"outcome":"approved"`, d.read("audit.jsonl"))
	assert.NotContains(t, d.said()+d.read("audit.jsonl"), token)

	require.NoError(t, d.command("keys", "revoke", "ada", "--keys=keys.json").Run())
	rig.Eventually(t, "the operator's dismissal", c.Refused)
}

func TestTheDemoShowsAnApprovalAndATakeOver(t *testing.T) {
	t.Parallel()
	d := deploy(t)
	d.env = []string{"XDG_CACHE_HOME=" + d.dir}
	demo := start(t, d.command("demo", "--console"))
	await := func(pattern string) (found string) {
		rig.Eventually(t, pattern, func() bool { found = regexp.MustCompile(pattern).FindString(demo.said()); return found != "" })
		return found
	}
	c := rig.OpenConsole(t, await(`http://\S+#\w+`))
	id := c.Watch().Get("requests.0.id")
	if !id.Exists() {
		id = c.Await("state.requests.0.id")
	}
	c.Do("approve", `,"request":%q`, id.Str)
	c.Await(`state.requests.#(kind=="take_over")`)
	c.Do("take_over", "")
	c.Await(`state.sessions.#(status=="yours")`)
	c.Do("input", `,"input":{"type":"key","key":"Tab"}`)
	c.Do("input", `,"input":{"type":"text","text":%q}`, strings.TrimPrefix(await(`have: \d{6}`), "have: "))
	c.Do("input", `,"input":{"type":"key","key":"Enter"}`)
	c.Do("hand_back", "")
	await(`The agent saw neither`)
	assert.Regexp(t, `(?s)Welcome back.*The agent saw neither`, demo.said())
}
