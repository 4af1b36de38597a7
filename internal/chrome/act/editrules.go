package act

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

var (
	errTouchesSecret = fault.New(fault.Blocked, "That piece holds or touches redacted text. Choose a piece with at least one character between it and the secret, or replace the whole value with fill.")
	errMovesSecret   = fault.New(fault.Blocked, "That would change the scheme or host of a URL that holds a secret, and so send the secret elsewhere.")
	errExposesSecret = fault.New(fault.Blocked, "A secret in the field would no longer be hidden after that change. Leave the name, quotes and separator around it as they are.")
)

// standIns take the place of the real secrets when an edit is judged, so that the verdict is the same
// whatever those are. Each ends a value at another place, or is hidden in another context.
var standIns = []string{"plum4Tree", "plum tree 47", "plum,tree;4&7", "q8Zr2Lx7Vb4Nc9Kd3Wm6Tp1Hs5Jf0Gy"}

// checkEdit refuses to put text in the place of a piece if that would expose a secret of the content, or send it elsewhere.
func checkEdit(engine *redact.Engine, origin string, c content, piece span, text string) error {
	if len(c.secrets) == 0 {
		return nil
	}
	if c.touchesSecret(piece) {
		return errTouchesSecret
	}
	withStandIn := func(standIn string) (before, after content) {
		before = c.masked(standIn)
		return before, before.edited(c.translate(piece, before), text)
	}
	before, after := withStandIn(standIns[0])
	for i := range c.secrets {
		if !slices.Equal(destination(before, i), destination(after, i)) {
			return errMovesSecret
		}
	}
	// An engine that has learned nothing hides a stand-in for its context alone.
	unlearned, err := redact.New(engine.Policy())
	if err != nil {
		return err
	}
	for _, standIn := range standIns {
		if before, after := withStandIn(standIn); exposes(unlearned.Pass(redact.Options{}), before, after) {
			return errExposesSecret
		}
	}
	// The last defence, for a secret that behaves like none of the stand-ins.
	if exposes(engine.Pass(redact.Options{Origin: origin}), c, c.edited(piece, text)) {
		return errExposesSecret
	}
	return nil
}

// exposes reports whether the pass hides some secret before an edit, but not all of it afterwards.
func exposes(pass redact.Pass, before, after content) bool {
	was, is := content{raw: before.raw}, content{raw: after.raw}
	was.hide(spansOf(pass, before.raw)...)
	is.hide(spansOf(pass, after.raw)...)
	for i := range before.secrets {
		if was.hides(before.secrets[i]) && !is.hides(after.secrets[i]) {
			return true
		}
	}
	return false
}

func (c content) hides(secret span) bool {
	return slices.ContainsFunc(c.secrets, func(s span) bool { return s.start <= secret.start && secret.end <= s.end })
}

var (
	// A URL's scheme and authority. Browsers take backslashes for slashes, and need neither after "http:".
	urlStart = regexp.MustCompile(`(?i)((?:[a-z][a-z0-9+.-]*:)*[/\\]{2,}|\b(?:https?|wss?|ftp):[/\\]?)([^/\\?#]*)`)
	// A host with no scheme: before a path or a query, or behind a user and password.
	bareHost = regexp.MustCompile(`^[^/?#@]*[\w-][.:][\w-]+[/?]|@[^/?#]*`)
)

// destination describes where a secret would be sent if the word that holds it were opened as a URL.
// It is empty for a secret that is in no URL.
func destination(c content, secret int) (parts []string) {
	const delimiters = " \t\r\n\"'`<>"
	at := c.secrets[secret]
	start, end := strings.LastIndexAny(c.raw[:at.start], delimiters)+1, len(c.raw)
	if length := strings.IndexAny(c.raw[at.end:], delimiters); length >= 0 {
		end = at.end + length
	}
	word := c.raw[start:end]
	for _, match := range urlStart.FindAllStringSubmatchIndex(word, -1) {
		if match[0] <= at.start-start {
			authority := word[match[4]:match[5]]
			parts = append(parts, word[match[2]:match[3]], authority[strings.LastIndexByte(authority, '@')+1:])
		}
	}
	if len(parts) == 0 {
		parts = bareHost.FindAllString(word, -1)
	} else if at := strings.LastIndexByte(word, '@'); at >= 0 { // a password with a slash in it ends no authority for a lenient parser
		parts = append(parts, bareHost.FindString(word[at:]))
	}
	if len(parts) > 0 || strings.ContainsAny(word[:at.start-start], "?&#") {
		// A lenient parser reads on past a space or a quote, so no URL may be added earlier on the line.
		line := c.raw[strings.LastIndexByte(c.raw[:start], '\n')+1 : start]
		for range strings.Count(line, "//") + strings.Count(line, `\\`) + strings.Count(strings.ToLower(line), "http") {
			parts = append(parts, "an earlier URL")
		}
	}
	return parts
}

// checkCaption refuses an edit that takes away a line's mention of a credential. In rich
// text, a heading or a table's header may be all that hides a secret in another block.
func checkCaption(engine *redact.Engine, c content, piece span, text string) error {
	if len(c.secrets) == 0 {
		return nil
	}
	shown := c.masked(redact.Marker)
	piece = c.translate(piece, shown)
	before := shown.raw[strings.LastIndexByte(shown.raw[:piece.start], '\n')+1 : piece.start]
	after, _, _ := strings.Cut(shown.raw[piece.end:], "\n")
	announces := func(line string) bool {
		return engine.SensitiveLabel(strings.TrimSpace(line)) || redact.MentionsCredential(line)
	}
	anyLine := func(text string) bool { return slices.ContainsFunc(strings.Split(text, "\n"), announces) }
	if anyLine(before+shown.text(piece)+after) && !anyLine(before+text+after) {
		return errExposesSecret
	}
	return nil
}
