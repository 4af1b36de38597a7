// Package configfile reads seawall's YAML configuration.
package configfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/yamlfile"
	"github.com/seawall/seawall/protocol"
)

const version = 1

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

	WebDriver    bool           `yaml:"webdriver"`
	Capabilities map[string]any `yaml:"capabilities"` // each server defines its own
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

func parse(in io.Reader) (*File, error) {
	f := &File{}
	if _, err := yamlfile.Decode(in, version, f); err != nil {
		return nil, err
	}
	return f, nil
}
