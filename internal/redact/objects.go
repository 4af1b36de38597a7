package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// container reads the array or object at s[i], which stands under a sensitive
// name. It keeps the structure and the members that only describe the secret,
// and stops at the first thing that is not data.
func (l *layer) container(p place, i int) {
	if i < l.walked || p.class == names.Personal && p.setting != datum {
		return
	}
	s, member, taken := l.s, "", l.taken
	// Members with sensitive names of their own are still to be read.
	defer func() { l.walked, l.taken = i, taken }()
	outer := make([]string, 0, 8) // the member that each open container is the value of
	for i < len(s) {
		c, end := s[i], i+1
		switch {
		case c == '{' || c == '[':
			outer = append(outer, member)
		case c == '}' || c == ']':
			if member, outer = outer[len(outer)-1], outer[:len(outer)-1]; len(outer) == 0 {
				return
			}
		case isQuote(c) || identifier[c] || c == '-':
			text, closed := "", true
			if isQuote(c) {
				end, closed = stringEnd(s, i)
				text, end = s[i+1:end], min(end+1, len(s))
			} else {
				end = identifier.end(s, i+1)
				text = s[i:end]
			}
			if at(s, spaces.end(s, end)) == ':' && closed {
				member = text
			} else if leaf, ok := l.leaf(p, member, text); ok && isQuote(c) {
				leaf.escape, leaf.partial = '\\', !closed
				l.value(leaf, i+1, i+1+len(text))
			} else if ok && p.setting == datum && isDigit(c) && (member == "" || names.Repeats(member)) {
				l.number(leaf, '"', i)
			}
		case !spaces[c] && c != ',' && c != ':' && c != '!':
			return
		}
		i = end
	}
}

// leaf returns the place of a value inside a sensitive container.
func (l *layer) leaf(p place, member, text string) (place, bool) {
	switch {
	case p.class == names.Cookie && isAny(member, "value"):
		p.class, p.setting = names.Weak, literal
		return p, true
	case member == "" || names.Repeats(member) && !isAny(member, "code", "key") && !strings.HasSuffix(strings.ToLower(member), "text") || p.class == names.Personal:
		return p, true
	case names.Describes(member), p.class == names.Weak && !strings.HasSuffix(strings.ToLower(p.name), "s"):
		return p, false
	case p.class == names.Cookie || p.class == names.Authorization:
		p.class = names.Weak
	case (!l.data || !isASCII(text)) && !shapes.TokenLike(text), strings.Contains(text, " "), strings.Contains(text, "://"):
		return p, false
	case !shapes.TokenLike(text):
		p.class = names.Token // so that a lone capitalised word counts as a caption
	}
	return p, true
}

// maxSiblings is how far from a member the others of its object are looked for.
const maxSiblings = 320

var inObject = allBut("{}")

// eachSibling calls visit for the members of the flat object around the member
// s[start:end], with each one's string value or keyword.
func eachSibling(s string, start, end int, visit func(name, value string)) {
	for _, part := range [...]string{s[inObject.start(s, start, maxSiblings):start], s[end:inObject.end(upTo(s, end+maxSiblings), end)]} {
		for i := 0; ; {
			n := strings.IndexByte(part[i:], ':')
			if n < 0 {
				break
			}
			name := keyBefore(part, i+n).name
			from := spaces.end(part, i+n+1)
			if i = letters.end(part, from); isQuote(at(part, from)) {
				i, _ = stringEnd(part, from)
				from++
			}
			visit(name, part[from:i])
		}
	}
}

// valueMember reads the value in {"name": "password", "value": ...}.
func (l *layer) valueMember(k key, after int) {
	s := l.s
	start := spaces.end(s, after)
	end, c := start, at(s, start)
	switch {
	case isQuote(c):
		end, _ = stringEnd(s, start)
		end = min(end+1, len(s))
	case c != '[' && (!isDigit(c) || k.quote == 0):
		return
	}
	var pair namedPair
	eachSibling(s, k.start, end, func(key, value string) { pair.add(l.names, key, value) })
	p := place{class: pair.class, name: pair.name, setting: source}
	if k.quote != 0 {
		p.setting = datum
	}
	switch {
	case pair.isCookie && isQuote(c) && k.quote != 0:
		l.cookie(p.name, start+1, max(end-1, start+1))
	case p.class < names.Weak && p.class != names.Personal:
	case isQuote(c):
		l.quoted(p, start)
	case c == '[':
		l.container(p, start)
	default:
		l.number(p, k.quote, start)
	}
}

// resolveMember decides whether the member code, state or key, whose value
// starts at s[start], is a secret.
func (l *layer) resolveMember(k key, start int) names.Class {
	s := l.s
	from, end := start, 0
	if isQuote(at(s, start)) {
		from++
		end, _ = stringEnd(upTo(s, start+maxProbe), start)
	} else {
		end = tokenBody.end(upTo(s, start+maxProbe), start)
	}
	value := s[from:end]
	if len(value) < minCode || !mayBeOpaque(value) {
		return names.Harmless
	}
	if isKeyName(k.name) && shapes.Blob(value, len(k.name) > len("key")) {
		return names.Weak
	}
	class := names.Harmless
	if k.quote != 0 && isAny(k.name, "code", "state") {
		eachSibling(s, k.start, min(end+1, len(s)), func(name, _ string) {
			switch {
			case isAny(name, "grant_type", "code_verifier", "redirect_uri", "redirectUri", "codeVerifier"):
				class = names.Token
			case isAny(name, "client_id", "clientId"), isAny(name, "code", "state") && shapes.Blob(value, true):
				class = max(class, names.Weak)
			}
		})
	}
	return class
}

func isKeyName(name string) bool { return isAny(name[max(0, len(name)-len("key")):], "key") }
