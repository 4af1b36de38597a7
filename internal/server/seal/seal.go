// Package seal makes the only values that a transport will send. Every string
// and every map key of a result passes the firewall here, whatever it passed
// before. exempt.go lists the few types that do not.
package seal

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/scrub"
	"github.com/seawall/seawall/tabs"
)

// Result is a tool's answer, all of whose text has passed a firewall. No
// conversion can forge one, and the zero value is a failure that holds nothing.
type Result struct {
	text   string
	image  capture.Image
	failed bool
}

const unsealed = `{"error":{"code":"internal","message":"The result did not pass the firewall, and was withheld."}}`

// Text is the result as compact JSON.
func (r Result) Text() string {
	if r.text == "" {
		return unsealed
	}
	return r.text
}

// Failed reports whether Text is an error.
func (r Result) Failed() bool { return r.failed || r.text == "" }

// Image is the result's screenshot, if its Data is not empty.
func (r Result) Image() capture.Image { return r.image }

// WithImage adds a masked screenshot.
func (r Result) WithImage(image capture.Image) Result {
	r.image = image
	return r
}

// SessionBytes is the most that WithSession adds to a result's text.
const SessionBytes = len(`,"session_id":"s_123456789012","idle_seconds_left":1800`)

// WithSession adds the session's id and how long it may stay idle.
func (r Result) WithSession(id Verbatim, idleSeconds int) Result {
	if !strings.HasPrefix(r.text, "{") {
		return r
	}
	members, _ := json.Marshal(struct {
		ID   Verbatim `json:"session_id"`
		Idle int      `json:"idle_seconds_left"`
	}{id, idleSeconds})
	if r.text == "{}" {
		r.text = string(members)
	} else {
		r.text = r.text[:len(r.text)-1] + "," + string(members[1:])
	}
	return r
}

// Sealer seals values with one session's firewall.
type Sealer struct {
	Engine *redact.Engine
	// Origin selects the short codes that apply. "" selects those of every origin.
	Origin string
	// OnRedaction, if set, is called for each value that is replaced.
	OnRedaction func()
}

func (s Sealer) pass() redact.Pass {
	options := redact.Options{Origin: s.Origin}
	if s.OnRedaction != nil {
		options.OnFinding = func(redact.Finding) { s.OnRedaction() }
	}
	return s.Engine.Pass(options)
}

// Value seals a value for encoding/json, and may redact it in place. A
// json.RawMessage in it goes through [Sealer.JSON]. Any other part that writes its
// own JSON, and any slice of bytes, cannot be inspected: the result is then withheld.
func (s Sealer) Value(value any) (Result, error) {
	var failure error
	scrub.Walker{Clean: s.pass().Text, Skip: func(v reflect.Value) bool {
		switch {
		case failure != nil, isExempt(v):
		case v.Type() == reflect.TypeFor[json.RawMessage]():
			var clean json.RawMessage
			clean, failure = s.JSON(v.Bytes())
			v.SetBytes(clean)
		case isOpaque(v.Type()):
			failure = fault.New(fault.Internal, "The result was withheld, since the firewall cannot inspect a %s.", v.Type())
		default:
			return false
		}
		return true
	}}.Walk(&value)
	if failure != nil {
		return Result{}, failure
	}
	text, err := jsonsize.Marshal(value)
	return Result{text: string(text)}, err
}

// JSON redacts JSON that seawall did not shape, as it would a response's body:
// keys are scanned too, and a sensitive key makes its value a secret.
func (s Sealer) JSON(text json.RawMessage) (json.RawMessage, error) {
	if len(text) == 0 {
		return nil, nil
	}
	body, bare := string(text), text[0] != '{' && text[0] != '['
	if bare { // a lone string or number is not JSON to the firewall
		body = "[" + body + "]"
	}
	s.Engine.Learner(s.Origin).ResponseBody("application/json", body)
	clean, withheld := s.pass().Body("application/json", body)
	if withheld == "" && !json.Valid([]byte(clean)) {
		withheld = "it is not JSON once redacted"
	}
	if withheld != "" {
		return nil, fault.New(fault.Limit, "The result was withheld, since the firewall cannot inspect it (%s).", withheld)
	}
	if bare {
		clean = clean[1 : len(clean)-1]
	}
	return json.RawMessage(clean), nil
}

// Failure seals an error.
func (s Sealer) Failure(failure tabs.Error) Result {
	const maxMessage = 3000
	if !codeForm.MatchString(string(failure.Code)) {
		failure.Code = tabs.CodeInternal
	}
	failure.Message = clip.Text(s.pass().Text(failure.Message), maxMessage)
	text, _ := jsonsize.Marshal(struct {
		Error tabs.Error `json:"error"`
	}{failure})
	return Result{text: string(text), failed: true}
}
