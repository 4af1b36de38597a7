package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAGuessSpreadsOnlyIfItLooksGenerated(t *testing.T) {
	e := newEngine(t, Policy{})
	var page Guesses
	learner := e.Learner(shop).WithGuesses(&page)
	learner.Guess(secret)
	learner.Guess("harbour-2031")

	const text = "Join harbour-2031 with " + secret + " today"
	assert.Equal(t, "Join [REDACTED] with [REDACTED] today", e.Pass(Options{Guesses: &page}).Text(text))
	assert.Equal(t, "Join harbour-2031 with [REDACTED] today", e.Pass(Options{}).Text(text))
}

func TestHowFarAVerdictSpreads(t *testing.T) {
	for _, c := range []struct {
		name, value string
		teach       func(Learner)
		learned     bool
	}{
		{"key in a header", "staging-key-7", func(l Learner) { l.Header("X-Api-Key", "staging-key-7") }, true},
		{"password in a response", "harbour-2031", func(l Learner) { l.ResponseBody("", `{"password":"harbour-2031"}`) }, true},
		{"random value in a sentence", secret, func(l Learner) { l.Text("Token: " + secret) }, true},
		{"strong password in a sentence", "Harbour2031!x", func(l Learner) { l.Text("Password: Harbour2031!x") }, true},

		{"word of a text", "omega-3-oil", func(l Learner) { l.ResponseBody("", `{"token":"omega-3-oil"}`) }, false},
		{"name after a caption", "oauth2-proxy", func(l Learner) { l.Text("Token: oauth2-proxy") }, false},
		{"header's name in code", "X-Shop-Token-V3", func(l Learner) { l.Text(`const authToken = "X-Shop-Token-V3"`) }, false},
		{"example in docs", "password123", func(l Learner) { l.Text(`{"password": "password123"}`) }, false},
		{"link in docs", "index.php?do=list&what=tokens", func(l Learner) { l.Text("Token: index.php?do=list&what=tokens") }, false},
		{"site in a cookie", "https://shop.example/", func(l Learner) { l.Cookie("landing", "https%253A%252F%252Fshop.example%252F") }, false},
		{"path in a cookie", "/shoes/size-42/red", func(l Learner) { l.Cookie("session_page", "%252Fshoes%252Fsize-42%252Fred") }, false},
	} {
		e := newEngine(t, Policy{})
		c.teach(e.Learner(shop))
		assert.Equal(t, c.learned, knows(e, c.value), c.name)
	}
}

func TestRandomValuesAreRarelyTakenForWords(t *testing.T) {
	r := seeded()
	for _, alphabet := range []string{alnumChars, alnumChars + "-_", "0123456789abcdef", alnumChars[:36], "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"} {
		for length, allowed := range map[int]int{16: 40, 24: 8, 32: 2} {
			missed := 0
			for range 2000 {
				if isWords(randomText(r, alphabet, length)) {
					missed++
				}
			}
			assert.LessOrEqual(t, missed, allowed, "of 2000 with %d of %s", length, alphabet)
		}
	}
}
