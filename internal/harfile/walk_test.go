package harfile

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/redact"
)

// redactsTo checks one entry byte for byte, and that the result is left alone.
func redactsTo(t *testing.T, job Job, entry, want string) *Result {
	t.Helper()
	out, result := run(t, job, archive(entry))
	assert.Equal(t, archive(want), compact(t, out))
	again, rescan := run(t, job, out)
	assert.Equal(t, out, again, "a second redaction changed it")
	assert.Zero(t, rescan.Summary.Findings+rescan.Summary.Withheld)
	return result
}

// Each of these has its secret in one telling place and nowhere else. The
// short one, x7q, cannot be learned, so only its place can give it away.
func TestTellingPlaces(t *testing.T) {
	for name, entry := range map[string]string{
		"url":                     `{"request":{"url":"https://a.example/$W?access_token=$S&page=2"}}`,
		"queryString":             `{"request":{"queryString":[{"name":"api_key","value":"x7q"},{"name":"order","value":"$W"}]}}`,
		"encoded parameter name":  `{"request":{"queryString":[{"name":"user%5Bpassword%5D","value":"x7q"}]}}`,
		"OAuth code and state":    `{"request":{"queryString":[{"name":"code","value":"x7q"},{"name":"state","value":"x7q"}],"url":"https://a.example/cb?code=x7q&state=x7q"}}`,
		"query only as a list":    `{"request":{"url":"https://a.example/cb","queryString":[{"name":"code","value":"x7q"},{"name":"state","value":"x7q"}]}}`,
		"OAuth code in params":    `{"request":{"postData":{"params":[{"name":"grant_type","value":"authorization_code"},{"name":"code","value":"$S"}]}}}`,
		"header":                  `{"request":{"headers":[{"name":"authorization","value":"Bearer x7q"},{"name":"X-Order","value":"$W"}]}}`,
		"value before name":       `{"request":{"headers":[{"value":"x7q","name":"X-Api-Key"}]}}`,
		"pseudo-header":           `{"request":{"headers":[{"name":":path","value":"/$W?token=$S"}]}}`,
		"newline-joined header":   `{"response":{"headers":[{"name":"Set-Cookie","value":"a=x7q; Path=/\nb=$S; HttpOnly"}]}}`,
		"headers as a map":        `{"request":{"headers":{"X-Order":"$W","Cookie":["a=x7q"],"X-Api-Key":"x7q"}}}`,
		"headers as tuples":       `{"request":{"headers":[["X-Order","$W"],["X-Api-Key","x7q"]]}}`,
		"headers as a flat list":  `{"request":{"headers":["X-Order","$W","X-Api-Key","x7q"]}}`,
		"headers as lines":        `{"request":{"headers":["X-Order: $W","Authorization: Bearer $S"]}}`,
		"headers as key, value":   `{"request":{"headers":[{"key":"X-Api-Key","value":"x7q"}]}}`,
		"headers in a new field":  `{"_requestHeaders":[{"name":"Cookie","value":"theme=x7q"}]}`,
		"cookie":                  `{"response":{"cookies":[{"name":"theme","value":"x7q","path":"/$W","domain":"a.example","expires":null,"httpOnly":true,"sameSite":"Lax"}]}}`,
		"cookies as a map":        `{"request":{"cookies":{"theme":"x7q","path":"x7q"}}}`,
		"cookies as one cookie":   `{"request":{"cookies":{"name":"theme","value":"x7q","path":"/$W"}}}`,
		"cookies as a deeper map": `{"request":{"cookies":{"theme":{"value":"x7q","path":"/$W"}}}}`,
		"cookies as a string":     `{"request":{"cookies":"a=x7q; b=$S"}}`,
		"params":                  `{"request":{"method":"GET","postData":{"mimeType":null,"params":[{"name":"password","value":"x7q"},{"name":"order","value":"$W"}]}}}`,
		"uploaded file":           `{"request":{"postData":{"params":[{"name":"f","fileName":"env","value":"ORDER=$W\nAPI_KEY=$S"}]}}}`,
		"request text":            `{"request":{"postData":{"mimeType":"application/json","text":"{\"password\":\"x7q\",\"order\":\"$W\"}"}}}`,
		"postData as a string":    `{"request":{"postData":"order=$W&password=$S"}}`,
		"body put in as JSON":     `{"request":{"postData":{"text":{"user":{"password":"$S"},"order":"$W"}}}}`,
		"response text":           `{"response":{"status":0,"content":{"text":"{\"access_token\":\"$S\",\"order\":\"$W\"}"}}}`,
		"redirectURL":             `{"response":{"redirectURL":"/$W#access_token=$S"}}`,
		"WebSocket message":       `{"_webSocketMessages":[{"type":"send","time":1.50,"opcode":1,"data":"{\"token\":\"$S\",\"order\":\"$W\"}"}]}`,
		"server-sent event":       `{"_eventSourceMessages":[{"eventName":"message","data":"{\"token\":\"$S\"}"}]}`,
		"initiator":               `{"_initiator":{"stack":{"callFrames":[{"url":"https://a.example/$W.js?token=$S"}]}}}`,
		"comment":                 `{"comment":"$W was sent with Authorization: Bearer $S"}`,
		"unknown field":           `{"_debug":{"order":"$W","sessionToken":"$S"}}`,
		"unknown list":            `{"_password":["$S"]}`,
		"unknown pair":            `{"_storage":[{"name":"refresh_token","value":"$S"},{"name":"order","value":"$W"}]}`,
		"under a telling parent":  `{"_secret":{"database":"$S","kind":"postgres"}}`,
		"duplicate values":        `{"request":{"headers":[{"name":"X-Api-Key","value":"x7q","value":"$S"}]}}`,
		"duplicate names":         `{"request":{"headers":[{"name":"X-Api-Key","name":"Accept","value":"x7q"},{"name":"Accept","name":"X-Api-Key","value":"x7q"}]}}`,
		"duplicate requests":      `{"request":{"url":"/?token=$S","url":"/$W"},"request":{"cookies":{"a":"x7q"}}}`,
		"escaped keys":            `{"request":{"c\u006fokies":[{"n\u0061me":"a","v\u0061lue":"x7q"}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			want := strings.NewReplacer("$S", redact.Marker, "x7q", redact.Marker).Replace(entry)
			assert.NotZero(t, redactsTo(t, Job{}, entry, want).Summary.Findings)
		})
	}
}

func TestCopiesGoFromEveryString(t *testing.T) {
	in := fill(`{"_before":"$W $S","log":{"comment":"$W $S","creator":{"name":"$S"},"pages":[{"id":"$S","title":"$W $S"}],"entries":[` +
		`{"pageref":"$S","request":{"method":"$S","url":"https://a.example/$S/$W","headers":[{"name":"$S","value":"$S","comment":"$S"}],` +
		`"cookies":[{"name":"$S","value":"","path":"/$S"}],"postData":{"mimeType":"$S","params":[{"name":"$S","value":"$S","fileName":"$S"}]}},` +
		`"response":{"statusText":"$S","content":{"_file":"$S.txt","comment":"$S","text":"$S"}},"timings":{"comment":"$S"},` +
		`"_byToken":{"$S":{"list":[["$S"]]}}},` + bearer(secret) + `],"$S":"$S"}}`)
	out, result := run(t, Job{}, in)
	assert.Equal(t, strings.ReplaceAll(in, secret, redact.Marker), compact(t, out))
	assert.Equal(t, strings.Count(in, secret), result.Summary.Findings)
	assert.NotContains(t, fmt.Sprintf("%+v", result), secret)
}

func TestWhatIsHarmlessIsKeptByteForByte(t *testing.T) {
	for name, entry := range map[string]string{
		"numbers":         `{"time":1.0,"_a":-0,"_b":1E+2,"_c":12345678901234567890123,"_d":0.4111111111111111}`,
		"escapes":         `{"comment":"caf\u00e9 \/ <b> \ud83d\ude00 \\"}`,
		"lone surrogate":  `{"response":{"content":{"text":"cut \ud83d"}}}`,
		"a raw surrogate": "{\"comment\":\"cut \xed\xa0\xbd\"}",
		"nulls":           `{"request":{"url":null,"headers":null,"cookies":[null],"postData":null},"response":null}`,
		"odd shapes":      `{"request":[],"response":{"content":[],"headers":[{},{"name":1},[]],"cookies":{}},"_webSocketMessages":[1,{}]}`,
		"a null entry":    `null`,
		"a state and ids": `{"request":{"url":"https://a.example/?state=Texas&id=$W","queryString":[{"name":"state","value":"Texas"}]}}`,
	} {
		t.Run(name, func(t *testing.T) { redactsTo(t, Job{}, entry, entry) })
	}
}

func TestOtherEdits(t *testing.T) {
	for name, c := range map[string][2]string{
		"a number": {
			`{"request":{"cookies":[{"name":"uid","value":4711}]}}`,
			`{"request":{"cookies":[{"name":"uid","value":"[REDACTED]"}]}}`},
		"beside a lone surrogate": {
			`{"comment":"\udc00 $W password=$S"}`,
			`{"comment":"` + "\ufffd" + ` $W password=[REDACTED]"}`},
	} {
		t.Run(name, func(t *testing.T) { redactsTo(t, Job{}, c[0], c[1]) })
	}
}

func TestParameterLeftEncodedByTheExporter(t *testing.T) {
	out, _ := run(t, Job{}, archive(`{"request":{"queryString":[{"name":"next","value":"%2F$W%3Ftoken%3D$S"}]}}`))
	assert.NotContains(t, out, secret)
	assert.Contains(t, out, "%2F"+witness+"%3Ftoken%3D")
}

func TestBase64Bodies(t *testing.T) {
	body := fill(`{"order":"$W???>>>","access_token":"$S"} `)
	want := b64(strings.Replace(body, secret, redact.Marker, 1))
	for name, encoded := range map[string]string{
		"standard": b64(body),
		"wrapped":  b64(body)[:40] + `\r\n` + b64(body)[40:] + `\n`,
		"URL-safe": base64.RawURLEncoding.EncodeToString([]byte(body)),
	} {
		for _, entry := range []string{
			`{"response":{"content":{"text":"%s","encoding":"base64"}}}`,
			`{"response":{"content":{"mimeType":"image/png","text":"%s"}}}`,
			`{"request":{"postData":{"_encoding":"BASE64","text":"%s"}}}`,
			`{"_webSocketMessages":[{"opcode":2,"data":"%s"}]}`,
			`{"_other":{"encoding":"base64","text":"%s"}}`,
		} {
			t.Run(name, func(t *testing.T) { redactsTo(t, Job{}, fmt.Sprintf(entry, encoded), fmt.Sprintf(entry, want)) })
		}
	}
	t.Run("in name only", func(t *testing.T) {
		entry := `{"response":{"content":{"encoding":"base64","text":"{\"order\":\"$W\",\"token\":\"%s\"}"}}}`
		redactsTo(t, Job{}, fmt.Sprintf(entry, secret), fmt.Sprintf(entry, redact.Marker))
	})
	t.Run("damaged", func(t *testing.T) {
		redactsTo(t, Job{Options: Options{KeepBinary: true}},
			`{"response":{"content":{"encoding":"base64","text":"`+b64(body)+`... (cut)"}}}`,
			`{"response":{"content":{"encoding":"base64","text":"","comment":"Withheld by seawall: not valid base64."}}}`)
	})
}

func TestBinaryBodies(t *testing.T) {
	entry := `{"response":{"content":{"comment":"From cache.","size":25,"mimeType":"image/png","encoding":"base64","text":"` + b64(png) + `"}}}`
	out, result := run(t, Job{}, archive(entry))
	content := gjson.Get(out, "log.entries.0.response.content")
	assert.Empty(t, content.Get("text").Str)
	assert.EqualValues(t, 25, content.Get("size").Int())
	assert.Regexp(t, `^From cache\. Withheld by seawall: .*binary.*\.$`, content.Get("comment").Str)
	require.Len(t, result.Withheld, 1)
	assert.Equal(t, "response.content.text", result.Withheld[0].Place)

	result = redactsTo(t, Job{Options: Options{KeepBinary: true}}, entry, entry)
	assert.Equal(t, []Body{{Entry: 1, Place: "response.content.text", Reason: reasonKept, Detail: "image/png"}}, result.NotInspected)
}

func TestBinaryBodyPastTheSizeLimitIsStillBinary(t *testing.T) {
	w := walker{inspect: newEngine(t, redact.Policy{}).Pass(redact.Options{})}
	filler := strings.Repeat("a", redact.MaxBody+1)
	_, reason := w.inspectBody("video/mp4", png+filler)
	assert.Equal(t, reasonBinary, reason)
	_, reason = w.inspectBody("video/mp4", filler)
	assert.Equal(t, "too large", reason)
}

func TestPersonalData(t *testing.T) {
	entry := `{"startedDateTime":"2025-01-02T03:04:05.678+01:00","serverIPAddress":"%s","request":{"headers":[` +
		`{"name":"X-Forwarded-For","value":"%s"},{"name":"User-Agent","value":"Chrome/130.0.0.0"}]},"response":{"content":{"text":"$W %s"}}}`
	raw := fmt.Sprintf(entry, "2001:db8::7", "203.0.113.7", "ada@example.com")
	redactsTo(t, Job{}, raw, raw)
	redactsTo(t, Job{Engine: newEngine(t, redact.Policy{PersonalData: true})}, raw, fmt.Sprintf(entry, "0.0.0.0", redact.Marker, redact.Marker))
}

func TestSideFilesAreNamed(t *testing.T) {
	entry := `{"request":{"postData":{"_file":"a.json"}},"response":{"content":{"_file":"b.html"}}}`
	assert.Equal(t, []Body{
		{Entry: 1, Place: "request.postData._file", Reason: reasonSideFile, Detail: "a.json"},
		{Entry: 1, Place: "response.content._file", Reason: reasonSideFile, Detail: "b.html"},
	}, redactsTo(t, Job{}, entry, entry).NotInspected)
}

func TestDropBodiesStillLearnsFromThem(t *testing.T) {
	const note = `"comment":"Withheld by seawall: bodies were dropped on request."`
	redactsTo(t, Job{Options: Options{DropBodies: true}},
		`{"request":{"url":"/$W/$S","postData":{"text":"a=b","params":[{"name":"a","value":"b"}]}},`+
			`"response":{"content":{"text":"{\"token\":\"$S\"}"}},"_webSocketMessages":[{"data":"hello"}]}`,
		`{"request":{"url":"/$W/[REDACTED]","postData":{"text":"","params":[],`+note+`}},`+
			`"response":{"content":{"text":"",`+note+`}},"_webSocketMessages":[{"data":"",`+note+`}]}`)
}

func TestPlainPasswordIsLearnedFromParams(t *testing.T) {
	entry := `{"comment":"$W %[1]s","request":{"postData":{"params":[{"name":"password","value":"%[1]s"}]}}}`
	redactsTo(t, Job{}, fmt.Sprintf(entry, "amberbirchcedar"), fmt.Sprintf(entry, redact.Marker))
}

func TestPseudonyms(t *testing.T) {
	job := Job{Options: Options{Pseudonyms: true}}
	entry := `{"request":{"url":"/?token=%s","queryString":[{"name":"token","value":"%s"}],"cookies":{"a":"%s","b":"%s"}},"comment":"%s"}`
	other := fake("other")
	redactsTo(t, job,
		fmt.Sprintf(entry, secret+"%3D", secret+"%3D", other, secret+"=", "$W "+other),
		fmt.Sprintf(entry, "[REDACTED:1]", "[REDACTED:1]", "[REDACTED:2]", "[REDACTED:1]", "$W [REDACTED:2]"))

	t.Run("go on from an earlier redaction's", func(t *testing.T) {
		redactsTo(t, job, `{"request":{"cookies":{"a":"$S","b":"[REDACTED:7]"}}}`, `{"request":{"cookies":{"a":"[REDACTED:8]","b":"[REDACTED:7]"}}}`)
	})
	t.Run("follow the order of a long file", func(t *testing.T) {
		var in, want []string
		for n := 1; n <= 600; n++ {
			in, want = append(in, bearer(fake(fmt.Sprint(n)))), append(want, bearer(fmt.Sprintf("[REDACTED:%d]", n)))
		}
		out, _ := run(t, job, archive(in...))
		assert.Equal(t, archive(want...), compact(t, out))
	})
}

func TestFindingsSayWhere(t *testing.T) {
	_, result := run(t, Job{}, fill(`{"log":{"pages":[{"title":"$S and $S"}],"entries":[`+
		`{"request":{"method":"GET","url":"https://user@CDN.example:8443/a"}},`+bearer(secret)+`,`+bearer(secret)+`]}}`))
	require.Len(t, result.Findings, 3)
	title, header := result.Findings[0], result.Findings[1]
	assert.Equal(t, Finding{Place: "log.pages[0].title", Kind: "learned", Rule: title.Rule, Count: 2}, title)
	assert.Equal(t, Finding{2, "GET https://api.example/me", "request.headers[0].value", "Authorization", "place", header.Rule, 1}, header)
	assert.Equal(t, Summary{Entries: 3, Findings: 4, ByKind: map[string]int{"learned": 2, "place": 2}}, result.Summary)
	assert.Equal(t, []Host{{"api.example", 2, 2}, {"cdn.example:8443", 1, 0}}, result.Hosts)
}

func TestListsStopButCountsDoNot(t *testing.T) {
	tally := newTally(redact.Policy{}, Options{})
	for n := range MaxListed + 5 {
		tally.add(piece{entry: n + 1}, &entryTally{findings: []Finding{{Kind: "place", Count: 1}}})
	}
	result := tally.finish()
	assert.Len(t, result.Findings, MaxListed)
	assert.Equal(t, MaxListed+5, result.Summary.Findings)
	assert.True(t, result.Truncated)

	t.Run("within one entry", func(t *testing.T) {
		w := walker{inspect: newEngine(t, redact.Policy{}).Pass(redact.Options{}), tally: &entryTally{}}
		for n := range MaxListed + 5 {
			w.path = []step{{absent, n}}
			w.found(redact.Finding{Kind: "place"})
			w.tally.withheld(&w, reasonBinary, "")
		}
		assert.Len(t, w.tally.findings, MaxListed)
		tally := newTally(redact.Policy{}, Options{})
		tally.add(piece{entry: 1}, w.tally)
		assert.Equal(t, Summary{Entries: 1, Findings: MaxListed + 5, ByKind: map[string]int{"place": MaxListed + 5}, Withheld: MaxListed + 5}, tally.result.Summary)
		assert.True(t, tally.result.Truncated)
	})
}
