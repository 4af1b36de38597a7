// Package firewall keeps credentials out of text, URLs, headers, bodies and logs.
//
// Start with [New], and put the firewall where your program's text leaves it:
//
//   - [Firewall.LogHandler] wraps a [log/slog] handler.
//   - [Firewall.Writer] wraps any other log or output.
//   - [Firewall.Transport] wraps an HTTP client's transport. It changes nothing,
//     but teaches the firewall the tokens and cookies that pass, so that they
//     are redacted even where they have no name.
//   - [Firewall.Text], [Firewall.URL], [Firewall.Header] and [Firewall.Body]
//     redact one value, and [Firewall.Learn] adds a secret that you hold.
//
// A value is a secret because of its place (an Authorization header, a
// sensitive name), its shape (a vendor's token format, a JWT, a card number),
// or because it was once seen as one. Only values are replaced, by [Marker]:
// names and structure stay. docs/firewall.md has the rules in full.
package firewall

import (
	"fmt"
	"net/http"

	"github.com/seawall/seawall/internal/redact"
)

// Marker is "[REDACTED]". It stands in for a secret, whatever its length.
const Marker = redact.Marker

// Policy adds to the built-in rules. The zero Policy is ready to use.
type Policy struct {
	// SensitiveKeys are further names of headers, parameters, body keys and
	// fields whose values are secret. They match by words, in any spelling.
	SensitiveKeys []string `json:"sensitive_keys,omitempty" yaml:"sensitive_keys"`
	// HarmlessKeys are names whose values stay. They never free
	// Authorization, Proxy-Authorization, Cookie or Set-Cookie.
	HarmlessKeys []string `json:"harmless_keys,omitempty" yaml:"harmless_keys"`
	// Patterns are RE2 expressions whose matches are secret.
	Patterns []string `json:"patterns,omitempty" yaml:"patterns"`
	// SensitiveSelectors are CSS selectors of page elements whose content is secret.
	SensitiveSelectors []string `json:"sensitive_selectors,omitempty" yaml:"sensitive_selectors"`
	// PersonalData also redacts email addresses, phone numbers, IBANs,
	// addresses in autofill fields, and IP addresses in a HAR.
	PersonalData bool `json:"personal_data" yaml:"personal_data"`
	// Strict also hides every other value of 16 characters or more that looks
	// generated, as [HIDDEN:n]. Equal values share n.
	Strict bool `json:"strict,omitempty" yaml:"strict"`
	// Pictures says what a screenshot does with canvas, images and video: "show"
	// them, "mask" them, or "inspect" them with the tesseract program and mask what
	// would be redacted. The default is "show", or "inspect" if Strict is set.
	Pictures string `json:"pictures,omitempty" yaml:"pictures"`
}

// Firewall redacts under one policy, and remembers the secrets that it meets:
// each method first learns from its input and then redacts it, so a token
// seen in a header is gone from every later text. It forgets nothing, and
// grows by about 200 bytes a secret. Make one with [New]. It is safe for
// concurrent use, and printing it shows nothing that it has learned.
type Firewall redact.Handle

// New returns a firewall for the policy, or an error that names the bad entry.
func New(policy Policy) (*Firewall, error) {
	engine, err := redact.New(redact.Policy(policy))
	if err != nil {
		return nil, err
	}
	return (*Firewall)(redact.NewHandle(engine)), nil
}

func (f *Firewall) engine() *redact.Engine  { return (*redact.Handle)(f).Engine() }
func (f *Firewall) learner() redact.Learner { return f.engine().Learner("") }
func (f *Firewall) pass() redact.Pass       { return f.engine().Pass(redact.Options{}) }

// Learn makes a secret known, so that it is redacted wherever it turns up,
// plain or encoded. One of 4 to 7 characters is redacted only as a whole word,
// and a shorter one is ignored.
func (f *Firewall) Learn(secret string) { f.engine().Know(secret) }

// Text redacts any text: prose, a log line, markup or source code.
func (f *Firewall) Text(text string) string {
	f.learner().Message(text)
	return f.pass().Message(text)
}

// URL redacts an absolute or relative URL.
func (f *Firewall) URL(url string) string {
	f.learner().URL(url)
	return f.pass().URL(url)
}

// Header returns a redacted copy of the header. Cookie names, cookie
// attributes and the authorization scheme stay.
func (f *Firewall) Header(header http.Header) http.Header {
	f.learnHeader(header)
	clean := header.Clone()
	for name, values := range clean {
		for i, value := range values {
			values[i] = f.pass().Header(name, value)
		}
	}
	return clean
}

func (f *Firewall) learnHeader(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			f.learner().Header(name, value)
		}
	}
}

// Body redacts a body, whatever its content type claims.
// A JSON, form or XML body still parses afterwards. A body that is binary, too
// large or too deep to inspect is withheld: the result is nil, and the error
// gives the reason.
func (f *Firewall) Body(contentType string, body []byte) ([]byte, error) {
	text := string(body)
	f.learner().ResponseBody(contentType, text)
	return bodyResult(f.pass().Body(contentType, text))
}

// RequestBody is [Firewall.Body] for what a client sends. A response may hold
// captions and messages under a sensitive name, such as "is required", and Body
// leaves those. A request does not, so here a password goes, and is learned,
// even if it is a sentence.
func (f *Firewall) RequestBody(contentType string, body []byte) ([]byte, error) {
	text := string(body)
	f.learner().RequestBody(contentType, text)
	return bodyResult(f.pass().RequestBody(contentType, text))
}

func bodyResult(clean, withheld string) ([]byte, error) {
	if withheld != "" {
		return nil, fmt.Errorf("firewall: body withheld: %s", withheld)
	}
	return []byte(clean), nil
}
