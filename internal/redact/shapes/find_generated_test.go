package shapes

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// bracketed returns s with « and » around each value that is found.
func bracketed(s string) string {
	var out strings.Builder
	done := 0
	FindGenerated(s, func(v Value) {
		out.WriteString(s[done:v.Start] + "«" + s[v.Start:v.End] + "»")
		done = v.End
	})
	return out.String() + s[done:]
}

func TestFindGeneratedTakesTheValueAndLeavesItsNeighbours(t *testing.T) {
	for want := range strings.Lines(`order «3fa94c0e7b21d865» shipped
https://shop.example/orders/«Nfa3Ekt8Ghd4Lrm6Tea7»/items?page=2&cursor=«Zk4Tq9Wm2Xb7Rc5Vd8»#top
/repos/«9fceb02d0ae598e95dc970b74767f19372d61af8»/tree/«d61af89fceb02d0ae598e95dc970b74767f19372»/README.md
/a/«Nfa3Ekt8Ghd4Lrm6Tea7»/«Zk4Tq9Wm2Xb7Rc5Vd8Hj»
invoice-«3fa94c0e7b21d865aa10».pdf and «cus_Nfa3Ekt8Ghd4Lrm6»
id="row-«123e4567-e89b-42d3-a456-426614174000»"
integrity="sha256-«47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=»"
{"blob":"«q3+Zk/4Tq9Wm2X/b7Rc5Vd8=»","n":«1234567890123456789»}
Your code «k7qm 2xd4 vw5z p3ht 6bnr» will work
«7HQ2M-K4DXP-9WZ3T-BR6VN»
«3F:A9:4C:0E:7B:21:D8:65:AA:10»
«7391 4826 5057 1938»
PASSWORD=«x7#Kp!2m$Qz9&Lw4»
«aGVsbG8gdGhlcmUsIHdvcmxk»
`) {
		assert.Equal(t, want, bracketed(strings.NewReplacer("«", "", "»", "").Replace(want)))
	}
	assert.Equal(t, "«k7qm»\n«2xd4»\n«vw5z»\n«p3ht»", bracketed("k7qm\n2xd4\nvw5z\np3ht"))
	wrapped := strings.Repeat("Nfa3Ekt8Ghd4Lrm6", 4) + "\r\n" + strings.Repeat("Zk4Tq9Wm2Xb7Rc5V", 4) + "\r\nQw=="
	assert.Equal(t, "«"+wrapped+"»\r\nRegards", bracketed(wrapped+"\r\nRegards"))
}

func TestFindGeneratedLeavesOrdinaryText(t *testing.T) {
	for line := range strings.Lines(`internationalization Sicherheitseinstellungen getElementsByTagName parseX509Certificate lanternmeadowbiscuit
2024-05-01T10:00:00.123Z 20240501T100000Z 2024-05-01T10:00:00+02:00 Wed, 01 May 2024 10:00:00 GMT
0.30000000000000004 3.141592653589793238 1,234,567,890,123,456 192.168.100.200 2606:4700:3031::ac43:d1a2
2019 2020 2021 2022 2023; 1000 2000 3000 4000; 10px 20px 30px 40px; BA2490 LH1234 AF5678
Mon Tue Wed Thu Fri Sat Sun; USD EUR GBP JPY CHF CAD; this text uses four long word sets
Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36
text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,*/*;q=0.8 application/x-www-form-urlencoded
TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 x86_64-linux-gnu ubuntu-22.04-arm64 my-s3-bucket-2024 CVE-2021-44228 INV-2024-00017
https://example.com/wiki/List_of_HTTP_status_codes?action=edit&section=12#History ada.Lovelace42@example.com
/static/js/main.3f2a9c1b.chunk.js and commit 9fceb02 or Nfa3Ekt8Ghd4Lrm
xxxxxxxxxxxxxxxxxxxxxxxx 00000000-0000-0000-0000-000000000000 ------------------------
if(a.length>0&&b.isOpen()){c.push(d)} amber-birch-meadow
`) {
		assert.Equal(t, line, bracketed(line))
	}
}

func TestFindGeneratedMissesFewRandomValues(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const tries = 5000
	r := rand.New(rand.NewPCG(1, 2))
	run := func(n int) string { return strings.Repeat("#", n) }
	for _, c := range []struct {
		layout, alphabet string // each # of the layout is a random character
		misses           int    // allowed; a miss leaves ten characters or more
	}{
		{run(16), digits + "abcdef", 0},
		{"########-####-4###-a###-############", digits + "abcdef", 0},
		{run(16), lower + upper + digits, 5},
		{run(20), lower + upper + digits, 0},
		{run(24), lower + upper + digits, 0},
		{run(16), lower + upper + digits + "-_", 125},
		{run(22), lower + upper + digits + "-_", 25},
		{run(43), lower + upper + digits + "-_", 5},
		{run(22) + "==", lower + upper + digits + "+/", 10},
		{run(40), lower + upper + digits + "+/", 10},
		{run(16), upper + "234567", 0},
		{run(16), lower + digits, 0},
		{run(26), lower + digits, 0},
		{run(16), lower, 5},
		{run(24), lower, 0},
		{run(20), lower + upper + digits + "!@#$%^&*", 5},
		{"#### #### #### ####", lower + "234567", 125},
		{"#### #### #### #### #### #### #### ####", upper + "234567", 5},
		{"#####-#####-#####-#####-#####", upper + digits, 0},
	} {
		misses := 0
		for range tries {
			value := strings.Map(func(sign rune) rune {
				if sign == '#' {
					return rune(c.alphabet[r.IntN(len(c.alphabet))])
				}
				return sign
			}, c.layout)
			hidden := 0
			FindGenerated("It reads "+value+" today.", func(v Value) { hidden += v.End - v.Start })
			if len(value)-hidden >= 10 {
				misses++
			}
		}
		t.Logf("%d missed: %s of %s", misses, c.layout, c.alphabet)
		assert.LessOrEqual(t, misses, c.misses, "%s of %s", c.layout, c.alphabet)
	}
}

func FuzzFindGenerated(f *testing.F) {
	f.Add("k7qm 2xd4 vw5z p3ht /a/Nfa3Ekt8Ghd4Lrm6Tea7_b== x7#Kp!2m$Qz9&Lw4")
	f.Fuzz(func(t *testing.T, s string) {
		done := 0
		FindGenerated(s, func(v Value) {
			require.True(t, done <= v.Start && v.Start <= v.Core && v.Core < v.End && v.End <= len(s), "%v", v)
			require.Equal(t, s[done:v.Start], bracketed(s[done:v.Start]))
			done = v.End
		})
	})
}
