package flow

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/page/signs"
)

const start = "version: 1\nsite: https://shop.example.com\ninputs: [item]\nsteps:\n  - {type: navigate, url: /}\n"

func TestAMistakeGetsItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                                         "line 1: a flow starts with version: 1",
		"version: 2\nnew: true":                                                    "has version 2",
		"version: 1\nsite: shop/a":                                                 "line 2: site must be an origin",
		start + "  - {type: keys, text: 007}":                                      "line 6: YAML would change",
		start + "  - {type: keys, text: 1.10}":                                     "line 6: YAML would change",
		start + "  - type: clik":                                                   "line 6: step 2: type must be one of",
		start + "  - type: click\n    taget: {}":                                   `line 7: unknown field "taget"`,
		start + "  - {type: click, ref: '@ref_a1'}":                                "line 6: step 2: a flow names an element under target",
		start + "  - {type: click, target: {name: Save}}":                          "needs a role or a selector",
		start + "  - {type: click, target: {selector: 'a['}}":                      "not valid CSS",
		start + "  - {type: click, count: 9, target: {role: button}}":              "count must be",
		start + "  - {type: keys, text: '{{itme}}'}":                               "line 6: step 2: {{itme}} is not listed under inputs",
		start + "  - type: keys\n    text: {{item}}":                               "line 7: ",
		start + "\t- type: reload":                                                 "line 6: ",
		start + "extract:\n  - {name: a, selector: p}\n  - {name: a, selector: p}": "line 8: each extract needs",
	} {
		_, err := Parse(strings.NewReader(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	text := start + "  - type: keys # a comment\n    text: |\n      é\n      two\n  - {type: keys, text: 7.5}\n"
	clean, err := Parse(strings.NewReader(text))
	require.NoError(t, err)
	assert.Equal(t, "7.5", *clean.Steps[2].Text)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, variant := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		f, err := Parse(strings.NewReader(variant))
		require.NoError(t, err)
		assert.Equal(t, clean, f)
	}
}

func TestAnInputStandsOnlyWhereItWasMeant(t *testing.T) {
	f := &Flow{Site: "https://shop.example.com", Steps: []Step{
		{Step: a11y.Step{Type: Navigate, URL: "/Search/Searching?Search=Search"}},
		{Step: a11y.Step{Type: a11y.StepClick}, Target: &signs.Target{Role: "button", Name: "Search"}},
		{Step: a11y.Step{Type: a11y.StepClick}, Target: &signs.Target{Role: "link", Name: "Edit", Row: "Name: Search", Link: "/edit/7"}},
	}}
	require.NoError(t, f.Parameterize([]Input{{"q", "Search"}}))
	require.NoError(t, f.Fill([]Input{{"q", "Delete/all?"}}))
	assert.Equal(t, "/Delete%2Fall%3F/Searching?Search=Delete%2Fall%3F", f.Steps[0].URL)
	assert.Equal(t, "Search", f.Steps[1].Target.Name)
	assert.Equal(t, signs.Target{Role: "link", Name: "Edit", Row: "Name: Delete/all?"}, *f.Steps[2].Target)
}

// FuzzText checks that whatever was typed is typed again.
func FuzzText(f *testing.F) {
	for _, text := range []string{"plain", "", " lead\n\ttab \n", "{{a}} {{{{ {{{", "no", "null", "007", "a: b # c", "\"'\\", "\x00\x1b\u0085\u2028\U0001F600", "a:\u00a0b", "a\r\nb"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		flow := Flow{Site: "https://shop.example.com", Steps: []Step{{Step: a11y.Step{Type: Navigate, URL: "/"}}, {Step: a11y.Step{Type: a11y.StepKeys, Text: new(text)}}}}
		require.NoError(t, flow.Parameterize(nil))
		file, err := flow.Marshal()
		require.NoError(t, err)
		read, err := Parse(bytes.NewReader(file))
		require.NoError(t, err)
		require.NoError(t, read.Fill(nil))
		require.Equal(t, text, *read.Steps[1].Text, "%s", file)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(start + "  - {type: fill, text: '{{item}}', target: {role: textbox, needs: [field]}, after: {url: /a/*}}")
	f.Fuzz(func(t *testing.T, text string) {
		if flow, err := Parse(strings.NewReader(text)); err == nil {
			require.Equal(t, Navigate, flow.Steps[0].Type)
			_ = flow.Fill([]Input{{"item", text}})
		}
	})
}
