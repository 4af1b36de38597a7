package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
)

const (
	orderID  = "Zk4Tq9Wm2Xb7Rc5Vd8Hj"
	parcelID = "3fa94c0e7b21d865aa10"
)

func strictEngine(tb testing.TB) *Engine { return newEngine(tb, Policy{Strict: true}) }

func originOf(address string) string {
	u, _ := url.Parse(address)
	return u.Scheme + "://" + u.Host
}

func TestEqualValuesShareAHandleInEverySpelling(t *testing.T) {
	p := strictEngine(t).Pass(Options{})
	for _, c := range [][2]string{
		{"order " + orderID + " in parcel " + parcelID, "order [HIDDEN:1] in parcel [HIDDEN:2]"},
		{"/orders/" + orderID + "?parcel=" + parcelID, "/orders/[HIDDEN:1]?parcel=[HIDDEN:2]"},
		{"next=%2Forders%2F" + orderID + "%3Fa%3D1", "next=%2Forders%2F[HIDDEN:1]%3Fa%3D1"},
		{`"a\n` + orderID[:8] + `\u0032` + orderID[9:] + `"`, `"a\n[HIDDEN:1]"`},
		{orderID[:7] + "\u200b" + orderID[7:14] + "&shy;" + orderID[14:], "[HIDDEN:1]"},
		{"<b>" + orderID[:10] + "</b><wbr><i>" + orderID[10:] + "</i><span>Details</span>", "<b>[HIDDEN:1]</b><wbr><i></i><span>Details</span>"},
		{"row-" + parcelID, "row-[HIDDEN:2]"},
		{base64.StdEncoding.EncodeToString([]byte("id:" + orderID)), "[HIDDEN:3]"},
		{"password=" + secret + "&order=" + orderID, "password=[REDACTED]&order=[HIDDEN:1]"},
		{"<span>1</span><span>Mon</span><span>Tue</span><span>Wed</span><span>Thu</span><span>Fri</span><span>Sat</span>", ""},
	} {
		if c[1] == "" {
			c[1] = c[0]
		}
		assert.Equal(t, c[1], p.Text(c[0]))
	}
	assert.Equal(t, orderID, plainPass(t).Text(orderID), "the standard level shows it")
}

func TestAHiddenNumberLeavesJSONValid(t *testing.T) {
	clean, _ := strictEngine(t).Pass(Options{}).Body("application/json", `{"id":1234567890123456789,"ratio":0.30000000000000004}`)
	assert.JSONEq(t, `{"id":"[HIDDEN:1]","ratio":0.30000000000000004}`, clean)
}

func TestStrictRedactionIsStable(t *testing.T) {
	r := seeded()
	bits := []string{" ", "\n", "/", "-", "_", ".", "=", "?", "&", "%2F", `\n`, "<b>", "</b>", "order", "Mon", "k7qm", "2xd4", "vw5z", "2024", "[HIDDEN:2]", Marker, "id=", orderID}
	for range 3000 {
		var text strings.Builder
		for range r.IntN(12) {
			text.WriteString(bits[r.IntN(len(bits))])
			if r.IntN(4) == 0 {
				text.WriteString(randomText(r, alnumChars, r.IntN(24)))
			}
		}
		p := strictEngine(t).Pass(Options{})
		once := p.Text(text.String())
		require.NotContains(t, once, orderID, "%q", text.String())
		require.Equal(t, once, p.Text(once), "%q", text.String())

		document, _ := json.Marshal([]string{text.String()})
		clean, _ := p.Body("application/json", string(document))
		require.True(t, json.Valid([]byte(clean)), clean)
	}
}

func TestAValueIsPutBackOnlyWhereItWasSeen(t *testing.T) {
	e := strictEngine(t)
	const blob = "q3+Zk/4Tq9Wm2X/b7Rc5Vd8="
	require.Equal(t, "[HIDDEN:1] [HIDDEN:2]", e.Pass(Options{SeenOn: shop}).Text(orderID+" "+blob))
	require.Equal(t, "[HIDDEN:3]", e.Pass(Options{}).Text(parcelID))

	text, err := e.PutBack("about [HIDDEN:1], [REDACTED]", shop)
	require.NoError(t, err)
	assert.Equal(t, "about "+orderID+", [REDACTED]", text)
	address, err := e.PutBackInURL(shop+"/orders/%5BHIDDEN:1%5D?after=[HIDDEN:2]", originOf)
	require.NoError(t, err)
	assert.Equal(t, shop+"/orders/"+orderID+"?after="+url.QueryEscape(blob), address)

	for address, code := range map[string]fault.Code{
		"https://other.example/?id=[HIDDEN:1]":    fault.Blocked,
		"http://shop.example/[HIDDEN:1]":          fault.Blocked,
		"https://[HIDDEN:1].shop.example/":        fault.Blocked,
		shop + "@other.example/[HIDDEN:1]":        fault.Blocked,
		shop + "/[HIDDEN:3]":                      fault.Blocked,
		shop + "/[HIDDEN:1]/parcels/[HIDDEN:999]": fault.InvalidArguments,
	} {
		_, err := e.PutBackInURL(address, originOf)
		assert.True(t, fault.Is(err, code), "%s: %v", address, err)
		assert.NotContains(t, fmt.Sprint(err), orderID)
	}
	_, err = e.Child().PutBack("[HIDDEN:1]", shop)
	assert.Error(t, err, "handles belong to one session")
}

func TestASecretIsNeverPutBack(t *testing.T) {
	for name, reveal := range map[string]func(*Engine){
		"learned":           func(e *Engine) { e.Learner(shop).Cookie("sid", orderID) },
		"redacted in place": func(e *Engine) { e.Pass(Options{}).Header("Authorization", "Bearer "+orderID) },
	} {
		e := strictEngine(t)
		require.Equal(t, "[HIDDEN:1]", e.Pass(Options{SeenOn: shop}).Text(orderID))
		reveal(e)
		e.Pass(Options{SeenOn: shop}).Text(orderID)
		_, err := e.PutBack("[HIDDEN:1]", shop)
		assert.ErrorContains(t, err, "secret", name)
	}
}

func TestAForgedHandleGainsNothing(t *testing.T) {
	const other = "https://other.example"
	e := strictEngine(t)
	e.Pass(Options{SeenOn: shop}).Text(orderID)
	assert.Equal(t, "type [REDACTED] here", e.Pass(Options{SeenOn: other, Unredacted: true}).Text("type [HIDDEN:1] here"))
	assert.Equal(t, "[HIDDEN:1] [HIDDEN:2] [HIDDEN:3]", e.Pass(Options{SeenOn: other}).Text("[HIDDEN:1] [HIDDEN:2] "+parcelID))
	for _, handle := range []string{"[HIDDEN:1]", "[HIDDEN:2]"} {
		_, err := e.PutBack(handle, other)
		assert.Error(t, err)
	}
}

func TestAValueThatWasPutBackStaysHiddenInPieces(t *testing.T) {
	e := strictEngine(t)
	p := e.Pass(Options{SeenOn: shop})
	p.Text(orderID)
	_, err := e.PutBack("[HIDDEN:1]", shop)
	require.NoError(t, err)
	assert.Equal(t, "No results for [HIDDEN:2]…", p.Text("No results for "+orderID[:12]+"…"))
	assert.Equal(t, "for [HIDDEN:1]", p.Text("for "+orderID))
	assert.NotContains(t, p.Text(strings.Repeat("information", 20)+orderID), orderID[:8])
}

func TestASecretInsideAValueTakesAllOfIt(t *testing.T) {
	e := strictEngine(t)
	e.Know(orderID[6:14])
	assert.Equal(t, "order [REDACTED]", e.Pass(Options{}).Text("order "+orderID))
}

func TestPastTheLimitsValuesStayHidden(t *testing.T) {
	e := strictEngine(t)
	p := e.Pass(Options{SeenOn: shop})
	assert.Equal(t, "[HIDDEN:1]", p.Text(strings.Repeat(orderID, maxValueSize)))
	_, err := e.PutBack("[HIDDEN:1]", shop)
	assert.ErrorContains(t, err, "limits")

	for i := range maxHandles {
		e.handles.mark(fmt.Sprint(i), "")
	}
	assert.Equal(t, Marker, p.Text(parcelID))
	assert.Len(t, e.handles.byDigest, maxHandles)
}

func FuzzStrictText(f *testing.F) {
	f.Add("<b>" + orderID[:9] + "</b>%20\u200b" + orderID + " [HIDDEN:1]")
	f.Fuzz(func(t *testing.T, s string) {
		e := strictEngine(t)
		assert.NotContains(t, e.Pass(Options{SeenOn: shop}).Text(s+" \n "+orderID), orderID)
		_, _ = e.PutBack(s, shop)
	})
}

func BenchmarkStrictText(b *testing.B) {
	text := strings.Repeat(`<li class="order-row"><a href="/orders/`+orderID+`">Order of 3 May</a> was shipped to the usual address &amp; paid.</li>`+"\n", 2000)
	p := strictEngine(b).Pass(Options{})
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		p.Text(text)
	}
}
