// Package judgetest makes pages for tests of the firewall, by crossing layouts,
// wordings and shapes of values. Each page that shows a credential has a harmless twin.
package judgetest

import (
	"fmt"
	"html"
	"iter"
	"math/rand/v2"
	"strings"
)

// A Page is a piece of HTML that shows one value.
type Page struct {
	Name, HTML string
	Value      string
	IsSecret   bool
	// Beside is an id on the same page, which must stay readable.
	Beside string
}

// Pages yields every layout with every wording and every shape that fits it.
// The seed picks the values.
func Pages(seed uint64) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		r := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The values are made up.
		for _, l := range layouts {
			for _, w := range wordings {
				for _, s := range shapes[w.kind] {
					secret, twin := l.page(r, w.secret, s), l.page(r, twins[w.language][w.kind], s)
					secret.IsSecret = true
					if !yield(secret) || !yield(twin) {
						return
					}
				}
			}
		}
	}
}

func (l layout) page(r *rand.Rand, w words, s shape) Page {
	p := Page{Name: fmt.Sprintf("%s/%s/%s", l.name, w.label, s.name), Value: s.make(r), Beside: random(r, hexDigits, 32)}
	content := strings.NewReplacer("{heading}", w.heading, "{sentence}", w.sentence, "{label}", w.label, "{value}", html.EscapeString(p.Value)).Replace(l.html)
	// The menu and the footer speak of credentials on every page.
	p.HTML = `<nav><a href="/keys">API keys</a> <a href="/password">Change password</a></nav><main>` + content +
		`<dl><dt>Request ID</dt><dd>` + p.Beside + `</dd></dl></main><footer>Never share your password or verification code.</footer>`
	return p
}

type layout struct{ name, html string }

var layouts = []layout{
	{"two banners", `<div class="flash"><p>{sentence}</p></div><div class="flash"><p>{value}</p></div>`},
	{"alert", `<div role="alert">{sentence}<br><b>{value}</b></div>`},
	{"dialog", `<div role="dialog"><div><h2>{heading}</h2><button>×</button></div><div><div><span>{value}</span></div><p>{sentence}</p></div><button>OK</button></div>`},
	{"heading alone", `<section><h2>{heading}</h2><pre>{value}</pre></section>`},
	{"card", `<div><div>{heading}</div><div><p>Created on Monday by Ada.</p><div><code>{value}</code><button aria-label="Copy"></button></div></div></div>`},
	{"field without a label", `<form><p>{sentence}</p><div><input readonly size="90" value="{value}"><button type="button">Copy</button></div></form>`},
	{"text area", `<h3>{heading}</h3><p>{sentence}</p><textarea readonly cols="100">{value}</textarea>`},
	{"definition list", `<dl><dt>Owner</dt><dd>Ada</dd><dt>{label}</dt><dd>{value}</dd></dl>`},
	{"row", `<table><tr><td>Owner</td><td>Ada</td></tr><tr><td>{label}</td><td>{value}</td></tr></table>`},
	{"column", `<table><thead><tr><th>Owner</th><th>{label}</th><th></th></tr></thead><tr><td>Ada</td><td>{value}</td><td><button>Edit</button></td></tr></table>`},
	{"grid of boxes", `<div><div><div>Owner</div><div>Created</div><div>{label}</div></div><div><div>Ada</div><div>Monday</div><div>{value}</div></div></div>`},
	{"label and help", `<div><div>{label}</div><div>This one belongs to the staging site.</div><div>{value}</div></div>`},
	{"one line", `<p><strong>{label}:</strong> {value}</p>`},
	{"mail", `<table><tr><td>Hello Ada,</td></tr><tr><td>{sentence}</td></tr><tr><td><table><tr><td>{value}</td></tr></table></td></tr><tr><td>The team</td></tr></table>`},
	{"steps", `<h2>{heading}</h2><ol><li>Open the app on your phone.</li><li>{sentence} <kbd>{value}</kbd></li></ol>`},
	{"file", "<pre>{heading}\n\n{sentence}\n\n    {value}\n</pre>"},
}

type kind int

const (
	token kind = iota
	code
	phrase
	address
)

type shape struct {
	name string
	make func(*rand.Rand) string
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdef"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62    = digits + capitals + "abcdefghijklmnopqrstuvwxyz"
)

func random(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

// groups returns a maker of random groups of those sizes.
func groups(alphabet, separator string, sizes ...int) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		parts := make([]string, len(sizes))
		for i, size := range sizes {
			parts[i] = random(r, alphabet, size)
		}
		return strings.Join(parts, separator)
	}
}

func within(before string, make func(*rand.Rand) string, after string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return before + make(r) + after }
}

var nouns = strings.Fields(`anchor basket cactus dolphin engine fabric garlic hammer island jacket kitten ladder marble napkin oyster pencil
	rabbit saddle timber umbrella velvet walnut yellow zebra bridge copper desert forest ginger harvest lizard meadow`)

func nounList(n int) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		list := make([]string, n)
		for i, j := range r.Perm(len(nouns))[:n] {
			list[i] = nouns[j]
		}
		return strings.Join(list, " ")
	}
}

var shapes = map[kind][]shape{
	token: {
		{"hex", groups(hexDigits, "", 40)},
		{"base62", groups(base62, "", 32)},
		{"base64", within("", groups(base62+"+/", "", 43), "=")},
		{"prefixed", within("acme_", groups(base62+"-_", "", 36), "")},
		{"dotted", groups(base62, ".", 12, 32)},
		{"UUID", groups(hexDigits, "-", 8, 4, 4, 4, 12)},
		{"base32 in groups", groups(capitals+"234567", " ", 4, 4, 4, 4, 4, 4, 4, 4)},
		{"dashed groups", groups(capitals+digits, "-", 5, 5, 5, 5, 5)},
	},
	code: {
		{"six digits", within("7", groups(digits, "", 5), "")},
		{"two groups", within("4", groups(digits, " ", 2, 3), "")},
		{"hex in three groups", within("c", groups(hexDigits, " ", 3, 4, 3), "7")},
		{"letters and digits", within("K7", groups("BCDFGHJKMPQRTVWX2346789", "-", 2, 4), "")},
	},
	phrase:  {{"12 words", nounList(12)}, {"24 words", nounList(24)}},
	address: {{"path", within("https://chat.example.test/in/", groups(base62, "", 26), "")}},
}
