// Package seal makes the only values that a transport will send.
package seal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/redact"
)

// Result is a tool's answer, all of whose text has passed a firewall. No
// conversion can forge one, and the zero value is a failure that holds nothing.
type Result struct {
	text   string
	image  shot.Image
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
func (r Result) Image() shot.Image { return r.image }

// WithImage adds a masked screenshot.
func (r Result) WithImage(image shot.Image) Result {
	r.image = image
	return r
}

// WithSession adds the session's id and how long it may stay idle.
func (r Result) WithSession(id string, idleSeconds int) Result {
	if !strings.HasPrefix(r.text, "{") {
		return r
	}
	members, _ := json.Marshal(struct {
		ID   string `json:"session_id"`
		Idle int    `json:"idle_seconds_left"`
	}{id, idleSeconds})
	if r.text == "{}" {
		r.text = string(members)
	} else {
		r.text = r.text[:len(r.text)-1] + "," + string(members[1:])
	}
	return r
}

// ours are the keys whose values seawall makes itself, and which must stay usable
// even if a password happens to be "checkbox" or a PIN this year's number.
var ours = map[string]bool{
	"ref": true, "role": true, "tab_id": true, "session_id": true, "next_cursor": true, "code": true, "kind": true,
	"mime_type": true, "startedDateTime": true,
}

// Own seals a result of one of seawall's tools. Its keys are ours, so only its strings are inspected.
func Own(pass redact.Pass, value any) (Result, error) {
	text, err := jsonsize.Marshal(value)
	if err != nil {
		return Result{}, err
	}
	clean, err := cleanStrings(pass, text)
	return Result{text: clean}, err
}

func cleanStrings(pass redact.Pass, text []byte) (string, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out strings.Builder
	copied, keep, foreign := 0, false, 0
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			out.Write(text[copied:])
			return out.String(), nil
		}
		if err != nil {
			return "", err
		}
		depth := decoder.StackDepth()
		if depth < foreign {
			foreign = 0
		}
		if token.Kind() != '"' {
			keep = false
			continue
		}
		raw := token.String()
		if kind, count := decoder.StackIndex(depth); kind == '{' && count%2 == 1 {
			if keep = ours[raw] && foreign == 0; foreign == 0 && raw == "attributes" {
				foreign = depth + 1 // the page chose these names
			}
			continue
		}
		if clean := pass.Text(raw); clean != raw && !keep {
			end := int(decoder.InputOffset())
			quoted, _ := jsonsize.Marshal(clean)
			out.Write(text[copied:stringStart(text, end)])
			out.Write(quoted)
			copied = end
		}
		keep = false
	}
}

// stringStart finds the opening quote of the JSON string that ends at end.
func stringStart(text []byte, end int) int {
	for at := end - 1; ; {
		at = bytes.LastIndexByte(text[:at], '"')
		if escapes := at - len(bytes.TrimRight(text[:at], `\`)); escapes%2 == 0 {
			return at
		}
	}
}

// Clean passes JSON that is not ours through the firewall, keys and all.
func Clean(engine *redact.Engine, origin string, pass redact.Pass, text []byte) (json.RawMessage, error) {
	engine.Learner(origin).ResponseBody("application/json", string(text))
	clean, withheld := pass.Body("application/json", string(text))
	if withheld == "" && !json.Valid([]byte(clean)) {
		withheld = "it is not JSON once redacted"
	}
	if withheld != "" {
		return nil, fault.New(fault.Limit, "The result was withheld, since the firewall cannot inspect it (%s).", withheld)
	}
	return json.RawMessage(clean), nil
}

// Foreign seals the result of an embedder's tool.
func Foreign(engine *redact.Engine, origin string, pass redact.Pass, value any) (Result, error) {
	text, err := jsonsize.Marshal(value)
	if err != nil {
		return Result{}, err
	}
	if text[0] != '{' {
		text = []byte(`{"value":` + string(text) + "}")
	}
	clean, err := Clean(engine, origin, pass, text)
	return Result{text: string(clean)}, err
}

// Failure seals an error.
func Failure(pass redact.Pass, failure fault.Error) Result {
	failure.Message = clip.Text(pass.Text(failure.Message), 3000)
	text, _ := jsonsize.Marshal(struct {
		Error fault.Error `json:"error"`
	}{failure})
	return Result{text: string(text), failed: true}
}
