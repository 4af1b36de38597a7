package har_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/harfile/hartest"
)

// recording is a file with one of each thing that a reviewer meets.
type recording struct {
	entries                     []string
	session, missed, falseAlarm string
}

func newRecording() recording {
	r := recording{session: newToken(), missed: newToken(), falseAlarm: newToken()}
	r.entries = []string{
		exchange("https://www.shop.example/", headers("Cookie", "lang=de-AT; sid="+r.session, "Accept", "text/html"), headers("ETag", newToken())+content("text/html", "<p>Write to ada@example.com")),
		exchange("https://api.shop.example/list?page_token="+r.falseAlarm+"&q=blue+mug", headers("X-Device", r.missed, "X-Member-No", "M-99120"),
			content("application/json", `{"next":"`+r.falseAlarm+`","order_id":"`+newToken()+`"}`)),
		exchange("https://api.shop.example/ping", headers("X-Device", r.missed), content("text/csv", "seen,"+r.missed)),
		exchange("https://px.ads.example/t?u="+newToken()+"&w="+newToken()+"&screen=1280x720", "", encodedContent("image/gif", "GIF89a\x00\x00")),
	}
	return r
}

func TestRemaining(t *testing.T) {
	r := newRecording()
	groups, err := har.Remaining(t.Context(), strings.NewReader(archiveOf(r.entries...)), har.Options{})
	require.NoError(t, err)
	var lines []string
	for _, g := range groups {
		lines = append(lines, fmt.Sprintf("%s|%s|%s%s%v|%d", g.Kind, g.Place, g.Name, g.Host, g.Names, g.Count))
	}
	assert.Equal(t, []string{
		"opaque|request header|x-device[]|2", "personal|page|[]|1", "opaque|response body|[]|1", "header|request header|x-member-no[]|1", "opaque|request|ads.example[u w]|2",
		"parameter|query|q[]|1", "opaque|response body|order_id[]|1", "host||ads.example[screen]|1", "withheld||image/gif[]|1",
	}, lines)
}

// desk is a review, used through the requests that its page makes.
type desk struct {
	*har.Review
	t   testing.TB
	dir string
}

func openDesk(t testing.TB, dir, archive string, options har.Options) desk {
	d := desk{t: t, dir: dir}
	require.NoError(t, os.WriteFile(d.path("raw.har"), []byte(archive), 0o600))
	var err error
	d.Review, err = har.StartReview(t.Context(), d.path("raw.har"), d.path("decisions"), har.Files{HAR: d.path("clean"), Report: d.path("report"), Manifest: d.path("manifest")}, options)
	require.NoError(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) read(name string) string {
	text, err := os.ReadFile(d.path(name))
	require.NoError(d.t, err)
	return string(text)
}

// post returns the status and the answer. Headers are pairs of name and value.
func (d desk) post(route, body string, headers ...string) (int, string) {
	origin, token, _ := strings.Cut(d.URL(), "/#")
	request, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, origin+"/api/"+route, strings.NewReader(body))
	require.NoError(d.t, err)
	request.Header = http.Header{"Origin": {origin}, "Authorization": {"Bearer " + token}}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	require.NoError(d.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(d.t, err)
	return response.StatusCode, string(answer)
}

func (d desk) ask(route, body string) gjson.Result {
	status, answer := d.post(route, body)
	require.Equal(d.t, http.StatusOK, status, answer)
	return gjson.Parse(answer)
}

// onValue decides on the first sample of the group at a path of the state.
func (d desk) onValue(action, group string) {
	sample := d.ask("state", "{}").Get(group + ".samples.0.{entry,place,name,index,offset,length}").Raw
	d.ask("decide", `{"action":"`+action+`","about":"value",`+sample[1:])
}

func (d desk) decisions() *har.Decisions {
	decisions, err := har.ReadDecisions(strings.NewReader(d.read("decisions")))
	require.NoError(d.t, err)
	return decisions
}

func TestDecisions(t *testing.T) {
	r := newRecording()
	d := openDesk(t, t.TempDir(), archiveOf(r.entries...), har.Options{Pseudonyms: true, Policy: firewall.Policy{PersonalData: true}})
	assert.NotContains(t, d.ask("state", "{}").Raw+d.ask("entry", `{"entry":1}`).Raw, r.session)
	assert.Zero(t, d.ask("entries", `{"text":"`+r.session[:8]+`"}`).Get("total").Int(), "a search does not see the raw file")
	d.onValue("redact", `remaining.#(name=="x-device")`)
	d.onValue("keep", `removed.#(name=="page_token")`)
	for _, decision := range []string{`"redact","about":"name","name":"x-member-no"`, `"keep","about":"name","name":"lang"`, `"drop","about":"host","name":"ads.example"`, `"drop","about":"body","name":"text/html"`} {
		d.ask("decide", `{"action":`+decision+`}`)
	}
	dropped := d.ask("decide", `{"action":"drop","about":"entry","entry":1}`)
	assert.EqualValues(t, 2, dropped.Get("counts.entries").Int())
	d.ask("export", "{}")
	assert.Len(t, gjson.Get(d.read("clean"), "log.entries").Array(), 2)
	assert.True(t, json.Valid([]byte(d.read("clean"))))
	d.ask("undo", dropped.Get("decisions.6.decision").Raw)
	d.ask("export", "{}")

	clean := d.read("clean")
	for _, gone := range []string{r.session, r.missed, "M-99120", "ads.example", "Write to"} {
		assert.NotContains(t, clean, gone)
	}
	assert.Equal(t, 2, strings.Count(clean, r.falseAlarm))
	assert.Contains(t, clean, "lang=de-AT; sid=[REDACTED:1]")
	assert.NotRegexp(t, r.session+"|"+r.missed+"|M-99120", d.read("decisions")+d.read("manifest")+d.read("report"))
	assert.NotContains(t, d.read("decisions"), r.falseAlarm)
	assert.Contains(t, d.read("report"), "The reviewer overruled the redaction at 3 places")
	assert.Equal(t, `[2,6,1,3]`, gjson.Get(d.read("manifest"), "[version,review.decisions.#,review.entries_dropped,review.overruled.#]").Raw)

	var again bytes.Buffer
	_, err := har.Redact(t.Context(), &again, strings.NewReader(strings.ReplaceAll(d.read("raw.har"), `,"request"`, ",\r\n \"request\"")), har.Options{Decisions: d.decisions()})
	require.NoError(t, err)
	assert.Equal(t, clean, again.String(), "the same bytes with no page and no options, even of a file that was saved again")

	verified, err := har.Verify(t.Context(), strings.NewReader(clean), strings.NewReader(d.read("manifest")))
	require.NoError(t, err)
	assert.Len(t, verified.Overruled, 3)
	_, err = har.Verify(t.Context(), strings.NewReader(clean), strings.NewReader(strings.Replace(d.read("manifest"), `"overruled"`, `"unlisted"`, 1)))
	require.ErrorIs(t, err, har.ErrNotVerified, "a manifest cannot hide what was kept")

	next := newRecording()
	entries, result := redactAndVerify(t, har.Options{Decisions: d.decisions()}, append(next.entries, exchange("https://www.shop.example/more", "", ""))...)
	assert.Equal(t, 2, result.SkippedDecisions)
	assert.NotRegexp(t, next.falseAlarm+"|M-99120|ads.example", entries.Raw)
	assert.Contains(t, entries.Raw, "lang=de-AT")

	require.NoError(t, d.Close())
	assert.Len(t, openDesk(t, d.dir, archiveOf(r.entries...), har.Options{}).ask("state", "{}").Get("decisions").Array(), 6, "a review goes on where it was")
}

func TestAKeptNameDoesNotFreeASecretFromElsewhere(t *testing.T) {
	token := newToken()
	d := openDesk(t, t.TempDir(), archiveOf(exchange("https://a.example/?page_token="+token, headers("Authorization", "Bearer "+token), "")), har.Options{})
	d.ask("decide", `{"action":"keep","about":"name","name":"page_token"}`)
	d.ask("export", "{}")
	assert.NotContains(t, d.read("clean"), token)
}

func TestTheReviewAnswersOnlyItsOwnPage(t *testing.T) {
	d := openDesk(t, t.TempDir(), archiveOf(newRecording().entries...), har.Options{})
	for status, headers := range map[int][][]string{
		http.StatusUnauthorized: {{"Authorization", ""}, {"Authorization", "Bearer guess"}},
		http.StatusForbidden:    {{"Origin", "https://other.example"}, {"Origin", ""}, {"Host", "rebound.example", "Origin", "http://rebound.example"}},
	} {
		for _, header := range headers {
			got, _ := d.post("state", "{}", header...)
			assert.Equal(t, status, got, header)
		}
	}
	require.NoError(t, os.WriteFile(d.path("decisions"), []byte("another review's"), 0o600))
	_, answer := d.post("decide", `{"action":"drop","about":"entry","entry":1}`)
	assert.Contains(t, answer, "changed by something else")
	assert.Empty(t, d.ask("state", "{}").Get("decisions").Array())

	_, err := har.StartReview(t.Context(), d.path("raw.har"), d.path("d"), har.Files{HAR: d.path("raw.har"), Report: "r", Manifest: "m"}, har.Options{})
	assert.ErrorContains(t, err, "named twice")
}

func FuzzReadDecisions(f *testing.F) {
	archive := archiveOf(exchange("https://a.example/?sid=12345678", "", ""))
	f.Add(`{"action":"keep","about":"name","name":"sid"}`)
	f.Add(`{"action":"redact","about":"value","recording":"x","entry":1,"index":10,"offset":3,"length":9}`)
	f.Add(`{"action":"drop","about":"host","name":"example"}`)
	f.Fuzz(func(t *testing.T, list string) {
		decisions, err := har.ReadDecisions(strings.NewReader(`{"format":"seawall-har-decisions","version":1,"decisions":[` + list + `]}`))
		var out bytes.Buffer
		if err == nil {
			_, err = har.Redact(t.Context(), &out, strings.NewReader(archive), har.Options{Decisions: decisions})
		}
		require.True(t, err != nil || json.Valid(out.Bytes()))
	})
}

// BenchmarkReview times opening a 50 MB file, and a decision on it, each up to the answer that the page draws.
func BenchmarkReview(b *testing.B) {
	var file strings.Builder
	require.NoError(b, hartest.Generate(&file, 50e6))
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			d := openDesk(b, b.TempDir(), file.String(), har.Options{})
			b.ReportMetric(d.ask("state", "{}").Get("remaining.#").Num, "groups")
			require.NoError(b, d.Close())
		}
	})
	b.Run("decide", func(b *testing.B) {
		d := openDesk(b, b.TempDir(), file.String(), har.Options{})
		for i := 0; b.Loop(); i++ {
			d.ask("decide", fmt.Sprintf(`{"action":"redact","about":"name","name":"x-name-%c"}`, 'a'+i%26))
		}
	})
}
