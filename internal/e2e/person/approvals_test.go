package person_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestAnActionIsCaughtHoweverItIsSetOff(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	page := site.Page("/", checkout+`<div id=card style="display:inline-block"><div role=button onclick="document.forms[0].submit()">Pay by card</div></div>
		<button id=later form=other>Pay later</button><label id=label for=later>Go on</label>
		<form id=other action=/paid method=post></form><input aria-label=Outside form=other><input type=submit value=Pay form=other>
		<select aria-label=Job onchange="document.forms[0].submit()"><option>None<option>Pay all</select>`)
	frame := site.Page("/framed", `<iframe width=600 height=300 src="`+site.Other+`/"></iframe>`)
	for _, approved := range []bool{false, true} {
		p := always(approved)
		a := agenttest.New(t, protocol.Config{Approve: payments, Approver: p.answer})
		for name, steps := range map[string]string{
			"click":                 `{"type":"click","label":"Pay now"}`,
			"click in a frame":      `{"type":"click","label":"Pay now"}`,
			"click on its text":     `{"type":"click","selector":"#inner"}`,
			"click on its label":    `{"type":"click","selector":"#label"}`,
			"click on its wrapper":  `{"type":"click","selector":"#card"}`,
			"Enter on it":           `{"type":"press","label":"Pay now","key":"Enter"}`,
			"Space on it":           `{"type":"press","label":"Pay now","key":"Space"}`,
			"Tab to it, and Space":  `{"type":"click","label":"Password"},{"type":"press","key":"Tab"},{"type":"keys","text":" "}`,
			"Enter in a field":      `{"type":"press","label":"Amount","key":"Enter"}`,
			"Enter outside a form":  `{"type":"press","label":"Outside","key":"Enter"}`,
			"a typed line break":    `{"type":"keys","label":"Amount","text":"1\n"}`,
			"fill with submit":      `{"type":"fill","label":"Amount","text":"9","submit":true}`,
			"submit":                `{"type":"submit","label":"Amount"}`,
			"an option of a select": `{"type":"select","label":"Job","value":"Pay all"}`,
		} {
			a.Open(map[bool]string{false: page, true: frame}[strings.Contains(name, "frame")])
			site.Forget()
			result := a.Try("browser_act", `{"steps":[%s]}`, steps)
			asked := p.take()
			require.Len(t, asked, 1, "%s: %s", name, result.Raw)
			assert.Contains(t, asked[0].Control, "Pay", name)
			if approved {
				assert.Empty(t, codeOf(result), "%s: %s", name, result.Raw)
				rig.Eventually(t, name, func() bool { return len(site.Received("/paid")) == 1 })
			} else {
				assert.Equal(t, "denied", codeOf(result), "%s: %s", name, result.Raw)
				assert.Contains(t, result.Raw, "not today", name)
				assert.Empty(t, site.Received("/paid"), name)
			}
		}
		a.Open(page)
		a.Call("browser_act", `{"steps":[{"type":"click","label":"Help"},{"type":"press","key":"Enter"},{"type":"keys","label":"Amount","text":"1 2"},{"type":"hover","label":"Pay now"}]}`)
		assert.Empty(t, p.take(), "harmless steps are not asked for")
	}
}

func TestARequestShowsTheRedactedFormAndIsAudited(t *testing.T) {
	t.Parallel()
	site, p, password, log := agenttest.NewSite(t), always(true), agenttest.Token(), filepath.Join(t.TempDir(), "audit.jsonl")
	a := agenttest.New(t, protocol.Config{Approve: payments, Approver: p.answer, AuditLog: log})
	page := site.Page("/", checkout)
	for range 2 {
		a.Open(page)
		a.Type("Password", password)
		a.Type("Amount", "[ok](https://example.com) <b>")
		a.Click("Pay now")
	}
	asked := p.take()
	require.Len(t, asked, 2, "an approval holds for one act")
	assert.Equal(t, []string{"action", site.URL, "Pay now"}, []string{asked[0].Kind, asked[0].Origin, asked[0].Control})
	assert.Equal(t, protocol.FormField{Name: "Amount", Value: "[ok](https://example.com) <b>"}, asked[0].Form[0])
	assert.Contains(t, asked[0].Form[1].Value, "REDACTED")
	assert.NotContains(t, fmt.Sprint(asked), password)
	assert.NotRegexp(t, `\]\(|<b`, asked[0].Message)
	lines, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.JSONEq(t, `["asked","approved","asked","approved"]`, gjson.GetBytes(lines, `..#(tool=="approval")#.outcome`).Raw)
}

func TestAPageThatChangedIsAskedForAgain(t *testing.T) {
	t.Parallel()
	site, change := agenttest.NewSite(t), make(chan struct{})
	site.Handle("/change", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-change:
		case <-r.Context().Done():
		}
	})
	p := &approver{decide: func(count int) protocol.Decision {
		if count == 1 {
			close(change)
			rig.Eventually(t, "the change", func() bool { return len(site.Received("/changed")) > 0 })
		}
		return protocol.Decision{Approved: count == 1}
	}}
	a := agenttest.New(t, protocol.Config{Approve: payments, Approver: p.answer})
	a.Open(site.Page("/", checkout+`<script>fetch('/change').then(() => { document.forms[0].amount.value = 4000; fetch('/changed') })</script>`))
	a.Fail("denied", "browser_click", `{"ref":%q}`, a.Ref("Pay now"))
	asked := p.take()
	require.Len(t, asked, 2)
	assert.Equal(t, []string{"40", "4000"}, []string{asked[0].Form[0].Value, asked[1].Form[0].Value})
	assert.Empty(t, site.Received("/paid"))
}

func TestWithNobodyToAskAStepIsBlocked(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Approve: payments})
	a.Open(site.Page("/", checkout))
	assert.Contains(t, a.Fail("blocked", "browser_click", `{"ref":%q}`, a.Ref("Pay now")), "--console")
	assert.Empty(t, site.Received("/paid"))
}

func TestSecretsUploadsAndHostsAreAskedFor(t *testing.T) {
	t.Parallel()
	for _, approved := range []bool{false, true} {
		site, unlisted, denied, p, password, dir := agenttest.NewSite(t), agenttest.NewSite(t), agenttest.NewSite(t), always(approved), agenttest.Token(), t.TempDir()
		linked := agenttest.NewSite(t)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "cv.txt"), []byte("hello"), 0o600))
		a := agenttest.New(t, protocol.Config{
			Approve: protocol.Approve{Secrets: []string{"bank"}, Uploads: true, Hosts: true}, Approver: p.answer, UploadDir: dir,
			AllowHosts: []string{rig.Host(site.URL)}, DenyHosts: []string{rig.Host(denied.URL)},
			Secrets: []protocol.Secret{{Name: "bank", Kind: protocol.SecretPassword, Origins: []string{site.URL}, Source: fixed(password)}},
		})
		site.Handle("/key", agenttest.Page(`<p>API key: <code>`+agenttest.Token()+`</code></p>`))
		a.Open(site.URL + "/key")
		a.Call("browser_keep_secret", `{"name":"unbound","selector":"code"}`)
		page := site.Page("/", checkout+`<input type=file aria-label=CV><a href="`+linked.URL+`/">Away</a><script>oninput = () => fetch('/input')</script>`)
		for _, c := range []struct {
			kind, subject, tool, arguments string
			site                           *agenttest.Site
			path                           string
		}{
			{"secret", "bank", "browser_act", `{"steps":[{"type":"fill_secret","label":"Password","name":"bank"}]}`, site, "/input"},
			{"secret", "unbound", "browser_act", `{"steps":[{"type":"fill_secret","label":"Password","name":"unbound"}]}`, site, "/input"},
			{"upload", "cv.txt", "browser_act", `{"steps":[{"type":"upload","label":"CV","paths":["cv.txt"]}]}`, site, "/input"},
			{"host", rig.Host(linked.URL), "browser_act", `{"steps":[{"type":"click","label":"Away"}]}`, linked, "/"},
			{"host", rig.Host(unlisted.URL), "browser_navigate", `{"url":"` + unlisted.Page("/", "Hello") + `"}`, unlisted, "/"},
		} {
			a.Open(page)
			site.Forget()
			result := a.Try(c.tool, "%s", c.arguments)
			asked := p.take()
			require.Len(t, asked, 1, "%s: %s", c.subject, result.Raw)
			assert.Equal(t, []string{c.kind, c.subject}, []string{asked[0].Kind, strings.Split(asked[0].Subject, ",")[0]})
			assert.Equal(t, map[bool]string{false: "denied"}[approved], codeOf(result), result.Raw)
			rig.Eventually(t, c.subject, func() bool { return approved == (len(c.site.Received(c.path)) > 0) })
		}
		a.Fail("blocked", "browser_navigate", `{"url":%q}`, denied.URL)
		assert.Empty(t, p.take())
		assert.NotContains(t, a.Heard(), password)
	}
}

func TestRulesThatCouldNotHoldAreRefused(t *testing.T) {
	for want, config := range map[string]protocol.Config{
		"approve.actions: error parsing": {Approve: protocol.Approve{Actions: []string{"("}}},
		`no secret is named "bank"`:      {Approve: protocol.Approve{Secrets: []string{"bank"}}},
		"needs network.allow":            {Approve: protocol.Approve{Hosts: true}},
		"could press any button":         {Approve: payments, UnsafeEvaluate: true},
		"needs --console":                {Waves: []string{"person"}},
		"needs keys":                     {Console: &protocol.Console{Listen: "0.0.0.0:0"}},
		"needs --tls-cert":               {Console: &protocol.Console{Listen: "0.0.0.0:0", KeyFile: "keys.json"}},
	} {
		_, err := protocol.New(config)
		assert.ErrorContains(t, err, want)
	}
}
