package tree

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outline spells a node in one line.
func outline(n Node) string {
	text := n.Text()
	if !n.IsScalar() {
		var children []string
		for child := range n.Children() {
			children = append(children, outline(child))
		}
		if text = "[" + strings.Join(children, " ") + "]"; n.Kind() == Object {
			text = "{" + text[1:len(text)-1] + "}"
		}
	}
	if n.Key() != "" {
		return n.Key() + "=" + text
	}
	return text
}

func documents(t *Tree) string {
	var roots []string
	for n := range t.All() {
		if n.Parent().Kind() == Missing {
			roots = append(roots, outline(n))
		}
	}
	return strings.Join(roots, " ")
}

// In each input, ^ marks the offset to read around.
var jsonCases = map[string]string{
	`{"a":[1,"]\"",{"b"^:null}],"c":"d"} more`: `{a=[1 ]\" {b=null}] c=d}`,
	`It's here: f({a: 'b', c^: [x]}, 1)`:       `{a=b c=[x]}`,
	`{"a"^:["b","c`:                            `{a=[b c]}`,
	`{a^:1,b:f(2),c:3}`:                        `{a=1 b=f}`,
	`no brackets^ here`:                        ``,
}

var yamlCases = map[string]string{
	"Some prose.\na: 1 # note\nb:\n  c^: 'd''e'\nf:\n- g\n- h: i\n  j: k\nMore prose.\nl: m": `{a=1 b={c=d''e} f=[g {h=i j=k}]}`,
	"a^: |\r\n  one: 1\r\n\r\n  two\r\nb: {c: d e, f: [g, h]}\r\n":                           "{a=one: 1\r\n\r\n  two b={c=d e f=[g h]}}",
	"a^: 1\nb: 2\n\na: 3\n---\nc: 4":                                                         `{a=1 b=2} {a=3}`,
	"  a^: &x\n    b\n  c:\n  d: !!binary e":                                                 `{a=b d=e}`,
}

func TestReadJSON(t *testing.T) {
	var tree Tree
	for in, want := range jsonCases {
		tree.ReadJSON(strings.Replace(in, "^", "", 1), 0, strings.Index(in, "^"))
		assert.Equal(t, want, documents(&tree), in)
	}
}

func TestReadYAML(t *testing.T) {
	var tree Tree
	for in, want := range yamlCases {
		tree.ReadYAML(strings.Replace(in, "^", "", 1), 0, strings.Index(in, "^"))
		assert.Equal(t, want, documents(&tree), in)
	}
}

// FuzzRead checks that every scalar lies in the text that was read, in order.
func FuzzRead(f *testing.F) {
	for _, cases := range []map[string]string{jsonCases, yamlCases} {
		for in := range cases {
			f.Add(strings.Replace(in, "^", "", 1), uint(strings.Index(in, "^")))
		}
	}
	f.Fuzz(func(t *testing.T, s string, offset uint) {
		var tree Tree
		i := int(offset % uint(len(s)+1))
		for _, read := range []func(string, int, int) int{tree.ReadJSON, tree.ReadYAML} {
			end, last := read(s, i/4, i), i/4
			require.True(t, i <= end && end <= len(s))
			documents(&tree)
			for n := range tree.All() {
				if from, to := n.Range(); n.IsScalar() {
					require.True(t, last <= from && from <= to && to <= end, "%d-%d after %d, of %d", from, to, last, end)
					last = to
				}
			}
		}
	})
}
