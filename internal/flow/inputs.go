package flow

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
)

// Input is the value of a parameter.
type Input struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

const escapedBraces = "{{{{"

var placeholder = regexp.MustCompile(`\{\{\{\{|\{\{\s*([\w-]+)\s*\}\}`)

func (in Input) placeholder() string { return "{{" + in.Name + "}}" }

// WithoutInputs returns a text without its placeholders.
func WithoutInputs(text string) string { return placeholder.ReplaceAllString(text, "") }

// Entered returns the texts that the step puts into the page.
func (s *Step) Entered() (texts []*string) {
	for _, text := range []*string{s.Text, s.Value, s.DialogText, &s.Find} {
		if text != nil {
			texts = append(texts, text)
		}
	}
	for _, list := range [][]string{s.Values, s.Paths} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}

// texts returns all in which an input may stand, but the URL.
func (s *Step) texts() []*string {
	texts := append(s.Entered(), &s.Label, &s.After.Shows)
	for _, t := range []*signs.Target{s.Target, s.DropOn} {
		if t != nil {
			texts = append(texts, &t.Name, &t.Row, &t.Section, &t.Within)
		}
	}
	return texts
}

// Fill puts the values of a run in the place of the flow's parameters.
func (f *Flow) Fill(inputs []Input) error {
	values := map[string]string{}
	for _, in := range inputs {
		values[in.Name] = in.Value
	}
	if len(inputs) != len(f.Inputs) || slices.ContainsFunc(f.Inputs, func(name string) bool { _, ok := values[name]; return !ok }) {
		return fmt.Errorf("it takes exactly these inputs: %s", cmp.Or(strings.Join(f.Inputs, ", "), "none"))
	}
	fill := func(text string, escape func(string) string) string {
		return placeholder.ReplaceAllStringFunc(text, func(found string) string {
			if found == escapedBraces {
				return "{{"
			}
			return escape(values[strings.Trim(found, "{} \t\r\n\f")])
		})
	}
	plain := func(value string) string { return value }
	f.Site = strings.TrimSuffix(fill(f.Site, plain), "/")
	for i := range f.Steps {
		step := &f.Steps[i]
		for _, text := range step.texts() {
			*text = fill(*text, plain)
		}
		step.Before.URL, step.After.URL = fill(step.Before.URL, page.OriginOf), fill(step.After.URL, page.OriginOf)
		var start string // an input that is the whole address, or its origin
		if found := placeholder.FindString(step.URL); strings.HasPrefix(step.URL, found) {
			start, step.URL = fill(found, plain), step.URL[len(found):]
		}
		path, query, hasQuery := strings.Cut(step.URL, "?")
		if step.URL = fill(path, url.PathEscape); dotSegment.MatchString(step.URL) && !dotSegment.MatchString(path) {
			return errors.New(`an input that is part of a URL's path cannot be "." or ".."`)
		}
		if step.URL = start + step.URL; hasQuery {
			step.URL += "?" + fill(query, url.QueryEscape)
		}
	}
	return nil
}

var dotSegment = regexp.MustCompile(`/\.\.?(/|$)`)

// Absolute returns a step's URL with the flow's site before it, if it has none.
func (f *Flow) Absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		return f.Site + address
	}
	return address
}

// urlPart matches a segment of a path, or the value of a parameter.
var urlPart = regexp.MustCompile(`[^/?&=#]+=?`)

// Parameterize makes a parameter of each entered text and URL part that equals an input's value. From then on,
// the value also stands for that input in the signs of targets, such as the row of a record that was just made.
func (f *Flow) Parameterize(inputs []Input) error {
	for i, in := range inputs {
		if in.Value == "" || slices.ContainsFunc(inputs[:i], func(other Input) bool { return other.Value == in.Value }) {
			return fmt.Errorf("the input %s needs a value that is not empty, and that no other input has", in.Name)
		}
		f.Inputs = append(f.Inputs, in.Name)
	}
	firstUse := map[string]int{}
	// equal returns the placeholder of the input with that value, or else otherwise.
	equal := func(step int, value, otherwise string) string {
		i := slices.IndexFunc(inputs, func(in Input) bool { return in.Value == value })
		if i < 0 {
			return otherwise
		}
		if _, used := firstUse[inputs[i].Name]; !used {
			firstUse[inputs[i].Name] = step
		}
		return inputs[i].placeholder()
	}
	for i := range f.Steps {
		step := &f.Steps[i]
		for _, text := range append(step.texts(), &step.URL, &step.Before.URL, &step.After.URL) {
			*text = strings.ReplaceAll(*text, "{{", escapedBraces)
		}
		for _, text := range step.Entered() {
			*text = equal(i, strings.ReplaceAll(*text, escapedBraces, "{{"), *text)
		}
		if step.Type == Navigate {
			step.URL = equal(i, f.Absolute(step.URL), parameterizeURL(step.URL, func(value, otherwise string) string { return equal(i, value, otherwise) }))
		}
	}
	f.Site = equal(0, f.Site, f.Site)
	for _, in := range inputs {
		first, entered := firstUse[in.Name]
		if !entered {
			first = -1
		}
		mentioned := false
		for i := range f.Steps {
			for _, pattern := range []*string{&f.Steps[i].Before.URL, &f.Steps[i].After.URL} {
				if origin := page.OriginOf(in.Value); origin != "" && origin == page.OriginOf(*pattern) {
					*pattern = in.placeholder() + strings.TrimPrefix(*pattern, origin)
				}
			}
		}
		for i := first + 1; i < len(f.Steps); i++ {
			mentioned = f.Steps[i].mention(in, entered) || mentioned
		}
		if !entered && !mentioned {
			return fmt.Errorf("no typed text, URL part or target equals the value of the input %s", in.Name)
		}
	}
	return nil
}

func parameterizeURL(address string, equal func(value, otherwise string) string) string {
	origin := page.OriginOf(address)
	path, query, hasQuery := strings.Cut(strings.TrimPrefix(address, origin), "?")
	replace := func(text string, unescape func(string) (string, error)) string {
		return urlPart.ReplaceAllStringFunc(text, func(part string) string {
			if value, err := unescape(part); err == nil && !strings.HasSuffix(part, "=") {
				return equal(value, part)
			}
			return part
		})
	}
	if address = equal(origin, origin) + replace(path, url.PathUnescape); hasQuery {
		address += "?" + replace(query, url.QueryUnescape)
	}
	return address
}

// mention makes the step's signs follow an input, and reports whether its target does.
func (s *Step) mention(in Input, entered bool) (found bool) {
	if s.Type == a11y.StepWait {
		if s.Text != nil {
			in.replaceWords(s.Text)
		}
		in.replaceWords(&s.Label)
		s.URL = strings.ReplaceAll(s.URL, url.PathEscape(in.Value), "*")
	}
	for _, t := range []*signs.Target{s.Target, s.DropOn} {
		if t == nil {
			continue
		}
		in.replaceWords(&t.Section)
		in.replaceWords(&t.Within)
		inRow, inName := in.replaceWords(&t.Row), false
		switch {
		case entered && (t.Field != "" || t.Role == "button" && t.Name == in.Value): // it is only by chance that the two are alike
		case entered && t.Selector != "" && t.Role != "button" && len(in.Value) > 2 && strings.Contains(strings.ToLower(t.Name), strings.ToLower(in.Value)):
			t.Name, inName = "…"+in.placeholder()+"…", true // a search result or a suggestion
		default:
			inName = in.replaceWords(&t.Name)
		}
		if inRow || inName { // these were the signs of one record
			t.Link, t.ID, t.Needs, found = "", "", slices.DeleteFunc(t.Needs, func(sign string) bool { return sign == "link" || sign == "id" }), true
		}
	}
	return found
}

// In reports whether a text holds the value as whole words.
func (in Input) In(text string) bool { return in.replaceWords(&text) }

// replaceWords puts the placeholder where a text holds the value as whole words. A short value must be all of it.
func (in Input) replaceWords(text *string) bool {
	before, after := `(^|[^\pL\pN{])`, `($|[^\pL\pN}])`
	if len(in.Value) < 3 {
		before, after = `(^|: |#)`, `($)`
	}
	words, err := regexp.Compile(before + regexp.QuoteMeta(in.Value) + after)
	if err != nil || !words.MatchString(*text) { // a value that is no UTF-8 is in no page
		return false
	}
	*text = words.ReplaceAllString(*text, "${1}"+in.placeholder()+"${2}")
	return true
}
