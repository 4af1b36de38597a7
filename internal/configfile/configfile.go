// Package configfile reads seawall's YAML configuration.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/protocol"
)

const (
	version = 1
	maxSize = 1 << 20
	// maxDepth is far above what the format needs. The YAML parser's cost grows with its square.
	maxDepth = 100
)

var errNotYAML = errors.New("the file is not YAML that seawall can read")

// File is a configuration file.
type File struct {
	Version  int             `yaml:"version"`
	Firewall firewall.Policy `yaml:"firewall"`
	Network  struct {
		Allow   addresses         `yaml:"allow"`
		Deny    addresses         `yaml:"deny"`
		Proxies map[string]string `yaml:"proxies"`
	} `yaml:"network"`
	Approve     protocol.Approve  `yaml:"approve"`
	Secrets     map[string]secret `yaml:"secrets"`
	Providers   []provider        `yaml:"providers"`
	MaxSessions int               `yaml:"max_sessions"`

	dir string // that relative paths start from
}

// addresses is a list of hosts or URLs.
type addresses []address

// address mends a fault of the YAML parser, which inside braces takes an unquoted host:port for a key and its value.
type address string

func (a *address) UnmarshalYAML(decode func(any) error) error {
	err := decode((*string)(a))
	if pair := map[string]string{}; err != nil && decode(&pair) == nil && len(pair) == 1 {
		for host, port := range pair {
			*a, err = address(host+":"+port), nil
		}
	}
	return err
}

func (list addresses) texts() (texts []string) {
	for _, a := range list {
		texts = append(texts, string(a))
	}
	return texts
}

type provider struct {
	Name        string `yaml:"name"`
	URL         string `yaml:"url"`
	MaxSessions int    `yaml:"max_sessions"`
	Priority    int    `yaml:"priority"`
	Network     string `yaml:"network"`
}

// Load reads a file. No path gives the defaults.
func Load(path string) (*File, error) {
	if path == "" {
		return &File{}, nil
	}
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	defer in.Close()
	f, err := parse(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.dir = filepath.Dir(path)
	return f, nil
}

func parse(in io.Reader) (f *File, err error) {
	defer func() {
		if recover() != nil { // the YAML decoder panics on some tagged values
			f, err = nil, errNotYAML
		}
	}()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(in, maxSize+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, errors.New("a config file is limited to 1 MiB")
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
	f = &File{}
	decoder := yaml.NewDecoder(bytes.NewReader(text), yaml.DisallowUnknownField())
	if err := decoder.Decode(f); err != nil && !errors.Is(err, io.EOF) {
		return nil, explain(err)
	}
	if err := decoder.Decode(&File{}); !errors.Is(err, io.EOF) {
		return nil, errors.New("the file has more than one YAML document; remove the --- between them")
	}
	return f, nil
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
	case strings.Contains(message, `'\t'`), strings.Contains(message, "'\t'"):
		message = "YAML is indented with spaces, not tabs"
	case strings.Contains(message, "sequence is expected"):
		message = "a list is expected here, as in [a, b]"
	case strings.Contains(message, "cannot unmarshal"):
		message = "the value has the wrong type for its key"
	}
	return fmt.Errorf("line %d: %s", located.GetToken().Position.Line, message)
}
