package redact

import (
	"encoding/base64"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
	"github.com/seawall/seawall/internal/redact/tree"
)

// member looks at a key whose colon ends at s[after], and parses the JSON or
// YAML around it if the rest of the document may hold a secret.
func (l *layer) member(k key, class names.Class, after int) {
	isName := isNameKey(k.name) || k.name == "VarCharValue" // a cell of an Amazon Athena header
	if !isName && class < names.Weak && (len(k.name) != 4 || k.name != "kind" && k.name != "type" && k.name != "path") && k.name != "kty" {
		return
	}
	s := l.s
	start := blanks.end(s, after)
	value := shortScalar(s, start)
	switch {
	case isName:
		if !mayBeName(value) || !isSensitiveClass(l.names.Of(value)) {
			return
		}
	case class >= names.Weak:
		// A sensitive key of YAML may have its values on the lines below.
		if k.quote != 0 || !oneOf(at(s, start), "\r\n") {
			return
		}
	case k.name == "path" && pathClass(l.names, value) < names.Weak,
		k.name == "kind" && !isSecretKind(value), k.name == "type" && !isSecretType(value):
		return
	}
	before := at(s, spaces.start(s, k.start, maxProbe)-1)
	if before == '{' || before == ',' {
		l.readJSON(k.start)
	} else if lead := yamlLead.start(s, k.start, maxProbe); lead == 0 || s[lead-1] == '\n' {
		l.readYAML(k.start)
	}
}

// mayBeName is a quick test that most ids fail, which keeps them out of the cache of names.
func mayBeName(value string) bool {
	const maxSpaces = 5 // more make a sentence
	return len(value) >= 2 && !uuidChars.all(value) && strings.Count(value, " ") <= maxSpaces
}

var yamlLead = only(" \t-")

// shortScalar returns the string or YAML scalar at s[i], if it is short enough to be a name.
func shortScalar(s string, i int) string {
	s = upTo(s, i+maxKey)
	if !isQuote(at(s, i)) {
		return s[i:plainName.end(s, i)]
	}
	if n := strings.IndexByte(s[i+1:], s[i]); n >= 0 {
		return s[i+1 : i+1+n]
	}
	return ""
}

var plainName = withNonASCII(only(alnumChars + "_-./~"))

// list looks at the array that opens at s[i], and parses the document around
// it if one of its strings names a secret or is a flag.
func (l *layer) list(i int) {
	s := l.s
	// After a word the bracket is an index: headers["token"].
	if i < l.done.document || i < l.done.list || isAlnum(at(s, i-1)) {
		return
	}
	next := spaces.end(s, i+1)
	for isQuote(at(s, next)) {
		end, closed := stringEnd(upTo(s, next+maxProbe), next)
		if !closed {
			break
		}
		if text := s[next+1 : end]; len(text) >= 2 && len(text) <= maxColumnName && (text[0] == '-' || isSensitiveClass(l.names.Of(text)) || isValueKey(text)) {
			l.readJSON(i + 1)
			return
		}
		if next = spaces.end(s, end+1); at(s, next) != ',' {
			break
		}
		next = spaces.end(s, next+1)
	}
	l.done.list = next
}

func (l *layer) readJSON(i int) {
	l.done.document = l.layout.tree.ReadJSON(l.s, l.done.document, i)
	l.document(i, l.done.document, false)
}

func (l *layer) readYAML(i int) {
	if i >= l.done.yaml {
		l.done.yaml = l.layout.tree.ReadYAML(l.s, l.done.yaml, i)
		l.document(i, l.done.yaml, true)
	}
}

// document judges the tree that was just read, around s[i] and up to s[end].
func (l *layer) document(i, end int, isYAML bool) {
	if l.layout.tree.Len() >= tree.MaxNodes {
		l.giveUp(min(i, end), len(l.s))
	}
	var grids gridSearch
	for n := range l.layout.tree.All() {
		switch n.Kind() {
		case tree.Object:
			l.kubernetesSecret(n)
			l.privateJWK(n)
			l.namedValue(n)
		case tree.Array:
			if !grids.read(l, n) {
				l.listOfNames(n)
			}
			l.argumentList(n)
		default:
			if isYAML {
				l.underSensitiveKey(n)
			}
		}
	}
}

// scalar records a string or a number if it is a secret at that place.
func (l *layer) scalar(p place, n tree.Node) bool {
	start, end := n.Range()
	switch n.Kind() {
	case tree.Quoted:
		p.escape, p.partial = '\\', !isQuote(at(l.s, end))
	case tree.Plain:
	case tree.Word:
		if end-start < 3 || !digits.all(l.s[start:end]) {
			return false
		}
		p.quote = `"`
	default:
		return false
	}
	return l.placed(p, start, end)
}

// namedValue reads an object that gives a name and a value in separate members.
func (l *layer) namedValue(object tree.Node) {
	var pair namedPair
	isChange := false
	for member := range object.Children() {
		if member.IsScalar() && len(member.Text()) <= maxKey {
			pair.add(l.names, member.Key(), member.Text())
			isChange = isChange || isAny(member.Key(), "field", "property", "attribute", "column", "setting")
		}
	}
	if !isSensitiveClass(pair.class) {
		return
	}
	p := place{class: pair.class, name: pair.name, setting: datum}
	for member := range object.Children() {
		switch key := member.Key(); {
		case isValueKey(key), isChange && isAny(key, "old", "new", "from", "to", "before", "after"):
			l.valueOrEntries(p, member)
		case isAny(key, "default", "data", "content", "text"):
			l.scalar(ifGenerated(p, member.Text()), member)
		}
	}
}

// valueOrEntries reads a value that may be wrapped in a list or an object.
func (l *layer) valueOrEntries(p place, n tree.Node) {
	if n.IsScalar() {
		l.scalar(p, n)
	}
	for entry := range n.Children() {
		if key := entry.Key(); key == "" || isValueKey(key) {
			l.scalar(p, entry)
		} else if !names.Describes(key) {
			l.scalar(ifGenerated(p, entry.Text()), entry)
		}
	}
}

// underSensitiveKey reads a YAML scalar that stands below a sensitive key, on a
// line of its own. Such a list often holds the names of secrets.
func (l *layer) underSensitiveKey(n tree.Node) {
	name, key := n.Parent().Key(), n.Key()
	start, _ := n.Range()
	if before := at(l.s, blanks.start(l.s, start, maxKey)-1); before == '\n' && key != "" {
		name, key = key, ""
	}
	p := place{class: l.names.Of(name), name: name, setting: datum}
	switch {
	case p.class < names.Weak || key != "" && (names.Describes(key) || p.class == names.Weak && !strings.HasSuffix(name, "s")):
	case p.class.Telling() && (isValueKey(key) || key == "" && looksChosen(n.Text())):
		l.scalar(p, n)
	default:
		l.scalar(ifGenerated(p, n.Text()), n)
	}
}

// listOfNames reads the values that follow their names in a list: ["password", "..."].
func (l *layer) listOfNames(list tree.Node) {
	isPair := list.Len() == 2 && list.Parent().Kind() == tree.Array
	for n := range list.Children() {
		name, value := n.Text(), n.Next()
		if n.Kind() != tree.Quoted || len(name) > maxColumnName || !value.IsScalar() {
			continue
		}
		p := place{class: l.names.Of(name), name: name, setting: datum}
		if !isSensitiveClass(p.class) || p.class == names.Personal && !isPair {
			continue
		}
		if text := value.Text(); !isPair || p.class == names.Token && !shapes.TokenLike(text) || isName(text) || isAny(text, "desc") || names.Describes(text) && !hasDigit(text) {
			p = ifGenerated(p, text)
		}
		l.scalar(p, value)
	}
}

func isSecretKind(kind string) bool { return kind == "Secret" || kind == "SecretList" }

func isSecretType(kind string) bool {
	return kind == "Opaque" || strings.HasPrefix(kind, "kubernetes.io/") || strings.HasPrefix(kind, "helm.sh/release") || kind == "bootstrap.kubernetes.io/token"
}

// kubernetesSecret reads every value of a Secret, whatever its key. The items
// of a list from the API server have no kind of their own.
func (l *layer) kubernetesSecret(object tree.Node) {
	switch kind := object.Member("kind").Text(); {
	case kind == "SecretList":
		for item := range object.Member("items").Children() {
			l.secretData(item)
		}
	case kind == "Secret", kind == "" && isSecretType(object.Member("type").Text()):
		l.secretData(object)
	}
}

func (l *layer) secretData(secret tree.Node) {
	for _, field := range [...]string{"data", "stringData"} {
		for n := range secret.Member(field).Children() {
			value := n.Text()
			if n.Kind() == tree.Word || isBlank(value) || isMarker(value) || strings.HasPrefix(value, "{{") || value == "..." {
				continue
			}
			start, end := n.Range()
			h := hit{Span: Span{start, end, Finding{KindPlace, ruleKubernetes, n.Key()}}, class: max(l.names.Of(n.Key()), names.Token)}
			// A Secret also holds host and user names, so each value is learned as a guess.
			if decoded, err := base64.StdEncoding.DecodeString(value); field == "data" && err == nil && !isBinary(string(decoded)) {
				h.secret = string(decoded)
			}
			h.partial = strings.HasSuffix(n.Key(), ".crt")
			h.sure = h.class == names.Password
			l.add(h)
		}
	}
}

// privateJWK reads the private members of a JSON Web Key (RFC 7518, section 6).
func (l *layer) privateJWK(object tree.Node) {
	if !object.Member("kty").IsScalar() {
		return
	}
	read := func(object tree.Node, private ...string) {
		for member := range object.Children() {
			if isAny(member.Key(), private...) && member.Kind() != tree.Word {
				l.scalar(place{class: names.Token, name: member.Key(), setting: literal, rule: ruleJWK}, member)
			}
		}
	}
	read(object, "d", "p", "q", "dp", "dq", "qi", "k", "priv")
	for prime := range object.Member("oth").Children() {
		read(prime, "r", "d", "t")
	}
}
