package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func addSeeds(f *testing.F) {
	for _, template := range append(placesInText[:len(placesInText):len(placesInText)], lookAlikes...) {
		in, _ := planted(template)
		f.Add(in)
	}
	f.Add(fakePrivateKey() + fakeJWT(seeded()))
}

// FuzzText checks that no text around a learned value lets it out.
func FuzzText(f *testing.F) {
	addSeeds(f)
	e := newEngine(f, Policy{PersonalData: true})
	e.Know(secret)
	e.Know("4821")
	p := e.Pass(Options{IPAddresses: true})
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:len(text)/2] + secret + text[len(text)/2:]
		require.NotContains(t, p.Text(text), secret)
		end := 0
		for _, span := range p.Spans(text) {
			require.True(t, end <= span.Start && span.Start < span.End && span.End <= len(text), "%v", span)
			end = span.End
		}
	})
}

// FuzzBody checks that JSON stays JSON.
func FuzzBody(f *testing.F) {
	addSeeds(f)
	p := plainPass(f)
	f.Fuzz(func(t *testing.T, body string) {
		for _, body := range []string{body, `{"a":"` + jsonEscape(body) + `","password":[1234]}`} {
			clean, withheld := p.Body("", body)
			if withheld == "" && strings.ContainsAny(upTo(body, 1), "{[") && json.Valid([]byte(body)) {
				require.True(t, json.Valid([]byte(clean)), clean)
			}
		}
	})
}

// FuzzPlaces checks that a value in a sensitive place goes, whatever follows it.
func FuzzPlaces(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, rest string) {
		if strings.Contains(rest, secret) {
			t.Skip()
		}
		e := newEngine(t, Policy{})
		p, l := e.Pass(Options{}), e.Learner("")
		for _, clean := range []string{
			p.URL("/?token=" + secret + rest), p.Header("Cookie", secret+"x"+strings.ReplaceAll(rest, "=", "")), p.Header("Cookie", "a="+secret+rest),
			p.Header("Set-Cookie", "a="+secret+rest), p.Header("Authorization", "Bearer "+secret+rest), p.Pair("password", secret+rest),
		} {
			require.NotContains(t, clean, secret)
		}
		for _, name := range []string{"Cookie", "Set-Cookie", "Authorization", "Sec-WebSocket-Protocol", "Referer", rest} {
			p.Header(name, rest)
			l.Header(name, rest)
			l.Pair(name, rest)
		}
		l.URL(rest)
		l.RequestBody("", rest)
		e.SensitiveField(Field{Name: rest, Label: rest})
		e.Entered("", "", rest)
	})
}

// hostileUnits are pieces that, repeated, make each look-around do its worst.
var hostileUnits = []string{
	"token=", "token:", "&token=", "?code=", "?sid=a", `"token":[`, `"token":{`, `"token":"`, `token="`, `token="""`, `"value":"a",`, "password: |\n ",
	"<token>", "<th>", "<td>12345", "ABCD: ABC2 ", "<token><a>", "<token a='", "<input ", "<input a='", `<a name="token" `, `<a name="token">`, "a<b>", ">a1b2c3d4<", "<value>",
	"Cookie: a=", "Cookie: a=b;", "Cookie: a=b ", "Authorization: Digest a=", "a://", "a://a:a/", " is ", " is a1", "a b: 1", "：",
	" token:a", " token:[", "{token:{a:", "map[token:", " Name:token Value:", ", token:", " token: a:", "token:struct {",
	"%25", "%41\"", `\`, "&amp;", "-BEGIN PRIVATE KEY-----", "eyJhbGciOi", "eyJhbGciOi-", "eyJhbGciOiaaaaaaaaaaa.", "ghp_", "sk-", "AKIA-", "/reset/a1b2c3d4e5f6g7h8",
	"a", "41", "4242 ", "YWFh", "a1b2c3d4e5f6g7h8 ", "a1b2c3d4e5f6g7h8+", "form-data; name=token\n\n", "form-data; name=sid\n\n--", " -u a:", "@a.", " ",
}

// BenchmarkHostile shows that time is linear: each unit's speed must not fall with the size.
func BenchmarkHostile(b *testing.B) {
	e := newEngine(b, Policy{PersonalData: true})
	e.Know("b" + strings.Repeat("a", 4000))
	p := e.Pass(Options{})
	for _, unit := range hostileUnits {
		for name, size := range map[string]int{"64K": 64 << 10, "512K": 512 << 10} {
			b.Run(unit+"/"+name, func(b *testing.B) {
				text := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					p.Body("", text)
				}
			})
		}
	}
}
