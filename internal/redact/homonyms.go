package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// This file knows the other things that are called a token: a word of a text,
// a piece of syntax, a coin, a colour of a design system.

// isAmbiguousToken reports whether a name is just "token".
func isAmbiguousToken(name string) bool { return isAny(name, "token", "tokens") }

// isOtherToken reports whether s[start:end], at a place named after a token, is no credential.
func (l *layer) isOtherToken(p place, start, end int, value string) bool {
	if p.class != names.Token {
		return false
	}
	name := strings.TrimSuffix(p.name[strings.LastIndexByte(p.name, '.')+1:], "s")
	if hasSuffixFold(name, "PublicKeyToken") {
		return true // the hash of a .NET assembly's public key
	}
	if looksGenerated(value) {
		return false
	}
	switch {
	case hasSuffixFold(name, "header"), hasSuffixFold(name, "field"):
		return p.setting >= datum && isWords(value) && (hasTerm(value) || hasPrefixFold(value, "x-"))
	case !hasSuffixFold(name, "token"):
		return false
	case isLexicalKind(strings.TrimRight(name[:len(name)-len("token")], "_- ")), isSpecialToken(value):
		return true
	}
	lexical := false
	if isAmbiguousToken(name) && p.setting >= datum {
		eachSibling(l.s, start, min(end+1, len(l.s)), func(key, _ string) { lexical = lexical || describesWord(key) })
	}
	return lexical
}

// isLexicalKind reports whether the word before "token" makes it one of a tokenizer, a parser or a design system.
func isLexicalKind(word string) bool {
	return isAny(word, "pad", "padding", "eos", "bos", "eot", "eod", "eof", "unk", "unknown", "oov", "sep", "cls", "mask", "special", "stop",
		"image", "video", "audio", "predicted", "head", "word", "subword", "open", "close", "opening", "closing", "operator", "keyword",
		"expected", "unexpected", "offending", "syntax", "color", "colour", "design", "theme", "base", "quote")
}

// isSpecialToken reports whether a value is written as a tokenizer writes its markers and word pieces: [PAD], <|end|>, ##ing.
func isSpecialToken(v string) bool {
	return len(v) > 2 && (v[0] == '[' && v[len(v)-1] == ']' && variableName.all(v[1:len(v)-1]) || strings.HasPrefix(v, "<|") ||
		strings.HasPrefix(v, "##") && lowers.all(v[2:]) || strings.HasPrefix(v, "▁") || strings.HasPrefix(v, "Ġ"))
}

// describesWord reports whether a member beside "token" shows it to be a piece of a text, a coin or a style.
func describesWord(key string) bool {
	return hasSuffixFold(key, "offset") || hasSuffixFold(key, "logprob") || hasSuffixFold(key, "logprobs") ||
		isAny(key, "pos", "upos", "xpos", "lemma", "stem", "dep", "deprel", "tag", "ner", "entity", "morph", "word", "token_str", "bytes", "special",
			"score", "prob", "probability", "logit", "weight", "freq", "frequency", "count", "tf", "idf", "tfidf",
			"start", "end", "begin", "span", "position", "index", "idx", "line", "col", "column", "lexeme", "regex",
			"symbol", "decimals", "price", "chain", "foreground", "background", "fontStyle")
}
