package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
	"github.com/seawall/seawall/internal/redact/tree"
)

// This file reads the values without quotes of config files and connection
// strings. Such a value may be a plain word or have spaces, so the lines around
// it must show that it is a setting, and not prose or source code.

// maxSettingLine is the length of the longest line that is read as a setting.
const maxSettingLine = 16 * maxProbe

// block reads a YAML block value: the lines that are indented under its key.
func (l *layer) block(p place, k key, i int) bool {
	s := l.s
	headerEnd := line.end(upTo(s, i+maxKey), i)
	lead := yamlLead.start(s, k.start, maxKey)
	if !tree.IsBlockHeader(s[i:headerEnd]) || lead > 0 && s[lead-1] != '\n' {
		return false
	}
	start, end := trimmed(s, headerEnd, tree.Block(s, headerEnd, k.start-lead))
	l.taken = end
	if p.setting = datum; l.data {
		p.setting = literal
	}
	return l.value(p, start, end)
}

// settingEnd returns the end of the value at s[start], if it is a setting's.
// The value is tight if nothing but = stands between it and its key.
func (l *layer) settingEnd(p place, k key, start int, tight bool) (end int, ok bool) {
	s := upTo(l.s, start+maxSettingLine)
	if tight && isUpper(k.name[0]) && k.quote == 0 {
		if end, ok := connectionValueEnd(s, k, start); ok {
			return end, true
		}
	}
	lineStart, indented, ok := settingLineStart(s, k)
	if !ok {
		return 0, false
	}
	lineEnd := line.end(s, start)
	value := withoutComment(s[start:lineEnd])
	if value == "" || lineEnd == len(s) && len(s) < len(l.s) || markerLen(value) > 0 {
		return 0, false
	}
	end = start + len(value)
	inFile := l.config && l.depth == 0
	spaced := strings.ContainsAny(value, " \t")
	if spaced && containsAny(value, "=", ": ", " -") {
		return 0, false // more pairs, or a command
	}
	if tight && !indented && isUpperCase(k.name) {
		if hasNextField(value) && !amongSettings(s, lineStart, lineEnd) {
			return 0, false
		}
		// In an env file anything may follow the sign.
		isCall := oneOf(at(value, identifier.end(value, 0)), "([") && strings.ContainsAny(value, `)]`) && !shapes.Opaque(value) || strings.ContainsAny(value, `"'`) && strings.Contains(value, "(")
		return end, !isCall && !isReference(value) && !strings.HasSuffix(value, ";") && !strings.Contains(value, "</") && !strings.Contains(value, `\n`) &&
			(!spaced || inFile || amongSettings(s, lineStart, lineEnd))
	}
	wordEnd := wordEnd(s[:end], start)
	if wordEnd == start || oneOf(value[len(value)-1], ",;{(") || isCode(s[start:wordEnd], at(s, wordEnd), k.name, true) {
		return 0, false
	}
	switch {
	case tight && wordEnd == end:
		return end, true
	case spaced && hasFunctionWord(value) && (!inFile || isFunctionWord(value[:strings.IndexAny(value, " \t")]) && hasTerm(value)), isTypeName(value):
		return 0, false
	case !tight && s[blanks.end(s, k.end)] == '=' && !shapes.TokenLike(value) && !isUpperCase(k.name) && !isPropertyName(k.name) && !inSection(s, lineStart):
		// With spaces around the sign, a lone word is a variable in most languages.
		return end, inFile && !indented && p.class == names.Password && !hasTerm(value)
	case inFile:
		return end, true
	}
	isFit := p.class == names.Password && (!spaced || !isUpper(k.name[0]) || isUpperCase(k.name)) || p.class.Telling() && !spaced && !letters.all(k.name) && !hasTerm(value)
	return end, isFit && !strings.ContainsAny(value, "<>") && amongSettings(s, lineStart, lineEnd)
}

// settingLineStart returns the start of the line that a key comes first on.
func settingLineStart(s string, k key) (start int, indented, ok bool) {
	start = yamlLead.start(s, k.start, maxKey)
	for _, prefix := range [...]string{"export", "#", ";", "\ufeff"} {
		if strings.HasSuffix(s[:start], prefix) {
			start = blanks.start(s, start-len(prefix), maxKey)
		}
	}
	return start, blanks[s[start]], start == 0 || s[start-1] == '\n'
}

func withoutComment(value string) string {
	for _, sign := range [...]string{" #", " ;", "\t#"} {
		value, _, _ = strings.Cut(value, sign)
	}
	return strings.TrimRight(value, spaceChars)
}

// isPropertyName reports whether a key is a dotted name that is no variable's member.
func isPropertyName(name string) bool {
	owner, _, dotted := strings.Cut(name, ".")
	return dotted && len(owner) > 1 && !isAny(owner, "self", "this", "cls")
}

// amongSettings reports whether the line before or after s[start:end] is a setting or a section's title.
func amongSettings(s string, start, end int) bool {
	previousEnd := spaces.start(s, start, maxKey)
	next := spaces.end(s, end)
	return isSettingLine(s[line.start(s, previousEnd, maxProbe):previousEnd]) || isSettingLine(s[next:line.end(upTo(s, next+maxProbe), next)])
}

func isSettingLine(text string) bool {
	text = strings.TrimPrefix(strings.Trim(text, spaceChars+"-"), "export ")
	name := settingKey.end(text, 0)
	sign := blanks.end(text, name)
	return isSectionTitle(text) || name > 0 && !oneOf(text[len(text)-1], ",;{(") &&
		(at(text, sign) == '=' || at(text, sign) == ':' && oneOf(at(text, sign+1), " \x00"))
}

var settingKey = withNonASCII(only(alnumChars + "_-."))

func isSectionTitle(text string) bool {
	return len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' && isLetter(text[1]) && !strings.Contains(text, ",")
}

// inSection reports whether only settings and comments lie between a section's title and s[start].
func inSection(s string, start int) bool {
	const maxLines = 40
	for range maxLines {
		end := spaces.start(s, start, maxKey)
		start = line.start(s, end, maxProbe)
		text := strings.TrimSpace(s[start:end])
		if isSectionTitle(text) {
			return true
		}
		if text == "" || !isSettingLine(text) && !oneOf(text[0], "#;") {
			break
		}
	}
	return false
}

// connectionValueEnd returns the end of a value in Server=db;Password=...;Pooling=true.
func connectionValueEnd(s string, k key, start int) (end int, ok bool) {
	semicolon := blanks.start(s, k.start, 1) - 1
	if at(s, semicolon) != ';' || !strings.Contains(s[connectionValue.start(s, semicolon, maxProbe):semicolon], "=") {
		return 0, false
	}
	// ODBC puts a value with a semicolon in braces.
	if n := strings.IndexByte(upTo(s[start:], maxKey), '}'); at(s, start) == '{' && n > 0 {
		return start + n + 1, strings.Contains(s[start:start+n], ";")
	}
	end = connectionValue.end(s, start)
	return end, at(s, end) == ';' && !strings.Contains(s[start:end], "&") && !isReference(s[start:end]) || at(s, end) == '"' && !strings.Contains(s[start:end], " ")
}

var connectionValue = allBut(";\"'<\r\n\\`")

// hasNextField reports whether a value goes on as a URL-encoded form does: a&b=c.
func hasNextField(value string) bool {
	_, rest, _ := strings.Cut(value, "&")
	return at(rest, keyChars.end(rest, 0)) == '='
}
