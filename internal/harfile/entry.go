package harfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seawall/seawall/internal/redact"
)

// RedactEntry returns one HAR entry as compact JSON, redacted just as it would
// be in a file. Binary bodies are withheld. Make p with IPAddresses set, as a
// file's is.
func RedactEntry(p redact.Pass, entryJSON []byte) ([]byte, error) {
	if err := checkEntry(entryJSON); err != nil {
		return nil, err
	}
	w := walker{inspect: p}
	w.walk(entryJSON)

	clean := bytes.NewBuffer(make([]byte, 0, len(entryJSON)))
	out := bufio.NewWriter(clean)
	(&printer{tape: &w.tape, out: out, edits: w.edits, compact: true}).value(0, 0)
	err := out.Flush()
	return clean.Bytes(), err
}

func checkEntry(entryJSON []byte) error {
	entry := jsontext.Value(entryJSON)
	if len(entry) > MaxEntrySize {
		return fmt.Errorf("the HAR entry is larger than the limit of %d MiB", MaxEntrySize>>20)
	}
	if entry.Kind() != '{' || !entry.IsValid(lenient...) {
		return errors.New("the HAR entry is not a JSON object")
	}
	return nil
}

// learner is the inspector of the first pass. It changes nothing.
type learner struct {
	engine *redact.Engine
	learn  redact.Learner
	names  *pseudonyms // nil unless markers are numbered
}

func (l learner) Text(s string) string {
	l.learn.Text(s)
	return l.seen(s)
}

func (l learner) URL(s string) string {
	l.learn.URL(s)
	return l.seen(s)
}

func (l learner) Header(name, value string) string {
	l.learn.Header(name, value)
	return l.seen(value)
}

func (l learner) Cookie(name, value string) string {
	l.learn.Cookie(name, value)
	return l.seen(value)
}

func (l learner) Pair(name, value string) string {
	l.learn.Pair(name, value)
	return l.seen(value)
}

func (l learner) Body(contentType, body string) (clean, withheld string) {
	l.learn.ResponseBody(contentType, body)
	return l.seen(body), ""
}

func (l learner) RequestBody(contentType, body string) (clean, withheld string) {
	l.learn.RequestBody(contentType, body)
	return l.seen(body), ""
}

// seen keeps the numbers that an earlier redaction has left in s from being used again.
func (l learner) seen(s string) string {
	if l.engine.Strict() {
		l.engine.ReserveHandles(s)
	}
	if l.names != nil {
		l.names.reserve(s)
	}
	return s
}
