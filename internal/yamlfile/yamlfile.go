// Package yamlfile reads the YAML files that people write, and says on which line a mistake is.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxSize = 1 << 20
	// maxDepth is far above what our formats need. The YAML parser's cost grows with its square.
	maxDepth = 100
)

var errNotYAML = errors.New("the file is not YAML that seawall can read")

// Source is the text of a file that was decoded.
type Source []byte

// Line returns the line of the value at a path such as "$.steps[2]", or 1 if there is none.
func (s Source) Line(path string) int {
	if parsed, err := yaml.PathString(path); err == nil {
		if node, err := parsed.ReadNode(bytes.NewReader(s)); err == nil && node != nil {
			return node.GetToken().Position.Line
		}
	}
	return 1
}

// CheckScalars refuses a number or a truth value that would read otherwise as a text than it is written, such as 007.
func (s Source) CheckScalars() error {
	for _, t := range lexer.Tokenize(string(s)) {
		var text string
		switch t.Type {
		case token.IntegerType, token.OctetIntegerType, token.HexIntegerType, token.BinaryIntegerType, token.FloatType, token.BoolType:
			if yaml.Unmarshal([]byte(t.Value), &text) == nil && text != t.Value {
				return fmt.Errorf("line %d: YAML would change how this value is written; put it in quotes", t.Position.Line)
			}
		}
	}
	return nil
}

// Decode reads one document of a format's version into a struct. An unknown key is an error.
func Decode[T any](in io.Reader, version int, into *T) (_ Source, err error) {
	defer func() {
		if recover() != nil { // the YAML decoder panics on some tagged values
			err = errNotYAML
		}
	}()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(in, maxSize+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, errors.New("the file is limited to 1 MiB")
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte(":\u00a0"), []byte(": ")) // as copied from a web page
	if err := checkDepth(string(text)); err != nil {
		return nil, err
	}
	// The version comes first: a newer file has keys that this one would call unknown.
	var head struct {
		Version *int `yaml:"version"`
	}
	if yaml.Unmarshal(text, &head) == nil && head.Version != nil && *head.Version != version {
		return nil, fmt.Errorf("the file has version %d, and this seawall reads version %d", *head.Version, version)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text), yaml.DisallowUnknownField())
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return nil, explain(err)
	}
	if err := decoder.Decode(new(T)); !errors.Is(err, io.EOF) {
		return nil, errors.New("the file has more than one YAML document; remove the --- between them")
	}
	return text, nil
}

func checkDepth(text string) error {
	depth := 0
	for _, t := range lexer.Tokenize(text) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if depth > maxDepth || t.Type == token.SequenceEntryType && t.Position.Column > 2*maxDepth {
			return fmt.Errorf("line %d: it is nested too deeply", t.Position.Line)
		}
	}
	return nil
}

// explain gives the line but not its text, which may hold a secret.
func explain(err error) error {
	var located yaml.Error
	if !errors.As(err, &located) || located.GetToken() == nil {
		return errNotYAML
	}
	message := located.GetMessage()
	switch {
	case strings.Contains(message, "alias"):
		message = `a value that starts with * needs quotes, as in "*.example.com"`
	case strings.Contains(message, "mapping was used where"), strings.Contains(message, "cannot unmarshal map"):
		message = `the value has the wrong type for its key; text that starts with { needs quotes, as in "{{name}}"`
	case strings.Contains(message, `'\t'`), strings.Contains(message, "'\t'"):
		message = "YAML is indented with spaces, not tabs"
	case strings.Contains(message, "sequence is expected"):
		message = "a list is expected here, as in [a, b]"
	case strings.Contains(message, "cannot unmarshal"):
		message = "the value has the wrong type for its key"
	}
	return fmt.Errorf("line %d: %s", located.GetToken().Position.Line, message)
}
