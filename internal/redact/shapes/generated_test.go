package shapes

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesAreNotGenerated(t *testing.T) {
	for value := range strings.FieldsSeq(`covid-19 saml2-bridge build-bot-2031 X-Demo-Token-V2 parseX509Certificate getElementsByTagName
		password1 Password123! checkout-v2 lanternmeadowbiscuit Sicherheitseinstellungen uwierzytelnianie api.php?action=query&meta=tokens
		2024-05-01T10:00:00Z v10.2.13 1.24.0-rc1 ada42@example.com https://example.com/3fa94c0e3fa94c0e us-east-1a AWS4-HMAC-SHA256 ecdsa-sha2-nistp256
		ssh-ed25519 k8s-prod-eu1 x86_64-linux-gnu OAuth2AccessToken AWS_SECRET_ACCESS_KEY XMLHttpRequest base64url_encode i18n-config
		iPhone15Pro node18-alpine3 ubuntu-22.04-arm64 read:packages admin:org_hook application/x-www-form-urlencoded INV-2024-00017
		ghp_xxxxxxxxxxxxxxxxxxxx my-s3-bucket-2024 jenkins-ci-01 Win10-x64 utf8mb4_unicode_ci argon2id H264_HIGH_PROFILE 192.168.100.200 1700000000000
		/var/lib/gitea/custom/conf/app.ini xxxxxxxxxxxxxxxxxxxx 0000000000000000 YOUR_API_KEY_HERE wp-config.php CVE-2021-44228 ISO-8859-15
		TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 RFC6749Section4 sha256WithRSAEncryption db01.internal.example python3.11-venv`) {
		assert.False(t, Generated(value), "%s: %d", value, randomness(value))
	}
	for _, value := range []string{"this text uses four long word sets", "commit 9fceb02d0ae598e95dc970b74767f19372d61af8", `{"a":"3fa94c0e3fa94c0e"}`, "パスワードを入力"} {
		assert.False(t, Generated(value), value)
	}
}

func TestRandomValuesAreGenerated(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		layout, alphabet string // each # of the layout is a random character
		perThousand      int
	}{
		{strings.Repeat("#", 16), digits + "abcdef", 990},
		{strings.Repeat("#", 40), digits + "abcdef", 1000},
		{"########-####-4###-a###-############", digits + "abcdef", 1000},
		{strings.Repeat("#", 12), lower + upper + digits, 930},
		{strings.Repeat("#", 16), lower + upper + digits, 980},
		{strings.Repeat("#", 24), lower + upper + digits, 998},
		{strings.Repeat("#", 43) + "=", lower + upper + digits + "+/", 1000},
		{strings.Repeat("#", 32), lower + upper + digits + "-_", 998},
		{strings.Repeat("#", 16), upper + "234567", 950},
		{strings.Repeat("#", 26), lower + digits, 998},
		{strings.Repeat("#", 32), lower, 995},
		{"#### #### #### #### #### #### #### ####", lower + "234567", 995},
		{"#### #### #### #### #### ####", lower + upper + digits, 990},
		{"#####-#####-#####-#####-#####", upper + digits, 998},
		{"deploy_key_live_" + strings.Repeat("#", 24), lower + upper + digits, 985},
		{strings.Repeat("#", 64), lower + upper + digits + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|", 980},
	} {
		found := 0
		for range 1000 {
			value := strings.Map(func(sign rune) rune {
				if sign == '#' {
					return rune(c.alphabet[r.IntN(len(c.alphabet))])
				}
				return sign
			}, c.layout)
			if Generated(value) {
				found++
			}
		}
		assert.GreaterOrEqual(t, found, c.perThousand, "%s of %s", c.layout, c.alphabet)
	}
}

func FuzzGenerated(f *testing.F) {
	f.Add("abcd efgh 2345")
	f.Fuzz(func(t *testing.T, s string) { assert.False(t, Generated(s) && len(s) < 8) })
}
