package shapes_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/shapes"
)

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	hole  = regexp.MustCompile(`<([a-z]+)(\d+)>`)
	fills = map[string]string{
		"d": digits, "hex": digits + "abcdef", "letter": lower + upper, "an": digits + lower + upper,
		"up": upper + "234567", "url": digits + lower + upper + "-_", "b": digits + lower + upper + "+/",
	}
)

// fill makes a fake token from a layout, in which <hex8> is eight hex digits.
func fill(r *rand.Rand, layout string) string {
	return hole.ReplaceAllStringFunc(layout, func(h string) string {
		parts := hole.FindStringSubmatch(h)
		n, _ := strconv.Atoi(parts[2])
		from, text := fills[parts[1]], make([]byte, n)
		for i := range text {
			text[i] = from[r.IntN(len(from))]
		}
		return string(text)
	})
}

func newPass(t *testing.T) redact.Pass {
	t.Helper()
	e, err := redact.New(redact.Policy{})
	require.NoError(t, err)
	return e.Pass(redact.Options{})
}

// The layouts follow the vendors' and not the table, and go through the whole
// text pass, so that a prefix that the scanner cannot reach fails too.
func TestLayoutsAreRedactedWhole(t *testing.T) {
	layouts := map[string][]string{
		"age-secret-key":            {"AGE-SECRET-KEY-1<up58>", "AGE-SECRET-KEY-PQ-1<up58>"},
		"airtable-token":            {"pat<an14>.<hex64>"},
		"anthropic-key":             {"sk-ant-api03-<url93>AA"},
		"atlassian-token":           {"ATATT3<url177>=<up8>"},
		"aws-access-key":            {"AKIA<up16>"},
		"aws-bedrock-key":           {"ABSK<an24><b103>="},
		"azure-key":                 {"<an52>JQQJ99<an26>", "<an42>AzSeB<an5>"},
		"1password-secret-key":      {"A3-<up6>-<up6>-<up5>-<up5>-<up5>-<up5>", "A3-<up6>-<up11>-<up5>-<up5>-<up5>"},
		"amazon-oauth-token":        {"Atzr|<url300>"},
		"apify-token":               {"apify_api_<an36>"},
		"bitbucket-token":           {"BBDC-<an16><b28>"},
		"bitcoin-extended-key":      {"xprv<an107>"},
		"clickup-token":             {"pk_<d8>_<up32>"},
		"discord-bot-token":         {"MTA4NjU0MzIxOTg3NjU0MzIxMA.<url6>.<url38>"},
		"docker-swarm-token":        {"SWMTKN-1-<hex50>-<hex25>"},
		"elevenlabs-key":            {"sk_<hex48>"},
		"figma-token":               {"figd_<url40>", "figp_<url44>"},
		"jwt":                       {"ewogICJhbGciOiAiUlMyNTYiCn0.ewog<url40>.<url86>", "ew0KCSJhbGciOiAiUlMyNTYiDQp9.eyJ<url40>.<url43>"},
		"klaviyo-private-key":       {"pk_<hex34>", "pk_<an6>_<hex34>"},
		"mailchimp-key":             {"<hex32>-us<d2>", "<hex32>-us<d1>"},
		"matrix-token":              {"syt_YWRh_<letter20>_<an6>"},
		"nats-seed":                 {"SUA<up55>"},
		"nvidia-key":                {"nvapi-<url64>"},
		"portainer-key":             {"ptr_<an12><b31>="},
		"salesforce-refresh-token":  {"5Aep861<an30>.<an20>_<an28>"},
		"salesforce-session":        {"00D<an12>!AQEAQ<an5>.<an60>_<an24>"},
		"sonar-token":               {"squ_<hex40>", "sqco_<an59>"},
		"tavily-key":                {"tvly-<an32>", "tvly-dev-<an32>"},
		"terraform-token":           {"<an14>.atlasv1.<an67>"},
		"zoho-token":                {"1000.<hex32>.<hex32>"},
		"buildkite-token":           {"bkua_<hex40>", "bkct_<an12>.<an60>", "bkaj_<url40>.<url200>.<url86>"},
		"circleci-token":            {"CCIPAT_<an22>_<hex40>"},
		"cloudflare-origin-ca-key":  {"v1.0-<hex24>-<hex146>"},
		"cloudflare-token":          {"cfut_<an40><hex8>"},
		"doppler-token":             {"dp.st.dev_eu.<an43>", "dp.said.<an40>"},
		"dynatrace-token":           {"dt0c01.<up24>.<up64>", "dt0s08.<up24>.<up64>"},
		"entra-client-secret":       {"<an3>8Q~<url20>~<an6>.<an6>", "<an1>~<an1>7Q~<url31>"},
		"flutterwave-key":           {"FLWSECK_TEST-<hex32>-X"},
		"github-fine-grained-token": {"github_pat_<an22>_<an59>"},
		"github-token":              {"ghp_<an36>", "ghr_<an76>", "gho_<an20>_<an60>", "ghs_<an36>", "ghs_<d7>_eyJ<url33>.eyJ<url380>.<url86>"},
		"gitlab-token":              {"glpat-<url20>", "glpat-<url40>.01.<hex9>", "glrtr-<url20>", "GR1348941<url20>"},
		"google-api-key":            {"AIza<url35>"},
		"google-auth-key":           {"AQ.Ab<url48>"},
		"grafana-token":             {"glsa_<an32>_<hex8>", "eyJrIjoi<an90>=="},
		"huggingface-token":         {"hf_<letter34>"},
		"mapbox-secret-token":       {"sk.eyJ<url60>.<url22>", "tk.eyJ<url120>.<url22>"},
		"npm-token":                 {"npm_<an36>", "npms_<an48>"},
		"openai-key":                {"sk-<an48>", "sk-proj-<url156>", "sk-service-bot-<an20>T3BlbkFJ<an20>"},
		"ory-token":                 {"ory_at_<url43>.<url43>"},
		"paddle-key":                {"pdl_live_apikey_<hex26>_<an22>_<an3>"},
		"posthog-key":               {"phx_<an48>", "pha_<an44>"},
		"pypi-token":                {"pypi-<url85>", "pypi-AgE<url400>"},
		"replicate-token":           {"r8_<an37>"},
		"resend-key":                {"re_<an8>_<an24>"},
		"seawall-key":               {"seawall_<hex64>"},
		"sendgrid-key":              {"SG.<url22>.<url43>"},
		"sentry-token":              {"sntrys_eyJ<an120>=_<b43>", "sntryi_<hex64>"},
		"shippo-token":              {"shippo_test_<hex32>", "shippo_live_<hex40>"},
		"slack-token":               {"xoxb-<d12>-<d13>-<an24>", "xoxe.xoxp-1-<an160>", "xoxd-<an20><b100>="},
		"square-token":              {"EAAA<url60>"},
		"stripe-key":                {"sk_live_<an24>", "rk_test_<an99>"},
		"tailscale-key":             {"tskey-auth-<an12>-<an33>"},
		"vercel-token":              {"vcp_<url50><an6>"},
		"yandex-iam-token":          {"t1.9<url60>==.<url86>=="},
	}
	pass := newPass(t)
	for rule, list := range layouts {
		r := rand.New(rand.NewPCG(1, 2))
		for _, layout := range list {
			for range 20 {
				text := "Paste " + fill(r, layout) + ". Then go on"
				require.Equal(t, "Paste "+redact.Marker+". Then go on", pass.Text(text), text)
				m, _ := shapes.Token(text, 0, len(text))
				require.Equal(t, rule, m.Rule, text)
				require.Equal(t, redact.Marker, pass.Text(text[m.Start:m.End]), "alone: %s", text)
			}
		}
	}
}

func TestTokensWithNoLongRun(t *testing.T) {
	pass, r := newPass(t), rand.New(rand.NewPCG(1, 2))
	for _, layout := range []string{"<an3>8Q~<an9>.<an9>~<an9>.<an4>", "wh" + "sec_<an7>+<an12>/<an11>"} {
		require.Equal(t, "Paste "+redact.Marker+" here", pass.Text("Paste "+fill(r, layout)+" here"))
	}
}

func TestPaddedAzureKeys(t *testing.T) {
	pass, r := newPass(t), rand.New(rand.NewPCG(1, 2))
	for _, layout := range []string{"<b76>+ASt<b5>A==", "<b76>ACDb<b5>Q==", "<b33>+ASbC<b4>k=", "<b33>AIoTC<b4>k=", "<url44>AzFu<url5>w=="} {
		for range 200 {
			key := fill(r, layout)
			require.Equal(t, "Paste "+redact.Marker+" here", pass.Text("Paste "+key+" here"), key)
		}
	}
}

func TestOnlyTheSecretPartGoes(t *testing.T) {
	pass, r := newPass(t), rand.New(rand.NewPCG(1, 2))
	for kept, secret := range map[string]string{
		"pi_<an24>_secret_":                 "<an25>",
		"seti_<an24>_secret_":               "<an31>",
		"otpauth-migration://offline?data=": "Cj<an8>%2B<an60>%2F<an9>%3D",
		"https://acme.webhook.office.com/webhookb2/<hex8>@<hex8>/IncomingWebhook/": "<hex32>/<hex8>-<hex4>-<hex4>-<hex4>-<hex12>",
	} {
		kept = "See " + fill(r, kept)
		assert.Equal(t, kept+redact.Marker+" now", pass.Text(kept+fill(r, secret)+" now"))
	}
}

func TestLookAlikesStay(t *testing.T) {
	pass, r := newPass(t), rand.New(rand.NewPCG(1, 2))
	for _, layout := range []string{
		"pk_live_<an24>", "pk.eyJ<url60>.<url22>", "phc_<an43>", "sb_publishable_<an31>", // publishable
		"re_<an24>", "AC<hex32>", "AIDA<up17>", "dt0s01.<up24>", "pdl_live_apikey_<hex10>", // ids
		"<an40>JQQJ99<an26>", "<an60>JQQJ99<an26>", "<an12>8Q~<an34>", // marks out of place
		"pi_<an24>", "00D<an15>", "1000.<up30>", "<hex32>-user", "<hex40>-us1", "UAA<up53>", "xpub<an107>", "pk-lf-<hex36>", // ids and public keys
		"<an70>+ASt<an5>A==", "<an86>==", "3F2504E0-BBDC-41D3-9A0C-0305E82C3301", "A3-XXXXXX-XXXXXX-XXXXX-XXXXX-XXXXX-XXXXX",
		"sk-service-worker-registration-2", "napi_create_threadsafe_function", "ptr_to_the_first_element_of_the_second_array_of2",
		"ghp_" + strings.Repeat("x", 36), "xapp-container-version-2-large", "sk-admin-settings-panel-column-2",
		"re_match_2_internal_with_long_name_x", "seawall_requests_in_flight_total", "npm_package_config_port_8080_http_proxy_setting",
	} {
		text := "See " + fill(r, layout) + " for more"
		assert.Equal(t, text, pass.Text(text))
	}
}

func TestEveryFormatIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/token-formats.md")
	require.NoError(t, err)
	for _, f := range shapes.Formats {
		var row string
		for line := range strings.Lines(string(page)) {
			if strings.Contains(line, "`"+f.Rule+"`") {
				row += line
			}
		}
		for prefix := range strings.FieldsSeq(f.Prefixes) {
			assert.Contains(t, row, "`"+prefix+"`", f.Rule)
		}
	}
}
