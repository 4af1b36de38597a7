package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
	"github.com/seawall/seawall/internal/redact/shell"
)

// This file reads the statements in which no = or : stands between a name and
// its secret: the directives of config files, calls and SQL.

// keywordEndings are the last letters of the words that [layer.keyword] acts on.
var keywordEndings = [...]string{"word", "pass", "asswd", "auth", "d by", "lues", "set", "etx", "env", "ader", "fig"}

// keyword looks at the word that ends at s[i].
func (l *layer) keyword(i int) {
	s := l.s
	start := directiveName.start(s, i, maxKey)
	switch word := s[start:i]; {
	case isAny(word, "values"):
		l.insertValues(start, i)
	case s[i] == '(':
	case isAny(word, "by"):
		if at(s, i+1) == '\'' && containsAny(strings.ToLower(s[max(0, start-maxColumnName):start]), "identified") {
			l.sqlString(place{class: names.Password, name: "IDENTIFIED BY", setting: typed}, i+1)
		}
	case word == "ENV" || isAny(word, "set", "setx", "setenv", "config", "proxy_set_header", "add_header"):
		l.nameAndValue(i)
	case hasSuffixFold(word, "word") || hasSuffixFold(word, "pass") || hasSuffixFold(word, "passwd") || word == "masterauth":
		l.directive(start, i)
	}
}

var directiveName = only(alnumChars + "_-.")

// directive reads the password after the name s[start:end]: in a netrc file, in
// SQL, or on a line such as "requirepass ...".
func (l *layer) directive(start, end int) {
	s := l.s
	name, from := s[start:end], blanks.end(s, end)
	isRedis := name == "requirepass" || name == "masterauth"
	if name[0] == '-' || !isRedis && l.names.Of(name) != names.Password {
		return
	}
	p := place{class: names.Password, name: name, setting: typed}
	before := s[max(0, start-maxProbe):start]
	if at(s, from) == '\'' && containsAny(strings.ToUpper(before[strings.LastIndexByte(before, ';')+1:]), "CREATE ", "ALTER ") {
		l.sqlString(p, from)
		return
	}
	word, rest := wordAt(s, from)
	value := s[word.Start:word.End]
	if value == "" || isPlaceholderWord(value) || oneOf(value[0], "=:") {
		return
	}
	startsLine := oneOf(at(s, blanks.start(s, start, maxKey)-1), "\n\x00")
	endsLine := rest == "" || rest == ";" || rest[0] == '#'
	switch {
	case name == "password" && isNetrc(before, rest),
		startsLine && endsLine && isRedis,
		startsLine && endsLine && isLower(name[0]) && (word.Quoted || looksChosen(value)) && !isName(value) && !isCode(value, 0, name, false):
		l.placed(p, word.Start, word.End)
	}
}

// isNetrc reports whether the words around "password VALUE" are those of a netrc entry.
func isNetrc(before, after string) bool {
	var last [4]string
	for word := range strings.FieldsSeq(before) {
		last = [4]string{last[1], last[2], last[3], strings.TrimLeft(word[strings.LastIndexAny(word, `">`)+1:], "'")}
	}
	hasHost := last[0] == "machine" || last[1] == "default"
	return last[2] == "login" && (hasHost || last[0] == "account") || last[2] == "machine" && (after == "" || strings.HasPrefix(after, "login "))
}

// wordAt returns the argument at s[i], and the rest of its line.
func wordAt(s string, i int) (word shell.Word, rest string) {
	s = upTo(s, i+16*maxProbe)
	end := urlChars.end(s, i)
	word = shell.Word{Start: i, End: i + len(strings.TrimRight(s[i:end], ";'"))}
	if isQuote(at(s, i)) {
		if closing, closed := stringEnd(s, i); closed {
			word, end = shell.Word{Start: i + 1, End: closing, Quoted: true}, closing+1
		}
	}
	return word, strings.TrimSpace(s[end:restOfLine.end(upTo(s, end+maxKey), end)])
}

var restOfLine = allBut("\n\"<\\")

// nameAndValue reads the two arguments from s[i] on, as in "ENV DB_PASSWORD ..." or "aws configure set NAME ...".
func (l *layer) nameAndValue(i int) {
	s := l.s
	start := blanks.end(s, i)
	for n := 0; n < 3 && at(s, start) == '-'; n++ {
		start = blanks.end(s, directiveName.end(s, start))
	}
	end := settingName.end(upTo(s, start+maxKey), start)
	name := s[start:end]
	if !blanks[at(s, end)] || name == "" || !isAlnum(s[end-1]) {
		return
	}
	class := l.names.Of(name)
	if name == "requirepass" {
		class = names.Password
	}
	if class < names.Weak {
		return
	}
	word, rest := wordAt(s, blanks.end(s, end))
	value := s[word.Start:word.End]
	if value == "" || isPlaceholderWord(value) || value[0] == '=' {
		return
	}
	p := place{class: class, name: name, setting: datum}
	// "Set password first" is a sentence.
	if isWord := letters.all(name) && name != "requirepass"; !word.Quoted && (isWord && !looksChosen(value) || isFunctionWord(value) || rest != "" && rest[0] != '-' && rest[0] != '#') {
		p = ifGenerated(p, value)
	}
	l.placed(p, word.Start, word.End)
}

var settingName = only(alnumChars + "_-./:")

// call reads the arguments at s[i] of a function that sets a value by name: define('DB_PASSWORD', '...').
func (l *layer) call(i int) {
	s := l.s
	function := s[letters.start(s, i, maxColumnName):i]
	if len(function) < len("set") || !hasPrefixFold(function, "set") && !hasPrefixFold(function, "put") && !hasSuffixFold(function, "env") && function != "define" {
		return
	}
	open := blanks.end(s, i+1)
	if !isQuote(at(s, open)) {
		return
	}
	name := shortScalar(s, open)
	comma := blanks.end(s, open+len(name)+2)
	start := spaces.end(s, comma+1)
	if name == "" || at(s, comma) != ',' || !isQuote(at(s, start)) {
		return
	}
	end, closed := stringEnd(upTo(s, start+16*maxProbe), start)
	p := place{class: l.names.Of(name), name: name, setting: source, escape: '\\'}
	if value := s[start+1 : end]; function == "define" && (isKeyName(name) || hasSuffixFold(name, "salt")) && shapes.Generated(value) {
		p.class, p.setting = names.Token, literal
	}
	if closed && at(s, blanks.end(s, end+1)) != '+' {
		l.placed(p, start+1, end)
	}
}

// sqlString reads the string whose opening quote is s[i], and returns its end.
func (l *layer) sqlString(p place, i int) (end int) {
	for end = i; ; end++ {
		var closed bool
		if end, closed = stringEnd(l.s, end); !closed {
			return end
		}
		if at(l.s, end+1) != '\'' {
			break
		}
	}
	if p.escape = '\''; p.class != names.Harmless && !isPlaceholderWord(l.s[i+1:end]) {
		l.placed(p, i+1, end)
	}
	return end + 1
}

// insertValues reads INSERT INTO t (columns) VALUES (...), (...), whose keyword is s[start:end].
func (l *layer) insertValues(start, end int) {
	s := l.s
	closing := spaces.start(s, start, maxKey) - 1
	if start < l.done.insert || at(s, closing) != ')' {
		return
	}
	opening := sqlColumnList.start(s, closing, maxHeaderLine) - 1
	if at(s, opening) != '(' {
		return
	}
	h := newHeader()
	for name := range strings.SplitSeq(s[opening+1:closing], ",") {
		h.add(l.names, strings.Trim(name, spaceChars+"`\"[]"))
	}
	if !h.matters() {
		return
	}
	depth, index, rowName := 0, 0, ""
	for i := end; i < len(s); i++ {
		switch c := s[i]; {
		case c == '(':
			if depth++; depth == 1 {
				index, rowName = 0, ""
			}
		case c == ')' && depth > 0:
			depth--
		case c == ',' && depth == 1:
			index++
		case c == '\'' && depth > 0:
			value := shortScalar(s, i)
			if index == h.nameAt {
				rowName = value
			}
			i = l.sqlString(h.placeOf(l.names, index, rowName, value), i) - 1
		case depth == 0 && c != ',' && !spaces[c]:
			return
		}
		l.done.insert = i
	}
}

var sqlColumnList = only(alnumChars + spaceChars + "_,`\"[]")

// passwordFileLine reads the line of a .pgpass file at s[i]: host:port:database:user:password.
func (l *layer) passwordFileLine(i int) bool {
	s := l.s
	host := pgpassField.end(upTo(s, i+maxKey), i)
	if host == i || at(s, host) != ':' || !isDigit(at(s, host+1)) && at(s, host+1) != '*' {
		return false
	}
	port := pgpassField.end(s, host+1)
	if text := s[host+1 : port]; text != "*" && (len(text) != 4 && len(text) != 5 || !digits.all(text)) {
		return false
	}
	start := port
	for range 2 {
		if at(s, start) != ':' || !isLetter(at(s, start+1)) && at(s, start+1) != '*' {
			return false
		}
		start = pgpassField.end(s, start+1)
	}
	end := wholeWord.end(s, start)
	isAddress := strings.Trim(s[i:end], "0123456789abcdefABCDEF:") == "" // IPv6
	return at(s, start) == ':' && !isAddress && !blanks[at(s, end)] && !isPlaceholderWord(s[start+1:end]) &&
		l.placed(place{class: names.Password, setting: typed, rule: "userinfo"}, start+1, end)
}

var (
	pgpassField = only(alnumChars + "_-.*")
	wholeWord   = allBut(spaceChars)
)

// oracleLogin reads the password of jdbc:oracle:thin:user/password@host from the @ at s[i].
func (l *layer) oracleLogin(i int) {
	login := l.s[dsnChars.start(l.s, i, maxKey):i]
	if _, rest, ok := strings.Cut(login, "jdbc:oracle:"); ok {
		if _, password, _ := strings.Cut(rest, "/"); !isPlaceholderWord(password) {
			l.value(place{class: names.Password, setting: literal, rule: "userinfo"}, i-len(password), i)
		}
	}
}

// terraformValue reads the default of: variable "db_password" { default = "..." }.
func (l *layer) terraformValue(k key, after int) {
	s := l.s
	start := blanks.end(s, after)
	if start == after || at(s, start) != '"' {
		return
	}
	if opening := inObject.start(s, k.start, maxSiblings) - 1; at(s, opening) == '{' {
		if block := keyBefore(s, opening); block.quote == '"' && strings.HasSuffix(s[:block.start], "variable ") {
			l.quoted(place{class: l.names.Of(block.name), name: block.name, setting: datum}, start)
		}
	}
}
