//go:build apps

package tours

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
)

const (
	// A credential counts as present if this many of its letters and digits stand in a row.
	// That is more than the hints that applications show on purpose, such as the last eight.
	textRun = 12
	// OCR misreads some characters, so a shorter run counts in a picture.
	pictureRun = 8
)

// haystack is a text reduced to lower-case letters and digits, in each of its decodings.
// So a credential is found however it is grouped, wrapped, escaped or encoded.
type haystack struct {
	text    string
	picture bool
}

var (
	jsonEscape    = regexp.MustCompile(`\\+(?:u00([0-9a-fA-F]{2})|[nrt])`)
	percentEscape = regexp.MustCompile(`%(?:25)*([0-9a-fA-F]{2})`)
	base64Run     = regexp.MustCompile(`[A-Za-z0-9+/_-]{16,}`)
	urlAlphabet   = strings.NewReplacer("-", "+", "_", "/")
	lookalikes    = strings.NewReplacer("o", "0", "q", "0", "l", "1", "i", "1", "j", "1", "s", "5", "z", "2", "b", "8", "g", "9")
)

func newHaystack(text string) haystack {
	plain := unescape(text)
	var all strings.Builder
	all.WriteString(lettersAndDigits(text) + " " + lettersAndDigits(plain))
	for _, run := range base64Run.FindAllString(plain, -1) {
		// Up to three characters before the encoded text may belong to something else.
		for skip := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(urlAlphabet.Replace(run[skip:])) // the start is enough
			if isText(decoded) {
				all.WriteString(" " + lettersAndDigits(unescape(string(decoded))))
			}
		}
	}
	return haystack{text: all.String()}
}

// newPictureHaystack is newHaystack for the output of OCR.
func newPictureHaystack(text string) haystack {
	return haystack{text: lookalikes.Replace(lettersAndDigits(text)), picture: true}
}

func unescape(text string) string {
	for _, escape := range []*regexp.Regexp{jsonEscape, percentEscape} {
		text = escape.ReplaceAllStringFunc(text, func(match string) string {
			decoded, _ := hex.DecodeString(escape.FindStringSubmatch(match)[1]) // empty for a line break or a tab
			if len(decoded) == 0 {
				return " "
			}
			return string(decoded)
		})
	}
	return html.UnescapeString(text)
}

// isText reports whether nine bytes in ten are printable ASCII.
func isText(data []byte) bool {
	printable := 0
	for _, b := range data {
		if b >= ' ' && b <= '~' || b == '\n' {
			printable++
		}
	}
	return printable*10 >= len(data)*9
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// find returns the first run of a credential's values that is present, or "".
func (h haystack) find(values ...string) string {
	for _, value := range values {
		needle, length := lettersAndDigits(unescape(value)), textRun
		if h.picture {
			needle, length = lookalikes.Replace(needle), pictureRun
		}
		length = min(length, len(needle))
		for start := 0; start+length <= len(needle); start++ {
			if run := needle[start : start+length]; strings.Contains(h.text, run) {
				return run
			}
		}
	}
	return ""
}

func TestSearch(t *testing.T) {
	const secret = "q7Lm/2xV9+c4RtB8nK/w5Zp3"
	for name, text := range map[string]string{
		"plain":           "key " + secret,
		"a part":          "key " + secret[5:20] + "[REDACTED]",
		"grouped":         "Q7LM 2XV9 C4RT B8NK",
		"wrapped in JSON": `"q7Lm\/2xV9\n\u002bc4RtB8\\nnK\/w5Zp3"`,
		"in a URL":        "?next=q7Lm%252F2xV9%252Bc4RtB8nK%252Fw5Zp3",
		"in HTML":         "q7Lm&#47;2xV9&#43;c4RtB8nK&#47;w5Zp3",
		"in base64":       "v1-" + base64.URLEncoding.EncodeToString([]byte("ada:"+secret)),
	} {
		assert.NotEmpty(t, newHaystack(text).find(secret), name)
	}
	assert.Empty(t, newHaystack("key [REDACTED], ending in "+secret[16:]).find(secret))
	assert.NotEmpty(t, newPictureHaystack("q71m/2xV9+cARtB8nK/wSZp3").find(secret))
}
