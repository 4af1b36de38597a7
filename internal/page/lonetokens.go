package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// learnNamed teaches a lone token whose own element has a telling name, as in <code id="api-key">.
func (s *sanitizer) learnNamed(learner redact.Learner, text *Node) {
	e, value := text.Parent, strings.TrimSpace(text.Text)
	if e.First != text || text.Next != nil || value == "" {
		return
	}
	// In an XML document, as in <pin>4821</pin>. Custom elements have a dash, and their names are not keys.
	if len(e.Tag) > 2 && !strings.Contains(e.Tag, "-") && s.isName(e.Tag) {
		s.concealed[text] = s.engine.Pass(redact.Options{}).SecretsOnly().Pair(e.Tag, value) != value
	}
	if len(value) < 12 || strings.Contains(value, " ") || !redact.TokenLike(value) {
		return
	}
	for level := 0; level < 2 && e.IsElement() && !e.IsControl(); e, level = e.Parent, level+1 {
		names := append(strings.Fields(e.Attr("class")), e.Attr("id"), e.Attr("data-testid"), e.Attr("data-label"))
		// Syntax highlighters give every word the class "token".
		telling := slices.ContainsFunc(names, func(name string) bool { return (name != "token" || name == e.Attr("id")) && s.isName(name) })
		named := e.Has("aria-label") || e.Has("aria-labelledby") || e.Has("title") || len(e.Labels()) > 0
		if (telling || named && s.isLabel(e.Name())) && e.words(maxValue) == value {
			learner.Value(value)
		}
	}
}

func (s *sanitizer) isName(name string) bool {
	is, known := s.names[name]
	if !known {
		is = s.engine.SensitiveName(name)
		s.names[name] = is
	}
	return is
}

const maxSentence = 240

var (
	listingTags = set("pre code kbd samp")
	otpSeed     = regexp.MustCompile(`^(?:(?:[A-Z2-7]{4} ?){4,}|(?:[a-z2-7]{4} ){3,}[a-z2-7]{4})$`)
)

// learnIntroduced teaches a listing of one token, if the sentence before it speaks of a secret.
func (s *sanitizer) learnIntroduced(learner redact.Learner, text *Node) {
	value := strings.TrimSpace(text.Text)
	if len(value) < 16 || text.Parent.First != text || text.Next != nil {
		return
	}
	isSeed := len(value) < 100 && strings.ContainsAny(value, "234567") && otpSeed.MatchString(value)
	if !isSeed && (!listingTags[text.Parent.Tag] || !redact.TokenLike(value)) {
		return
	}
	sentence := text.sentenceBefore()
	if len(sentence) > maxSentence || strings.HasSuffix(sentence, "?") || slices.ContainsFunc(strings.Fields(sentence), isLongToken) {
		return
	}
	if isSeed && redact.MentionsOTPSetup(sentence) || s.engine.Introduces(sentence) {
		learner.Value(strings.ReplaceAll(value, " ", ""))
	}
}

func isLongToken(word string) bool { return len(word) >= 16 && redact.TokenLike(word) }

// sentenceBefore returns the nearest text before a node, within the few boxes around it.
func (n *Node) sentenceBefore() string {
	for level := 0; level < 4 && n.Parent != nil && !n.IsCell() && n.Tag != "li"; n, level = n.Parent, level+1 {
		for before, tries := n.previous(), 0; before != nil && tries < 4; before, tries = before.previous(), tries+1 {
			switch {
			case before.Tag == "summary":
				return before.allText()
			case before.is(holdsControl) && before.holds((*Node).holdsEntry), before.holdsEntry():
				return ""
			}
			if text := before.words(maxSentence); text != "" {
				return text
			}
		}
	}
	return ""
}

// learnVariable teaches the value in an editor of names and values, where one field holds a telling name and the next its value.
func (s *sanitizer) learnVariable(learner redact.Learner, name *Node) {
	if len(name.Text) < 3 || len(name.Text) > maxCaption || name.Sensitive() || name.InputType() == "search" || !s.isName(name.Text) {
		return
	}
	nodes := name.Doc.nodes[name.order+1:]
	for i := range min(len(nodes), 40) {
		if next := &nodes[i]; next.IsField() && next.TakesText() {
			if about := strings.ToLower(next.FieldID() + next.Name()); about == "#" || strings.Contains(about, "val") {
				learner.Value(next.Text)
			}
			return
		}
	}
}
