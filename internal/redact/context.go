package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/judge"
	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/names"
)

// ruleContext is the rule of a value that package judge took for a credential.
const ruleContext = "credential-context"

// Page judges the values in a page's outline by their context, and returns the
// verdicts on the credentials. Those that may spread are learned, and all go to
// the learner's [Guesses]. wasRedacted is as in [judge.History].
func (l Learner) Page(outline *judge.Outline, wasRedacted func(source int) bool) (credentials []judge.Verdict) {
	past := &l.engine.history
	history := past.of(l.origin, l.engine.rules.now())
	history.WasRedacted = wasRedacted
	for _, v := range outline.Judge(l.engine.rules.names, history) {
		if v.Confidence == judge.Harmless {
			past.noteShown(v.Value)
			continue
		}
		l.learnVerdict(v)
		l.guesses.add(v.Value)
		credentials = append(credentials, v)
	}
	return credentials
}

func (l Learner) learnVerdict(v judge.Verdict) {
	if !v.Spreads() {
		return
	}
	m, value := &l.engine.memory, v.Value
	if v.Shape == judge.ShortCode {
		value = ungrouped(value)
	}
	switch {
	case len(value) >= minLearned:
		m.learn(l.origin, v.Value, learned.Provisional)
		m.learn(l.origin, ungrouped(value), learned.Provisional)
	// Short codes are looked for one by one, so they need an origin's quota.
	case len(value) >= minCode && l.origin != "":
		now := l.engine.rules.now()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.rememberCode(code{l.origin, value, now.Add(codeLifetime)}, now)
	}
}

// MentionsCredential reports whether a text can be the context that makes a credential of a value near it.
func MentionsCredential(text string) bool { return judge.IsContext(text) }

func ungrouped(value string) string { return strings.NewReplacer(" ", "", "-", "").Replace(value) }

// Message is Text for what is written for a person to read, such as a dialog's
// message or a file. It also judges each value by its context.
func (l Learner) Message(s string) { l.learn(input{kind: textInput, text: s, message: true}) }

// Message is Text for what is written for a person to read. See [Learner.Message].
func (p Pass) Message(s string) string {
	return p.redact(input{kind: textInput, text: s, message: true})
}

// readContext records the credentials that an input shows by their context. It
// must come before the scan, which then finds their other copies in the input.
func (sc *scanner) readContext(in input) {
	verdicts := sc.engine.judgeInput(in)
	if len(verdicts) > 0 && sc.guesses == nil {
		sc.guesses = new(Guesses)
	}
	l := layer{scanner: sc, s: in.text}
	for _, v := range verdicts {
		sc.guesses.add(v.Value)
		for _, part := range v.Parts {
			l.add(hit{Span: Span{part.Start, part.End, Finding{Kind: KindField, Rule: ruleContext}}, secret: v.Value})
		}
	}
}

// judgeInput returns the verdicts on the credentials in a message, in a body of
// HTML or plain text, or in the strings of a JSON body.
func (e *Engine) judgeInput(in input) []judge.Verdict {
	if !in.message && (in.kind != bodyInput || in.request) {
		return nil
	}
	// A body is read twice, to learn and then to redact, and most have nothing to find.
	const minRemembered = 512
	if in.message || len(in.text) < minRemembered {
		return e.judgeByFormat(in)
	}
	key := maphash.Comparable(bodySeed, [3]string{in.name, in.title, in.text})
	if e.history.wasClean(key) {
		return nil
	}
	verdicts := e.judgeByFormat(in)
	if len(verdicts) == 0 {
		e.history.noteClean(key)
	}
	return verdicts
}

func (e *Engine) judgeByFormat(in input) []judge.Verdict {
	start, contentType := strings.TrimLeft(upTo(in.text, maxProbe), spaceChars+"\ufeff"), strings.ToLower(in.name)
	switch {
	case startsAsJSON(start):
		return e.judgeStrings(in.text)
	case strings.HasPrefix(start, "<") && !strings.HasPrefix(start, "<?xml"), strings.Contains(contentType, "html"):
		return e.judgeText(in.title, in.text, (*judge.Outline).ReadHTML)
	case in.message, containsAny(contentType, "text/plain", "markdown", "message/"):
		return e.judgeText(in.title, in.text, (*judge.Outline).ReadText)
	}
	return nil
}

func startsAsJSON(s string) bool {
	return strings.HasPrefix(s, "{") || strings.HasPrefix(s, "[") && oneOf(at(s, spaces.end(s, 1)), `{["`)
}

var bodySeed = maphash.MakeSeed()

var outlines = sync.Pool{New: func() any { return new(judge.Outline) }}

// judgeText returns the verdicts on the credentials in a text that read puts in an outline.
func (e *Engine) judgeText(title, s string, read func(o *judge.Outline, s string, from int) int) (credentials []judge.Verdict) {
	outline := outlines.Get().(*judge.Outline)
	for from := 0; from < len(s); outline.Reset() {
		outline.Title = title
		from = read(outline, s, from)
		for _, v := range outline.Judge(e.rules.names, judge.History{WasTyped: e.history.wasTyped}) {
			if v.Confidence > judge.Harmless {
				credentials = append(credentials, v)
			}
		}
	}
	if len(s) <= 256<<10 {
		outlines.Put(outline)
	}
	return credentials
}

// judgeStrings judges the strings of JSON that are long enough to be a message or a piece of a page.
func (e *Engine) judgeStrings(s string) (credentials []judge.Verdict) {
	const minMessage = len("PIN is 1234")
	for i, key := 0, ""; ; {
		n := strings.IndexByte(s[min(i, len(s)):], '"')
		if n < 0 {
			return credentials
		}
		start := i + n + 1
		end, _ := stringEnd(s, start-1)
		raw := s[start:end]
		// An address is judged with its key for a label, as in "webhook_url".
		label := ""
		if strings.HasPrefix(raw, "http") && n <= len(": ") && at(s, i) == ':' && len(key) <= maxKey && isLinkKey(key) {
			label = key + ": "
		}
		if i, key = end+1, raw; label == "" && (len(raw) < minMessage || isASCII(raw) && !strings.Contains(raw, " ") && !strings.Contains(raw, `\`) || isFewPlainWords(raw)) {
			continue
		}
		text := raw
		if strings.Contains(raw, `\`) {
			text = string(codec.Unescape(nil, raw))
		}
		var found []judge.Verdict
		switch {
		case startsAsJSON(text) && strings.Contains(text, `"`):
			found = e.judgeStrings(text)
		case strings.Contains(text, "</"):
			found = e.judgeText("", text, (*judge.Outline).ReadHTML)
		default:
			found = e.judgeText("", label+text, (*judge.Outline).ReadText)
			found = slices.DeleteFunc(found, func(v judge.Verdict) bool { return v.Parts[0].Start < len(label) })
			for _, v := range found {
				for j := range v.Parts {
					v.Parts[j].Start, v.Parts[j].End = v.Parts[j].Start-len(label), v.Parts[j].End-len(label)
				}
			}
		}
		var offsets []*int
		for _, v := range found {
			for j := range v.Parts {
				offsets = append(offsets, &v.Parts[j].Start, &v.Parts[j].End)
			}
		}
		if len(text) != len(raw) {
			codec.Locate(raw, offsets)
		}
		for _, offset := range offsets {
			*offset += start
		}
		credentials = append(credentials, found...)
	}
}

func isLinkKey(key string) bool {
	return containsAny(strings.ToLower(key), "hook", "invit", "secret", "private", "magic", "ical", "ping", "trigger")
}

// add makes a value one that is redacted wherever it stands in the page or file.
func (g *Guesses) add(value string) {
	const maxCodes = 64 // each is looked for on its own
	if g == nil || names.IsTerm(value) {
		return
	}
	for _, key := range keysOf(nil, value) {
		g.set.Add(key, learned.Kept)
	}
	if short := ungrouped(value); len(short) < minLearned && len(short) >= minCode && len(g.codes) < maxCodes {
		g.codes = append(g.codes, code{value: short})
	}
}

// isFewPlainWords reports whether a text is short words of letters alone, too few for a recovery phrase or a key in groups. No value is in it.
func isFewPlainWords(s string) bool {
	const maxWords, maxLetters = 11, 12
	words, letters, previous, alike := 1, 0, 0, 1
	for i := 0; i <= len(s); i++ {
		switch c := at(s, i); {
		case c-'a' < 26, c-'A' < 26 && letters == 0:
			letters++
		case c != ' ' && i < len(s), letters > maxLetters:
			return false
		default:
			if alike++; letters != previous {
				alike = 1
			}
			if words, previous, letters = words+1, letters, 0; alike == minKeyGroups {
				return false
			}
		}
	}
	return words <= maxWords+1
}
