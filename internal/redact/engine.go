// Package redact is the engine behind package firewall.
//
// One scanner finds secrets in any text. It knows no document types: it stops
// at the few things that can mean a secret (a key and its value, a tag, a long
// run of token characters, an escape) and looks around. So a format needs no
// content type, may be broken or cut off, and may be nested in any other.
// Encoded stretches are decoded and scanned again, and what is found there is
// mapped back, so that only the secret's own bytes ever change.
//
// A [Pass] replaces what the scanner finds, and a [Learner] remembers it.
package redact

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/andybalholm/cascadia"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// Policy is the config file's firewall block. Package firewall documents its fields.
type Policy struct {
	SensitiveKeys      []string `json:"sensitive_keys,omitempty" yaml:"sensitive_keys"`
	HarmlessKeys       []string `json:"harmless_keys,omitempty" yaml:"harmless_keys"`
	Patterns           []string `json:"patterns,omitempty" yaml:"patterns"`
	SensitiveSelectors []string `json:"sensitive_selectors,omitempty" yaml:"sensitive_selectors"`
	PersonalData       bool     `json:"personal_data" yaml:"personal_data"`
	Strict             bool     `json:"strict,omitempty" yaml:"strict"`
	Pictures           string   `json:"pictures,omitempty" yaml:"pictures"`
}

func (p Policy) clone() Policy {
	for _, list := range []*[]string{&p.SensitiveKeys, &p.HarmlessKeys, &p.Patterns, &p.SensitiveSelectors} {
		*list = slices.Clone(*list)
	}
	return p
}

// rules is a compiled policy, which an engine shares with its children.
type rules struct {
	policy   Policy
	names    *names.Rules
	patterns []*regexp.Regexp
	now      func() time.Time
}

// Engine holds a policy and the secrets learned under it. It is safe for
// concurrent use.
type Engine struct {
	rules    *rules
	parent   *Engine
	memory   memory
	handles  handles
	pictures pictureCache
	history  history

	plain      *PlainBodies // nil unless a HAR is being read
	addedWords []string
}

// New returns an engine for the policy, or an error that names the bad entry.
func New(policy Policy) (*Engine, error) {
	if !slices.Contains([]string{"", PicturesShow, PicturesInspect, PicturesMask}, policy.Pictures) {
		return nil, fmt.Errorf("pictures: %q is not one of show, inspect and mask", policy.Pictures)
	}
	r := &rules{policy: policy.clone(), now: time.Now}
	var err error
	if r.names, err = names.New(policy.SensitiveKeys, policy.HarmlessKeys, policy.PersonalData); err != nil {
		return nil, err
	}
	for _, pattern := range policy.Patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("patterns: %q: %w", pattern, err)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("patterns: %q matches empty text; make it need at least one character", pattern)
		}
		r.patterns = append(r.patterns, re)
	}
	for _, selector := range policy.SensitiveSelectors {
		if _, err := cascadia.ParseGroup(selector); err != nil {
			return nil, fmt.Errorf("sensitive_selectors: %q: %w", selector, err)
		}
	}
	return &Engine{rules: r}, nil
}

// Policy returns the policy in force.
func (e *Engine) Policy() Policy { return e.rules.policy.clone() }

// What a screenshot does with pictures: canvas, images and video.
const (
	PicturesShow    = "show"
	PicturesInspect = "inspect"
	PicturesMask    = "mask"
)

// PictureMode returns the setting for pictures, or else the level's default.
func (p Policy) PictureMode() string {
	switch {
	case p.Pictures != "":
		return p.Pictures
	case p.Strict:
		return PicturesInspect
	}
	return PicturesShow
}

// Pictures returns the PictureMode of the engine's policy.
func (e *Engine) Pictures() string { return e.rules.policy.PictureMode() }

// Child returns an engine for one browser session. It knows all that e knows,
// now or later, and what it learns stays its own.
func (e *Engine) Child() *Engine { return &Engine{rules: e.rules, parent: e} }

// Field describes a form control.
type Field = names.Field

// SensitiveField reports whether a form control holds a secret or, if the
// policy covers it, personal data.
func (e *Engine) SensitiveField(f Field) bool { return isSensitive(e.rules.names.Field(f)) }

// SensitiveLabel reports whether a short caption, such as "Client secret",
// announces a secret. A sentence, a question or a command does not.
func (e *Engine) SensitiveLabel(text string) bool { return e.rules.names.Label(text).Telling() }

// SensitiveName reports whether a key's name alone marks its value as a secret
// or, if the policy covers it, as personal data.
func (e *Engine) SensitiveName(name string) bool { return isSensitive(e.rules.names.Of(name)) }

func isSensitive(class names.Class) bool { return class.Telling() || class == names.Personal }

// TokenLike reports whether s could be a token or a strong password, as words,
// dates, paths and addresses could not.
func TokenLike(s string) bool { return shapes.TokenLike(s) }

// MentionsOTPSetup reports whether a page's text shows or asks for the set-up
// of one-time passwords.
func MentionsOTPSetup(pageText string) bool { return names.MentionsOTPSetup(pageText) }
