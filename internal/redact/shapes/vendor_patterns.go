package shapes

import (
	"regexp"
	"strings"
)

// patternFormat is a token format that a prefix and a length cannot describe.
// Its pattern is tried only where one of its marks stands, so it costs nothing
// elsewhere.
type patternFormat struct {
	rule   string
	marks  string // literals, separated by spaces
	before int    // how many characters of the token come before the mark
	// pattern matches from the token's start. If it has a group, only that is secret.
	pattern string
}

var patternFormats = []patternFormat{
	{"1password-secret-key", "A3-", 0, `A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}\b`},
	{"amazon-oauth-token", "Atza| Atzr|", 0, `Atz[ar]\|[\w-]{60,}`},
	{"azure-key", "JQQJ9", 52, `[A-Za-z0-9]{84,}`},
	{"azure-key", "AzSe", 42, `[A-Za-z0-9]{46}[A-D][A-Za-z0-9]{5}\b`},
	{"clickup-token", "pk_", 0, `pk_\d{4,12}_[A-Z0-9]{32}\b`},
	// The first part is the bot's id, a decimal number, in base64.
	{"discord-bot-token", "MT Mj Mz ND NT Nj Nz OD OT", 0, `(?:[MNO][DTjz][AEIMQUYcgk][w-z0-5]){6}[\w-]{0,3}\.[\w-]{6}\.[\w-]{27,}`},
	{"entra-client-secret", "7Q~ 8Q~", 3, `[\w.~-]{37}(?:[\w.~-]*[\w~-])?`},
	{"klaviyo-private-key", "pk_", 0, `pk_(?:[A-Za-z0-9]{6}_)?[0-9a-f]{34}\b`},
	{"mailchimp-key", "-us", 32, `[0-9a-f]{32}-us\d{1,2}\b`},
	{"otpauth-export", "otpauth-migration:", 0, `otpauth-migration://offline\?data=([\w+/=%-]{20,})`},
	{"salesforce-session", "00D", 0, `00D[A-Za-z0-9]{12,15}![\w.]{60,}\w`},
	{"stripe-client-secret", "pi_ seti_ cs_live_ cs_test_", 0, `[a-z_]{3,8}[A-Za-z0-9]{14,99}_(?:scoped_)?secret_([A-Za-z0-9][A-Za-z0-9%]{15,})`},
	{"terraform-token", ".atlasv1.", 14, `[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}`},
	{"zoho-token", "1000.", 0, `1000\.[0-9a-f]{32}\.[0-9a-f]{32}\b`},
}

// markedPattern is a patternFormat under one of its marks.
type markedPattern struct {
	mark    string
	format  *patternFormat
	pattern *regexp.Regexp
}

// matchAt returns the token whose mark is at s[i].
func (p *markedPattern) matchAt(s string, i int) (Match, bool) {
	start := i - p.format.before
	if start < 0 || isAlnum(at(s, start-1)) || !strings.HasPrefix(s[i:], p.mark) {
		return Match{}, false
	}
	found := p.pattern.FindStringSubmatchIndex(s[start:])
	if found == nil {
		return Match{}, false
	}
	m := Match{start + found[len(found)-2], start + found[len(found)-1], p.format.rule}
	// A very long match is taken as it is: to refuse it would mean reading it again at its next mark.
	return m, m.End-m.Start > maxProbe || !isPlaceholder(s[m.Start:m.End])
}

// PaddedKey returns the Azure key whose first "=" is at s[i]. These keys are
// base64, with a mark of four characters that ends six before the padding.
func PaddedKey(s string, i int) (Match, bool) {
	mark := i - 10
	if first := at(s, mark); first != '+' && first != 'A' {
		return Match{}, false
	}
	var before int
	var padding string
	switch s[mark : mark+4] {
	case "+ASt", "ACDb", "+ABa", "+AMC", "APIM":
		before, padding = 76, "=="
	case "AzFu":
		before, padding = 44, "=="
	case "+ARm", "+AEh", "+ASb", "AIoT", "AzCa", "AZEG":
		before, padding = 33, "="
	default:
		return Match{}, false
	}
	start := mark - before
	if start < 0 || isAlnum(at(s, start-1)) || Base64.End(s[:i], start) < i || !strings.HasPrefix(s[i:], padding) {
		return Match{}, false
	}
	return Match{start, i + len(padding), "azure-key"}, true
}
