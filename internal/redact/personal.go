package redact

import (
	"regexp"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// isPersonal judges a value under a name for personal data. A translation file has captions there.
func (l *layer) isPersonal(p place, v string) bool {
	switch {
	case p.setting > datum || isBlank(v):
		return false
	case p.setting == literal || strings.ContainsAny(v, digitChars+"@"):
		return true
	}
	_, isMessage := names.Wording(v)
	return !isMessage && l.names.Of(v) == names.Harmless && strings.Count(v, " ") < 6 && !isAny(v, "name", "nom", "address", "adresse", "user")
}

var (
	personsName   = regexp.MustCompile(`^"\p{Lu}[\pL'’.-]+( [\pL'’.-]+){0,2} \p{Lu}[\pL'’.-]+"`)
	postalAddress = regexp.MustCompile(`^"(\d+\pL?,? \pL[^"]*|\pL[^"]* \d+\pL?(,[^"]*)?)"`)
	jsonKey       = regexp.MustCompile(`"(\w+)"\s*:`)
)

// personalMember returns the class of a JSON member whose key may or may not mean personal data: "name" in an
// object that has other such data, and "address" if it reads as a postal one. Its value starts after s[after].
func (l *layer) personalMember(k key, after int) names.Class {
	value := upTo(l.s[spaces.end(l.s, after):], maxProbe)
	if isAny(k.name, "address") && postalAddress.MatchString(value) {
		return names.Personal
	}
	if !isAny(k.name, "name") || !personsName.MatchString(value) {
		return names.Harmless
	}
	before, rest := l.s[max(0, k.start-2*maxProbe):k.start], upTo(l.s[after:], 2*maxProbe)
	if end := strings.IndexAny(rest, "{}"); end >= 0 {
		rest = rest[:end]
	}
	for _, sibling := range jsonKey.FindAllStringSubmatch(before[strings.LastIndexAny(before, "{}")+1:]+rest, -1) {
		if l.names.Of(sibling[1]) == names.Personal {
			return names.Personal
		}
	}
	return names.Harmless
}
