package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
	"github.com/seawall/seawall/internal/redact/shell"
	"github.com/seawall/seawall/internal/redact/tree"
)

// flag reads the command that the flag at s[i] is part of.
func (l *layer) flag(i int) {
	s := l.s
	if i < l.done.command {
		return
	}
	// In YAML each argument may be an item of a list.
	if at(s, i-2) == '-' && oneOf(at(s, blanks.start(s, i-2, maxKey)-1), "\n\x00") {
		if isSensitiveClass(l.names.Of(shortScalar(s, i))) || !isAlnum(at(s, i+2)) {
			l.readYAML(i)
		}
		return
	}
	l.done.command = l.command(s, l.done.command, i, true)
}

// command reads the command around s[i], and returns its end. With nested set,
// it also reads the commands that its arguments quote, as in sh -c "...".
func (l *layer) command(s string, floor, i int, nested bool) (end int) {
	words, end := shell.Command(l.layout.words[:0], s, floor, i)
	l.layout.words = words
	c := commandLine{layer: l, words: words}
	c.read()
	if nested {
		var quoted []shell.Word
		for _, word := range words {
			if word.Quoted && strings.Contains(s[word.Start:word.End], " -") {
				quoted = append(quoted, word)
			}
		}
		for _, word := range quoted {
			for from := word.Start; from < word.End; {
				n := strings.Index(s[from:word.End], " -")
				if n < 0 {
					break
				}
				from = max(l.command(s[:word.End], from, from+n+1, false), from+n+2)
			}
		}
	}
	return max(end, i)
}

// argumentList reads a list of strings as a command.
func (l *layer) argumentList(list tree.Node) {
	words, hasFlag := l.layout.words[:0], false
	for n := range list.Children() {
		if n.Kind() != tree.Quoted && n.Kind() != tree.Plain {
			continue
		}
		start, end := n.Range()
		words = append(words, shell.Word{Start: start, End: end})
		hasFlag = hasFlag || at(l.s, start) == '-'
	}
	if l.layout.words = words; hasFlag {
		c := commandLine{layer: l, words: words, isList: true}
		c.read()
	}
}

// commandLine is a command being read.
type commandLine struct {
	*layer
	words  []shell.Word
	isList bool // the words are the strings of a list

	// What the words so far have shown.
	name    string // of the latest known program, or else the first word
	program shell.Program
	isLogin bool
}

// text returns the nth word, or "" if there is none.
func (c *commandLine) text(n int) string {
	if n < 0 || n >= len(c.words) {
		return ""
	}
	return c.s[c.words[n].Start:c.words[n].End]
}

func (c *commandLine) read() {
	for n := range c.words {
		word := c.text(n)
		if len(word) >= 2 && word[0] == '-' && !c.words[n].Quoted {
			c.readFlag(n)
			continue
		}
		name := shell.Name(word)
		switch program := shell.Lookup(name); {
		case program != nil && !c.takesValue(n-1), isAny(name, "gh", "az", "aws", "kubectl", "oc", "security", "ssh", "scp", "rsync", "sftp"):
			c.name, c.program = name, program
		case shell.LookupSubcommand(c.name, word) != nil:
			c.program = shell.LookupSubcommand(c.name, word)
		case isAny(word, "login", "signin", "auth"):
			c.isLogin = true
		case name == "htpasswd":
			c.htpasswd(n)
		case name == "ConvertTo-SecureString" && c.text(n+1) == "-String":
			c.argument(names.Password, name, n+2)
		case name == "ConvertTo-SecureString":
			c.argument(names.Password, name, n+1)
		}
	}
}

// takesValue reports whether the nth word is a flag that names a user or a host, which may be called like a program.
func (c *commandLine) takesValue(n int) bool {
	return c.program != nil && isAny(c.text(n), "-u", "-h", "--user", "--host", "-d")
}

func (c *commandLine) readFlag(n int) {
	word := c.text(n)
	flag, _, hasValue := strings.Cut(word, "=")
	switch form, short := c.program[flag], c.program[word[:2]]; {
	case form != shell.None && hasValue:
		c.ofForm(form, flag, c.words[n].From(c.s, len(flag)+1))
	case form != shell.None && form != shell.Attached && n+1 < len(c.words):
		c.ofForm(form, flag, c.words[n+1])
	case short != shell.None && len(word) > 2 && (short == shell.Attached || c.name != "openssl" && c.name != "zip" && c.name != "unzip"):
		c.ofForm(short, word[:2], c.words[n].From(c.s, 2))
	case hasValue || form != shell.None: // name=value is read as in any text
	case strings.HasSuffix(flag, "-stdin") || flag == "--with-token":
		c.pipedInput(flag)
	case c.name == "curl" && len(flag) <= 6 && flag[1] != '-' && flag[len(flag)-1] == 'u' && n+1 < len(c.words):
		c.ofForm(shell.UserColon, "-u", c.words[n+1]) // curl -su
	case len(flag) == 2 || flag == "--user":
		c.unknownFlag(n)
	default:
		c.namedFlag(n)
	}
}

// ofForm reads the argument of a flag that is known to take a secret.
func (c *commandLine) ofForm(form shell.Form, flag string, word shell.Word) {
	text := c.s[word.Start:word.End]
	separator := ""
	switch form {
	case shell.UserColon:
		separator = ":"
	case shell.UserComma:
		separator = ","
	case shell.UserPrefix:
		separator = "%"
	case shell.Assignment:
		separator = "="
	case shell.Cookies:
		taken := c.taken
		c.cookieList(place{class: names.Cookie, setting: datum}, word.Start, word.End)
		c.taken = taken
		return
	default:
		c.secretWord(place{class: names.Password, name: flag, setting: datum, rule: ruleArgument}, word)
		return
	}
	before, after, found := strings.Cut(text, separator)
	p := place{class: names.Password, name: flag, setting: datum, rule: ruleArgument}
	if form == shell.UserColon {
		p.rule = ruleBasic
	}
	switch {
	case form == shell.Assignment && found:
		p.class, p.name, p.setting = max(c.names.Of(before), names.Token), before, typed
		c.secretWord(p, word.From(c.s, len(before)+1))
	case form == shell.UserColon && (len(after) < minCode || after == "x-oauth-basic" || after == "api_token") && found && shapes.Opaque(before):
		c.secretWord(p, shell.Word{Start: word.Start, End: word.Start + len(before)}) // an API key sent as the user
	case found:
		c.secretWord(p, word.From(c.s, len(before)+1))
	}
}

// namedFlag reads the argument of a flag such as --password. Prose and help
// texts mention flags too, so a plain word counts only where it reads as a command.
func (c *commandLine) namedFlag(n int) {
	flag, value := c.text(n), c.text(n+1)
	class := c.names.Of(flag)
	if hasSuffixFold(flag, "pass") && class < names.Weak && isAny(flag, "-storepass", "-keypass", "-srcstorepass", "-deststorepass") {
		class = names.Password
	}
	if class == names.Harmless || class == names.Personal || value == "" || strings.HasPrefix(value, "pass:") || c.isAssignment(value) {
		if strings.HasPrefix(value, "pass:") {
			c.secretWord(place{class: names.Password, name: flag, setting: datum, rule: ruleArgument}, c.words[n+1].From(c.s, len("pass:")))
		}
		return
	}
	endsArgument := n+2 == len(c.words) || strings.HasPrefix(c.text(n+2), "-") || c.isList || c.words[n+1].Quoted || c.program != nil
	inCommand := n > 0 && !strings.HasSuffix(c.text(n-1), ",") && !isFunctionWord(c.text(n-1)) || c.isList
	switch {
	case !class.Telling(), class == names.Cookie, isAmbiguousToken(strings.TrimLeft(flag, "-")) && !shapes.TokenLike(value):
		c.secretWord(ifGenerated(place{class: min(class, names.Weak), name: flag, setting: datum, rule: ruleArgument}, value), c.words[n+1])
	case looksChosen(value) && !strings.HasSuffix(value, "."), inCommand && endsArgument && (class != names.Token || shapes.TokenLike(value) || c.words[n+1].Quoted):
		c.argument(class, flag, n+1)
	}
}

// isAssignment reports whether an argument is name=value, and not base64 with padding.
func (c *commandLine) isAssignment(value string) bool {
	name, rest, _ := strings.Cut(value, "=")
	return strings.Trim(rest, "=") != "" && lowers.all(name)
}

// unknownFlag reads a flag of one letter of a program that is not known, by the company that it keeps.
func (c *commandLine) unknownFlag(n int) {
	flag, value := c.text(n), c.text(n+1)
	isPort := numberList.all(strings.TrimSuffix(strings.TrimSuffix(value, "/tcp"), "/udp")) && len(value) < 24
	switch {
	case value == "" || isPort && (!c.isLogin || len(value) < 6) || isAddress(value) || strings.HasPrefix(value, "./"):
	case flag == "-u" || flag == "--user":
		if _, password, _ := strings.Cut(value, ":"); looksChosen(password) {
			c.ofForm(shell.UserColon, flag, c.words[n+1])
		}
	case isAny(flag, "-p") && c.isLogin && (c.namesUser() || looksChosen(value)), isAny(flag, "-p") && c.namesUser() && looksChosen(value),
		isAny(flag, "-t", "-k", "-s") && c.isLogin && shapes.Generated(value) && !strings.Contains(value, "-"):
		c.argument(names.Password, flag, n+1)
	}
}

var numberList = only(digitChars + ":.-,")

func (c *commandLine) namesUser() bool {
	for n := range min(len(c.words), 64) {
		if flag, _, _ := strings.Cut(c.text(n), "="); isAny(flag, "-u", "--user", "--username") {
			return true
		}
	}
	return false
}

// htpasswd reads the last argument, which is the password if a flag has "b".
func (c *commandLine) htpasswd(n int) {
	if flags := c.text(n + 1); strings.HasPrefix(flags, "-") && strings.Contains(flags+upTo(c.text(n+2), 2), "b") && len(c.words) > n+3 {
		c.argument(names.Password, "htpasswd", len(c.words)-1)
	}
}

// pipedInput reads the secret of: echo SECRET | docker login --password-stdin.
func (c *commandLine) pipedInput(flag string) {
	s := c.s
	pipe := blanks.start(s, c.words[0].Start, maxKey) - 1
	if at(s, pipe) != '|' || flag != "--with-token" && !c.names.Of(strings.TrimSuffix(flag, "-stdin")).Telling() {
		return
	}
	words, _ := shell.Command(nil, s[:pipe], 0, pipe)
	for _, word := range words[:max(len(words)-1, 0)] {
		if isAny(s[word.Start:word.End], "echo", "printf") {
			c.secretWord(place{class: names.Password, name: flag, setting: datum, rule: ruleArgument}, words[len(words)-1])
		}
	}
}

func (c *commandLine) argument(class names.Class, name string, n int) {
	if n < len(c.words) {
		c.secretWord(place{class: class, name: name, setting: datum, rule: ruleArgument}, c.words[n])
	}
}

// secretWord records an argument, unless it is a flag, a variable, a placeholder or the next word of a sentence.
func (c *commandLine) secretWord(p place, word shell.Word) {
	text := c.s[word.Start:word.End]
	if text == "" || isPlaceholderWord(text) || !word.Quoted && (isFunctionWord(strings.TrimRight(text, ".,:")) || text[0] == '-' && !shapes.Opaque(text)) {
		return
	}
	if c.isList || word.Quoted && c.s[word.Start-1] == '"' {
		p.escape = '\\'
	}
	// An argument is no caption or message, whatever it reads like.
	if p.class == names.Password && !isBlank(text) && !names.IsMessage(text) {
		p.setting = typed
	}
	c.placed(p, word.Start, word.End)
}
