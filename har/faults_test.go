package har_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/har"
)

func newToken() string { return "k7" + rand.Text()[:10] + strings.ToLower(rand.Text()[:10]) + "4Q" }

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// exchange is an entry. request and response are further members of those objects, each after a comma.
func exchange(url, request, response string) string {
	return fmt.Sprintf(`{"startedDateTime":"2026-01-02T03:04:05Z","time":%d,"request":{"method":"GET","url":%s%s},"response":{"status":200%s}}`, len(url), quoted(url), request, response)
}

func headers(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"name":%s,"value":%s}`, quoted(pair[0]), quoted(pair[1])))
	}
	return `,"headers":[` + strings.Join(list, ",") + "]"
}

func content(mimeType, text string) string {
	return fmt.Sprintf(`,"content":{"mimeType":%q,"text":%s}`, mimeType, quoted(text))
}

func encodedContent(mimeType, body string) string {
	return fmt.Sprintf(`,"content":{"mimeType":%q,"encoding":"base64","text":%q}`, mimeType, base64.StdEncoding.EncodeToString([]byte(body)))
}

func archiveOf(entries ...string) string {
	return `{"log":{"version":"1.2","entries":[` + strings.Join(entries, ",") + `]}}`
}

// redactAndVerify returns the redacted entries, having checked them against their manifest.
func redactAndVerify(t *testing.T, options har.Options, entries ...string) (gjson.Result, *har.Result) {
	t.Helper()
	var out, manifest bytes.Buffer
	result, err := har.Redact(t.Context(), &out, strings.NewReader(archiveOf(entries...)), options)
	require.NoError(t, err)
	require.True(t, json.Valid(out.Bytes()), out.String())
	require.NoError(t, result.WriteManifest(&manifest))
	_, err = har.Verify(t.Context(), bytes.NewReader(out.Bytes()), &manifest)
	require.NoError(t, err, out.String())
	return gjson.Get(out.String(), "log.entries"), result
}

func decodedBody(t *testing.T, entry gjson.Result) string {
	body, err := base64.StdEncoding.DecodeString(entry.Get("response.content.text").Str)
	require.NoError(t, err)
	return string(body)
}

func TestACompressedBodyIsRead(t *testing.T) {
	for coding, writer := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
	} {
		compress := func(text string) string {
			var packed strings.Builder
			w := writer(&packed)
			_, err := io.WriteString(w, text)
			require.NoError(t, errors.Join(err, w.Close()))
			return packed.String()
		}
		token, declared := newToken(), headers("content-encoding", coding)
		packed := compress(`{"access_token":"` + token + `","plan":"gold"}`)
		entries, result := redactAndVerify(t, har.Options{},
			exchange("https://a.example/"+token, "", declared+encodedContent("application/json", packed)),
			exchange("https://a.example/cut", "", declared+encodedContent("application/json", packed[:len(packed)/2])),
			exchange("https://a.example/plain", "", declared+encodedContent("application/json", `{"plan":"gold"}`)))
		assert.JSONEq(t, `{"access_token":"[REDACTED]","plan":"gold"}`, decodedBody(t, entries.Get("0")), coding)
		assert.NotContains(t, entries.Raw, token)
		assert.Empty(t, decodedBody(t, entries.Get("1")), coding)
		assert.JSONEq(t, `{"plan":"gold"}`, decodedBody(t, entries.Get("2")), coding)
		assert.Equal(t, 1, result.Counts.Withheld)
		if coding == "zstd" {
			_, result = redactAndVerify(t, har.Options{}, exchange("https://a.example/", "", declared+encodedContent("text/plain", compress(strings.Repeat("a", 40<<20)))))
			assert.Equal(t, 1, result.Counts.Withheld, "a body that grows past the limit")
		}
	}
}

func TestABodyIsReadInItsCharset(t *testing.T) {
	for _, c := range []struct {
		charset                encoding.Encoding
		mimeType, header, text string
	}{
		{charmap.ISO8859_1, "text/html; charset=iso-8859-1", "", "Grüße"},
		{charmap.Windows1251, "text/html", "text/html;charset=\"Windows-1251\"", "Привет"},
		{japanese.ShiftJIS, "text/html", "", `<meta charset="shift_jis">こんにちは`},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "text/plain; charset=utf-16le", "", "Grüße"},
	} {
		encode := func(value string) string {
			text, err := c.charset.NewEncoder().String(c.text + ` <input type="password" value="` + value + `">`)
			require.NoError(t, err)
			return text
		}
		entries, _ := redactAndVerify(t, har.Options{}, exchange("https://a.example/", "", headers("Content-Type", c.header)+encodedContent(c.mimeType, encode(newToken()))))
		assert.Equal(t, encode("[REDACTED]"), decodedBody(t, entries.Get("0")))
	}
}

func TestOnlyTheBinaryPartOfAFormGoes(t *testing.T) {
	form := func(password, file string) string {
		return "--B\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nticket 42\r\n--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.gif\"\r\n\r\n" +
			file + "\r\n--B\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n" + password + "\r\n--B--\r\n"
	}
	for _, mimeType := range []string{"multipart/form-data; boundary=B", "multipart/form-data"} {
		entry := exchange("https://a.example/", fmt.Sprintf(`,"postData":{"mimeType":%q,"text":%s}`, mimeType, quoted(form("sun flower", "GIF89a\x00\x00"))), "")
		entries, result := redactAndVerify(t, har.Options{}, entry)
		assert.Equal(t, form("[REDACTED]", "[Withheld by seawall: binary]"), entries.Get("0.request.postData.text").Str)
		assert.Equal(t, "a binary part", result.Withheld[0].Reason)
		entries, result = redactAndVerify(t, har.Options{KeepBinary: true}, entry)
		assert.Equal(t, form("[REDACTED]", "GIF89a\x00\x00"), entries.Get("0.request.postData.text").Str)
		assert.Len(t, result.NotInspected, 1)
	}
}

// In each text, «» is around what must go.
func assertBodies(t *testing.T, options har.Options, texts ...string) {
	for _, text := range texts {
		mimeType := map[byte]string{'{': "application/json", '<': "text/html"}[text[0]]
		raw := strings.NewReplacer("«", "", "»", "").Replace(text)
		entries, _ := redactAndVerify(t, options, exchange("https://a.example/", "", content(cmp.Or(mimeType, "text/javascript"), raw)))
		assert.Equal(t, regexp.MustCompile(`«[^»]*»`).ReplaceAllString(text, "[REDACTED]"), entries.Get("0.response.content.text").Str)
	}
}

func TestSignaturesGoAndLookAlikesStay(t *testing.T) {
	digest := fmt.Sprintf("%X", sha256.Sum256([]byte(newToken())))[:32]
	key := sha256.Sum256([]byte(newToken()))
	pin := base64.StdEncoding.EncodeToString(key[:])
	assertBodies(t, har.Options{},
		`{"sign":"«`+digest+`»","sign_type":"HMAC-SHA256"}`, `{"paySign":"«`+digest+`»","zodiac_sign":"Sagittarius"}`, `{"url":"/pay?_sign=«`+digest+`»&sign=plus"}`,
		`{"pin-sha256":"`+pin+`"}`, `{"public_key_pins":["`+pin+`"]}`,
		`var f=/#(?:.*&)?rpctoken=(\d+)/.exec(e);`, `m=s.match(/[?&]access_token=([^&#]*)/);`, `new RegExp("(?:^|; )csrftoken=([A-Za-z0-9]{32})")`, `x=/password=\w+&/g`)

	home := "https://shop.example.com/"
	tracked := url.QueryEscape(`{"lp":"` + url.QueryEscape(home) + `","ref":"shop.example.com/cart"}`)
	entries, _ := redactAndVerify(t, har.Options{},
		exchange(home, headers("X-Sign", digest, "Cookie", "landing="+url.QueryEscape(home)+"; site=shop.example.com"), headers("Public-Key-Pins", `pin-sha256="`+pin+`"`)),
		exchange("https://ads.example.net/?visit_cookie="+tracked+"&session="+url.QueryEscape(home+"cart"), headers("Referer", home+"cart"), ""))
	assert.Equal(t, fmt.Sprint([]string{home, home + "cart", "[REDACTED]", `pin-sha256="` + pin + `"`}), fmt.Sprint([]string{
		entries.Get("0.request.url").Str, entries.Get("1.request.headers.0.value").Str, entries.Get("0.request.headers.0.value").Str, entries.Get("0.response.headers.0.value").Str,
	}))
}

func TestPersonalData(t *testing.T) {
	options := har.Options{Policy: firewall.Policy{PersonalData: true}}
	assertBodies(t, options,
		`{"firstName":"«Ada»","surname":"«de Quill»","dob":"«1984-03-09»","street":"«Mill Lane»","id_number":"«X1234567»","plan":"Gold"}`,
		`{"name":"«Ada Quill»","address":"«12 Mill Lane, Leeds»","email":"«ada@example.com»","item":{"name":"Blue Mug","address":"shelf"}}`,
		`{"first_name":"First name","last_name":"Please enter your surname","username":"Nom"}`,
		`d='{\x22m\x22:\x22«ada@example.com»\x22}'; e="\u003c«ada\u0040example.com»\u003e\n«bob@example.com»"`, `<p>«ada&#64;example.com» <a href="?to=%22«ada%40example.com»">`,
		`<path d="M1 2a45.69 45.69 0 0 0 12.48 1.25.31.17 0 0 1z"/><p>From «203.0.113.9» and «2001:db8::17»`,
		`APP_VERSION = '1.0.3.42'; load("lib-2.1.0.7.js"); server = "«198.51.100.4»"`, `{"appVersion":"10.2.3.4","peer":"«10.2.3.4»"}`)
	entries, _ := redactAndVerify(t, options, `{"serverIPAddress":"203.0.113.9","request":{"url":"https://a.example/?v=1.2.3.4"`+headers("X-App-Version", "1.2.3.4")+`}}`)
	assert.Equal(t, `["0.0.0.0","https://a.example/?v=1.2.3.4","1.2.3.4"]`, entries.Get("0.[serverIPAddress,request.url,request.headers.0.value]").Raw)
}
