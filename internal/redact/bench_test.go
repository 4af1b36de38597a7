package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func fakeJWT(r *rand.Rand) string {
	part := base64.RawURLEncoding.EncodeToString
	return part([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." +
		part(fmt.Appendf(nil, `{"iss":"https://shop.example","sub":"%d"}`, r.Uint32())) + "." + randomText(r, alnumChars, 43)
}

// mixedText returns about a megabyte, in equal parts of HTML, minified script and JSON.
func mixedText() string {
	r := seeded()
	words := strings.Fields("the order of a customer was shipped with three items from our warehouse and is expected to arrive " +
		"before next week please review account settings update billing details product catalog search results filter price")
	word := func() string { return words[r.IntN(len(words))] }
	sentence := func(n int) (s string) {
		for range n {
			s += word() + " "
		}
		return s + word()
	}
	name := func() string { w := word(); return word() + strings.ToUpper(w[:1]) + w[1:] }
	var b strings.Builder
	for _, write := range []func(){
		func() {
			fmt.Fprintf(&b, `<div class="card card-%s"><h3><a href="/%s/%d?ref=%s&amp;page=2" title="%s">%s</a></h3>`+"\n"+`<p>%s. %s.</p>`+
				`<span class="price">$%d.99</span><img src="/img/%x.png" alt="%s"></div>`+"\n",
				word(), word(), r.IntN(9999), word(), sentence(2), sentence(3), sentence(14), sentence(9), r.IntN(99), r.Uint32(), word())
		},
		func() {
			fmt.Fprintf(&b, `function %s(e,t){var n=e.%s||{},r=t&&t.%s;if(null==r)throw new Error("%s");for(var i=0;i<n.length;i++)`+
				`n[i].%s=r?{%s:!0,%s:"%s"}:void 0;return this.%s(n,%d)}`, name(), name(), word(), sentence(4), name(), word(), name(), word(), name(), r.IntN(999))
		},
		func() {
			fmt.Fprintf(&b, `{"id":"%016x","name":"%s","%s":%d,"created_at":"2024-05-%02dT10:00:00Z","tags":["%s","%s"],"url":"https://shop.example/%s/%d","note":"%s"},`,
				r.Uint64(), sentence(2), name(), r.IntN(99999), 1+r.IntN(28), word(), word(), word(), r.IntN(9999), sentence(10))
		},
	} {
		for until := b.Len() + 1<<20/3; b.Len() < until; {
			write()
		}
		b.WriteString("\n")
	}
	return b.String()
}

// engineKnowing returns an engine with n secrets, every other one a JWT.
func engineKnowing(b testing.TB, n int) *Engine {
	e, r := newEngine(b, Policy{}), seeded()
	for range n / 2 {
		e.Know(fakeJWT(r))
		e.Know(randomText(r, alnumChars, 16+r.IntN(32)))
	}
	return e
}

func BenchmarkText(b *testing.B) {
	text := mixedText()
	for _, n := range []int{1_000, 20_000} {
		b.Run(fmt.Sprintf("secrets=%d", n), func(b *testing.B) {
			p := engineKnowing(b, n).Pass(Options{})
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				p.Text(text)
			}
		})
	}
}

func BenchmarkLearnResponseBody(b *testing.B) {
	text, l := mixedText(), engineKnowing(b, 1_000).Learner("")
	b.SetBytes(int64(len(text)))
	for i := 0; b.Loop(); i++ {
		l.ResponseBody("text/html;n="+strconv.Itoa(i), text) // a body that was seen before is not judged again
	}
}

func BenchmarkShortText(b *testing.B) {
	p := engineKnowing(b, 1_000).Pass(Options{})
	b.ReportAllocs()
	for b.Loop() {
		p.Text("Add to basket")
	}
}

func BenchmarkLearnOneMore(b *testing.B) {
	l, r := engineKnowing(b, 20_000).Learner(""), seeded()
	for b.Loop() {
		l.Value(randomText(r, alnumChars, 32))
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newEngine(b, Policy{})
	}
}
