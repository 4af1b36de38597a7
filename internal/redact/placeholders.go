package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// This file knows the values that stand where a secret would, and are none.

// isBlank reports whether a value is a keyword or a placeholder.
func isBlank(v string) bool {
	v = strings.TrimSpace(v)
	if v == "" || isBullets(v) || isAny(v, "true", "false", "null", "undefined", "none", "nil", "string", "number", "boolean",
		"include", "omit", "same-origin", "[object Object]", "[filtered]", "%s") {
		return true
	}
	if shapes.Opaque(v) {
		return false
	}
	first, last := v[0], v[len(v)-1]
	return last == '}' && !strings.ContainsAny(v, `";`) && (first == '{' || strings.HasPrefix(v, "${") || strings.HasPrefix(v, "#{")) ||
		first == '<' && last == '>' && !hasDigit(v) || first == '$' && variableName.all(v[1:]) && !hasDigit(v) ||
		(hasPrefixFold(v, "your_") || hasPrefixFold(v, "your-")) && !hasDigit(v)
}

var variableName = only("ABCDEFGHIJKLMNOPQRSTUVWXYZ_")

// isBullets reports whether a value is already masked.
func isBullets(v string) bool { return len(v) >= 3 && strings.Trim(v, "*•●·…xX. ") == "" }

// isReference reports whether a value is a variable or a substitution of a shell or a template.
func isReference(v string) bool {
	if len(v) < 2 || shapes.Generated(v) {
		return false
	}
	switch v[0] {
	case '$':
		name := identifier.end(v, 1)
		return oneOf(v[1], "({") || len(v) == 2 || !isDigit(v[1]) && (name == len(v) && !hasMixedWord(v) || oneOf(at(v, name), "-[:/"))
	case '%':
		return v[len(v)-1] == '%' || len(v) == 2 || v[1] == '('
	}
	return v[0] == '`' || strings.HasPrefix(v, "{{")
}

// isPlaceholderWord reports whether an argument stands for a secret in a manual or a script: $PASS, <password>, PASSWORD.
func isPlaceholderWord(v string) bool {
	if isBlank(v) || isReference(v) || isTypeName(v) || v == "?" {
		return true
	}
	if first, last := v[0], v[len(v)-1]; first == '[' && last == ']' && !hasDigit(v) {
		return true
	}
	return variableName.all(v) && (hasTerm(v) || isAny(v, "VALUE", "TEXT", "ARG", "KEY")) || isAny(v, "password", "passwd", "pass", "pwd", "token", "value", "key")
}

func isTypeName(v string) bool {
	return isAny(strings.TrimRight(v, "?!"), "str", "string", "bytes", "int", "bool", "any", "text", "varchar", "object", "SecretStr", "stringArray", "strings")
}

func hasTerm(v string) bool {
	term, _ := names.Wording(v)
	return term
}

// isFunctionWord reports whether a word is one that goes on with a sentence about a flag or a setting.
func isFunctionWord(word string) bool {
	return isAny(word, "a", "an", "the", "to", "of", "is", "are", "was", "be", "for", "if", "or", "and", "in", "on", "as", "at", "by", "with", "when", "your",
		"that", "this", "it", "not", "will", "can", "may", "must", "should", "use", "using", "used", "from", "via", "instead",
		"option", "options", "flag", "flags", "switch", "argument", "parameter")
}

func hasFunctionWord(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if isFunctionWord(word) {
			return true
		}
	}
	return false
}
