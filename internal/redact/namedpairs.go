package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// namedPair is what the other members of an object say about its value member,
// as in {"name": "password", "value": ...} or a JSON Patch.
type namedPair struct {
	class    names.Class
	name     string
	isCookie bool
}

// add takes in one member with its string or keyword.
func (p *namedPair) add(rules *names.Rules, key, value string) {
	class := names.Harmless
	switch {
	case isAny(key, "label", "title"):
		if rules.Label(value).Telling() {
			class = names.Weak // the options of a menu have labels and values too
		}
	case isAny(key, "path", "pointer"):
		class = pathClass(rules, value)
	case isNameKey(key):
		if mayBeName(value) {
			class = rules.Of(value)
		}
	case isAny(key, "type") && isAny(value, "password", "secret", "SecureString", "concealed"):
		class = names.Password
	case isAny(key, "type", "object", "kind", "__typename") && len(value) <= maxColumnName && rules.Of(value).Telling():
		class = names.Weak // {"object": "api_key", "value": …}
	case isAny(key, "secret", "sensitive", "masked", "isSecret", "is_secret", "secured") && isAny(value, "true"):
		class, value = names.Password, ""
	case isAny(key, "httpOnly", "sameSite"):
		p.isCookie = true
	}
	if class > p.class || p.name == "" && isAny(key, "name") {
		p.class, p.name = max(p.class, class), value
	}
}

// pathClass returns the class of what a JSON Pointer leads to. An entry of a
// sensitive container, such as /secrets/stripe, is judged by its value.
func pathClass(rules *names.Rules, path string) names.Class {
	path = strings.TrimRight(path, "/-"+digitChars)
	parent, last := "", path
	if slash := strings.LastIndexByte(path, '/'); slash >= 0 {
		parent, last = strings.TrimRight(path[:slash], "/"+digitChars), path[slash+1:]
	}
	if class := rules.Of(last); class != names.Harmless || parent == "" {
		return class
	}
	switch class := rules.Of(parent[strings.LastIndexByte(parent, '/')+1:]); {
	case class < names.Weak || names.Describes(last):
		return names.Harmless
	case names.Repeats(last):
		return class
	}
	return names.Weak
}

// isNameKey reports whether a member or a column holds the name of a value: name, setting_key, ParameterKey.
func isNameKey(key string) bool {
	if key == "" || len(key) > len("configuration_name") {
		return false
	}
	switch key[len(key)-1] | 0x20 { // most keys end otherwise
	case 'e':
		return hasSuffixFold(key, "name") && ownsSetting(key[:len(key)-len("name")]) || isAny(key, "variable", "attribute")
	case 'y':
		return hasSuffixFold(key, "key") && ownsSetting(key[:len(key)-len("key")]) || isAny(key, "property")
	case 'd':
		return isAny(key, "id", "field")
	case 'r':
		return isAny(key, "header", "parameter", "var", "attr")
	case 'g', 'k', 'm', 'n':
		return isAny(key, "setting", "k", "param", "option", "column")
	}
	return false
}

// isValueKey reports whether a member or a column holds a value: value, option_value, ParameterValue.
func isValueKey(key string) bool {
	switch at(key, len(key)-1) | 0x20 {
	case 'e':
		return hasSuffixFold(key, "value")
	case 's', 'l', 'v', 't', 'r':
		return isAny(key, "values", "val", "v", "wert", "valeur", "valor")
	}
	return false
}

// ownsSetting reports whether the start of a key leaves it the name of a setting, as "user" does not.
func ownsSetting(prefix string) bool {
	return prefix == "" || isAny(strings.TrimRight(prefix, "_- "), "field", "setting", "option", "param", "parameter", "property", "prop", "config",
		"configuration", "variable", "var", "env", "meta", "attribute", "attr", "header", "column", "output", "key", "item", "pref")
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
