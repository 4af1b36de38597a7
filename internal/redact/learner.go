package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A Learner finds the secrets in what one origin sends or is sent, and teaches
// them to its engine. It learns only whole values of 8 characters or more, and
// only token-like ones, except for the passwords in a request. A verdict that
// is only a guess needs more: see confidence.go.
type Learner struct {
	engine  *Engine
	origin  string
	guesses *Guesses
	except  func(name string) bool
}

// Learner returns a learner that draws on the origin's quota.
func (e *Engine) Learner(origin string) Learner { return Learner{engine: e, origin: origin} }

// URL learns from an absolute or relative URL.
func (l Learner) URL(s string) { l.learn(input{kind: urlInput, text: s}) }

// Header learns from a request or response header.
func (l Learner) Header(name, value string) {
	l.learn(input{kind: headerInput, name: name, text: value})
}

// Cookie learns from one cookie.
func (l Learner) Cookie(name, value string) {
	l.learn(input{kind: cookieInput, name: name, text: value})
}

// Pair learns from a decoded name and value: a parameter, a storage item, an attribute.
func (l Learner) Pair(name, value string) { l.learn(input{kind: pairInput, name: name, text: value}) }

// RequestBody learns from a request's body or a sent WebSocket frame.
// Passwords of plain words are learned here.
func (l Learner) RequestBody(contentType, body string) {
	l.learn(input{kind: bodyInput, name: contentType, text: body, request: true})
}

// ResponseBody learns from a response's body, or from a piece of a stream.
func (l Learner) ResponseBody(contentType, body string) {
	if !isBinary(upTo(body, 1024)) {
		l.learn(input{kind: bodyInput, name: contentType, text: body})
	}
}

// Text learns from page text, a console line or a script.
func (l Learner) Text(s string) { l.learn(input{kind: textInput, text: s}) }

// Value learns a value that the caller knows to be a secret, if it is token-like.
// For a verdict that rests on a caption or other context, use [Learner.Guess].
func (l Learner) Value(s string) {
	if s = strings.TrimSpace(s); shapes.TokenLike(s) && !HasMarker(s) {
		l.engine.memory.learn(l.origin, s, learned.Provisional)
	}
}

// Secret learns a value of 8 characters or more that the caller is sure of,
// whatever it looks like: a passphrase, or a key with spaces.
func (l Learner) Secret(s string) {
	if s = strings.TrimSpace(s); !HasMarker(s) {
		l.engine.memory.learn(l.origin, s, learned.Provisional)
	}
}

func (l Learner) learn(in input) {
	if len(in.text) < minLearned {
		return
	}
	key := l.engine.plainKey(in)
	if _, isPlain := l.engine.isPlain(key, in.text); isPlain {
		return
	}
	verdicts := l.engine.judgeInput(in)
	for _, v := range verdicts {
		l.learnVerdict(v)
	}
	sc := newScanner(l.engine)
	defer sc.release()
	sc.learning, sc.mayBePlain = true, key != 0 && len(verdicts) == 0
	if sc.read(in); sc.mayBePlain && len(sc.hits) == 0 && !sc.tooDeep {
		l.engine.plain.add(key, sc.layers)
	}
	sc.sort()
	for i, h := range sc.hits {
		// Two layers may each see the value at one place. The shorter view is cut off.
		if i > 0 && h.Kind == KindPlace && sc.hits[i-1].Kind == KindPlace && sc.hits[i-1].Start == h.Start && sc.hits[i-1].End > h.End {
			continue
		}
		if !h.partial && !HasMarker(h.secret) && (l.except == nil || !l.except(h.Name)) {
			l.keep(h, in.request)
		}
	}
}

// keep learns a hit's secret if it is fit to be looked for everywhere.
func (l Learner) keep(h hit, request bool) {
	m, secret := &l.engine.memory, strings.Trim(h.secret, "\" \t\r\n")
	switch {
	case h.class == names.Personal:
	case h.Kind == KindShape:
		m.learn(l.origin, secret, learned.Kept)
		// A JWT's signature is the secret part, and is often shown apart.
		if signature := secret[strings.LastIndexByte(secret, '.')+1:]; h.Rule == "jwt" && len(signature) >= shapes.MinRun {
			m.learn(l.origin, signature, learned.Kept)
		}
	case isAddress(secret):
	case !h.sure && h.class != names.Cookie && h.class != names.Authorization:
		if looksGenerated(secret) || h.class >= names.Code && looksChosen(secret) {
			m.learn(l.origin, secret, holdFor(h.class))
		}
	case h.class == names.Password || h.class == names.Custom:
		if shapes.TokenLike(secret) || (request || h.Rule == ruleBasic) && !names.IsTerm(secret) && !names.IsMessage(secret) && !isBlank(secret) {
			m.learn(l.origin, h.secret, learned.Provisional)
		}
	case h.class == names.Cookie:
		if looksGenerated(secret) || shapes.TokenLike(secret) && l.engine.rules.names.Of(h.Name) >= names.Weak {
			m.learn(l.origin, secret, learned.Kept)
		}
		// A signed cookie, s:ID.SIGNATURE, holds a session id that is used on its own.
		if id, _, signed := strings.Cut(secret, "."); signed && strings.HasPrefix(id, "s:") && shapes.Opaque(id[2:]) {
			m.learn(l.origin, id[2:], learned.Kept)
		}
	case shapes.TokenLike(secret), h.class == names.Authorization && len(secret) >= shapes.MinRun && !strings.Contains(secret, " "):
		m.learn(l.origin, secret, learned.Kept)
	}
}

// holdFor returns the hold for a class of secret. A password may be half typed.
func holdFor(class names.Class) learned.Hold {
	if class == names.Password || class == names.Custom {
		return learned.Provisional
	}
	return learned.Kept
}
