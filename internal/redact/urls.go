package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// maxQuery is how much of a URL is read to tell whether it is an OAuth one.
const maxQuery = 8192

// query is a URL or a form, as the context of its parameters.
type query struct {
	text  string
	isURL bool

	judged          bool
	oauth, isSignIn bool
}

// resolveAlone is resolve for a name and a value with no URL or form around them.
func resolveAlone(name, value string) names.Class { return new(query).resolve(name, value) }

func (q *query) has(name string) bool {
	for rest := upTo(q.text, maxQuery); ; {
		i := strings.Index(rest, name)
		if i < 0 {
			return false
		}
		if (i == 0 && len(rest) == min(len(q.text), maxQuery) || oneOf(at(rest, i-1), "?&#;")) && at(rest, i+len(name)) == '=' {
			return true
		}
		rest = rest[i+len(name):]
	}
}

// resolve returns the class of a contextual parameter: code, state, nonce, ticket or key.
func (q *query) resolve(name, value string) names.Class {
	if !q.judged {
		q.judged = true
		q.oauth = q.isURL && q.has("code") && q.has("state") || q.has("grant_type") || q.has("response_type") ||
			q.has("redirect_uri") || q.has("session_state") || q.has("id_token") || q.has("access_token") && q.has("token_type")
		path, _, _ := strings.Cut(upTo(q.text, maxQuery), "?")
		q.isSignIn = q.has("client_id") || q.has("code") && q.has("state") || q.isURL && containsAny(strings.ToLower(path),
			"callback", "/cb", "auth", "oidc", "sso", "login", "signin", "sign-in", "verif", "reset", "confirm", "activat", "invit", "magic", "recover")
	}
	switch {
	case isAny(name, "code", "state", "nonce") && q.oauth:
		return names.Token
	case isAny(name, "code") && q.isSignIn && len(value) >= 6 && digits.all(value):
		return names.Code
	case isAny(name, "code", "state", "ticket") && q.isSignIn, isAny(name, "ticket") && strings.HasPrefix(value, "ST-"):
		return names.Weak
	case isKeyName(name) && q.isURL && shapes.Opaque(value) && !strings.Contains(value, "/"):
		return names.Weak
	case (isKeyName(name) || isAny(name, "code", "ticket")) && shapes.Blob(value, len(name) > len("code") || q.isURL):
		return names.Weak
	}
	return names.Harmless
}

// isURL reports whether a value is a URL with parameters.
func isURL(s string) bool {
	return (strings.HasPrefix(s, "/") || strings.Contains(upTo(s, 12), "://")) && strings.ContainsAny(s, "?#") && urlChars.all(s)
}

// url reads l.s as one URL, whose values end only at & and #.
func (l *layer) url() {
	s := l.s
	if strings.HasPrefix(s, "//") {
		l.userinfo(len("//"))
	}
	if hasPrefixFold(s, "data:") || hasPrefixFold(s, "javascript:") {
		return
	}
	base, fragment, _ := strings.Cut(s, "#")
	q := query{text: s, isURL: true}
	if i := strings.IndexByte(base, '?'); i >= 0 {
		l.params(i+1, len(base), q)
	}
	// A fragment may be a route with a query of its own.
	start := len(s) - len(fragment)
	if i := strings.IndexAny(fragment, "?="); i >= 0 && fragment[i] == '?' {
		start += i + 1
	}
	l.params(start, len(s), q)
}

// params reads the URL-encoded fields in s[start:end].
func (l *layer) params(start, end int, q query) {
	for field := range strings.SplitSeq(l.s[start:end], "&") {
		if name, value, ok := strings.Cut(field, "="); ok && value != "" && len(name) <= 4*maxKey {
			p := place{class: l.names.Of(name), name: name, setting: literal, escape: '%'}
			if p.class == names.Contextual {
				p.class = q.resolve(name, codec.Only('%', value))
			}
			l.value(p, start+len(name)+1, start+len(field))
		}
		start += len(field) + 1
	}
}

// isParam reports whether a key in running text is a parameter of a URL or a form.
func (l *layer) isParam(k key) bool {
	s := l.s
	switch at(s, k.start-1) {
	case '?', '#':
		return true
	case '&':
		return at(s, k.start-2) != '&'
	case ';':
		url := s[urlChars.start(s, k.start, maxProbe):k.start]
		return strings.HasSuffix(url, "&amp;") || isAny(k.name, "jsessionid") || strings.Contains(url, "/") && !strings.ContainsAny(url, "(){},")
	}
	// The first field of a form is known by the second.
	end := paramChars.end(upTo(s, k.end+maxProbe), k.end+1)
	return at(s, end) == '&' && at(s, keyChars.end(upTo(s, end+maxKey), end+1)) == '=' && !strings.ContainsAny(s[k.end:end], "(;,")
}

var paramChars = allBut(spaceChars + "\"<>`\\\x00&#")

// paramEnd returns the end of a parameter's value in running text, without the
// punctuation of the sentence or the link around it.
func paramEnd(s string, start int) int {
	end := paramChars.end(s, start)
	if at(s, end) == '&' || at(s, end) == '#' {
		if !strings.ContainsAny(s[start:end], "')]") {
			return end
		}
	}
	open := 0
	for i := start; i < end; i++ {
		switch s[i] {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		}
		if (open < 0 || s[i] == '\'') && (i == start || !isAlnum(at(s, i+1)) && at(s, i+1) != '%') || s[i] == 0xe3 || s[i] == 0xef {
			end = i
		}
	}
	return start + len(strings.TrimRight(s[start:end], ".,;:"))
}

// param reads the value at s[start] of the parameter whose name starts at s[name].
func (l *layer) param(p place, name, start int) bool {
	s := l.s
	end := paramEnd(upTo(s, start+maxProbe), start)
	p.setting, p.escape = literal, '%'
	if n := identifier.end(s[:end], start); !l.data && at(s, name-1) == '?' && oneOf(at(s, n), "(:[") && n > start {
		return false // c?token=f(x):0
	}
	if isCaptureGroup(s[start:]) {
		return false
	}
	if p.class == names.Contextual {
		if name >= l.queryEnd {
			from := urlChars.start(s, name, min(name-l.queryEnd, maxQuery))
			l.queryEnd = urlChars.end(s, start)
			l.query = query{text: s[from:l.queryEnd], isURL: strings.ContainsAny(s[from:name], "?#")}
		}
		p.class = l.query.resolve(p.name, codec.Only('%', s[start:end]))
	}
	if p.class == names.Harmless || isBlank(s[start:end]) {
		return false
	}
	if end-start > maxProbe/2 && l.isSecret(p, s[start:end]) {
		end = paramEnd(s, start)
	}
	if n := strings.IndexAny(s[start:end], "?/;"); n >= 0 && at(s, name-1) == ';' && !strings.HasSuffix(s[:name], "&amp;") {
		end = start + n // a parameter of a path segment
	}
	return l.value(p, start, end)
}

// isCaptureGroup reports whether s starts as the part of a regular expression that picks out a parameter.
func isCaptureGroup(s string) bool {
	return strings.HasPrefix(s, "[^") || at(s, 0) == '(' && (oneOf(at(s, 1), `[\?`) || at(s, 1) == '.' && oneOf(at(s, 2), "*+"))
}

var authorityChars = allBut(spaceChars + "\"<>`\\\x00/?#")

// userinfo reads the user and password of the URL whose authority starts at s[start].
func (l *layer) userinfo(start int) {
	s := upTo(l.s, start+4*maxProbe)
	end := authorityChars.end(s, start)
	user, password, _ := strings.Cut(s[start:end], ":")
	// A connection string's password is often not escaped.
	if scheme := s[letters.start(s, max(start-3, 0), 5):start]; !hasPrefixFold(scheme, "http") && password != "" && !digits.all(password) &&
		!strings.Contains(password, "@") {
		if n := strings.IndexByte(s[end:urlChars.end(upTo(s, end+maxKey), end)], '@'); n >= 0 {
			end += n + 1
		}
	}
	n := strings.LastIndexByte(s[start:end], '@')
	if n < 0 || strings.ContainsAny(user, ",')") {
		return
	}
	user, password, _ = strings.Cut(s[start:start+n], ":")
	p := place{class: names.Weak, setting: datum, rule: "userinfo", escape: '%'}
	if len(user) >= shapes.MinRun {
		l.value(p, start, start+len(user))
	}
	if p.class, p.setting = names.Password, literal; !isBlank(password) {
		l.value(p, start+n-len(password), start+n)
	}
}

var dsnChars = allBut(spaceChars + "\"'`")

// dsn reads the password of user:password@tcp(host)/db from the @ at s[i].
func (l *layer) dsn(i int) {
	l.oracleLogin(i)
	open := shapes.Alnum.End(upTo(l.s, i+len("@cloudsql")), i+1)
	if at(l.s, open) != '(' || !isAny(l.s[i+1:open], "tcp", "tcp4", "tcp6", "unix", "cloudsql") {
		return
	}
	_, password, _ := strings.Cut(l.s[dsnChars.start(l.s, i, maxKey):i], ":")
	if !isBlank(password) {
		l.value(place{class: names.Password, setting: literal, rule: "userinfo"}, i-len(password), i)
	}
}

var segmentChars = only(alnumChars + "_-.~%=")

// linkToken reads the path segment whose long run is s[start:end], and reports
// whether it is the token of a reset, invitation or sign-in link.
func (l *layer) linkToken(start, end int) bool {
	s := l.s
	if !mayBeOpaque(s[start:end]) {
		return false
	}
	from := segmentChars.start(s, start-1, maxKey)
	word := s[from : start-1]
	// A user's id may come between: /reset/MQ/TOKEN.
	if at(s, from-1) == '/' && !isLinkWord(word) && (len(word) <= 4 || hasDigit(word)) {
		word = s[segmentChars.start(s, from-1, maxKey) : from-1]
		if !containsAny(word, "reset", "verif", "activat") {
			return false
		}
	}
	if !isLinkWord(word) || containsAny(s[max(0, from-len("checkout/")):from], "order", "booking", "checkout", "payment") {
		return false
	}
	end = start + len(strings.TrimRight(s[start:segmentChars.end(s, start)], "."))
	if dot := strings.LastIndexByte(s[start:end], '.'); dot >= 0 && end-start-dot <= len(".woff2") {
		return false // a file
	}
	inAPI := containsAny(s[max(0, from-len("/v1/admin/acl/")):from], "/v1/", "/v2/", "/v3/", "/api/")
	if (hasSuffixFold(word, "passwords") || word == "token" && inAPI) && isUUID(s[start:end]) {
		return false // a record of a collection
	}
	return l.value(place{class: names.Weak, setting: datum, rule: "link-token", escape: '%'}, start, end)
}

func isLinkWord(segment string) bool {
	segment = strings.ToLower(segment)
	return !strings.Contains(segment, ".") && !containsAny(segment, "preset", "order") && (containsAny(segment, "reset", "verif", "magic", "invit", "activat",
		"recover", "unsubscribe", "password") || strings.HasSuffix(segment, "token") || strings.HasPrefix(segment, "confirm") ||
		isAny(segment, "login", "signin", "sign-in", "auth", "secret", "apikey", "api-key", "api_key"))
}

var uuidChars = only(digitChars + "abcdefABCDEF-")

func isUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' && uuidChars.all(s)
}
