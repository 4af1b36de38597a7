package configfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/seawall/seawall/tabs"
)

type secret struct {
	Env      string     `yaml:"env"`
	File     string     `yaml:"file"`
	Command  []string   `yaml:"command"`
	Origins  addresses  `yaml:"origins"`
	Kind     string     `yaml:"kind"`
	From     addresses  `yaml:"from"`
	Generate *generator `yaml:"generate"`
	Store    *store     `yaml:"store"`
	Username string     `yaml:"username"`
	Ask      bool       `yaml:"ask"`
}

type generator struct {
	Length  int     `yaml:"length"`
	Symbols *string `yaml:"symbols"`
}

type store struct {
	File    string   `yaml:"file"`
	Command []string `yaml:"command"`
}

// secret converts an entry. The vault checks how its parts fit together.
func (f *File) secret(name string, s secret) (tabs.Secret, error) {
	source, sourceErr := f.source(s)
	store, storeErr := f.store(s.Store)
	return tabs.Secret{
		Name: name, Kind: tabs.SecretKind(strings.ToLower(s.Kind)), Origins: s.Origins.texts(), Source: source,
		From: s.From.texts(), Generate: (*tabs.SecretGenerator)(s.Generate), Store: store, Username: s.Username, Ask: s.Ask,
	}, errors.Join(sourceErr, storeErr)
}

func (f *File) source(s secret) (tabs.SecretSource, error) {
	var sources []tabs.SecretSource
	if s.Env != "" {
		sources = append(sources, tabs.EnvSecret(s.Env))
	}
	if s.File != "" {
		path, err := f.path(s.File)
		if err != nil {
			return nil, err
		}
		sources = append(sources, tabs.FileSecret(path))
	}
	if len(s.Command) > 0 {
		sources = append(sources, tabs.CommandSecret(s.Command[0], s.Command[1:]...))
	}
	switch {
	case len(sources) == 1:
		return sources[0], nil
	case len(sources) > 1:
		return nil, errors.New("it needs exactly one of env, file and command")
	case len(s.From) == 0 && s.Generate == nil && !s.Ask:
		return nil, errors.New("it needs exactly one of env, file and command, or else from, generate or ask")
	}
	return nil, nil
}

func (f *File) store(s *store) (tabs.SecretStore, error) {
	switch {
	case s == nil:
		return nil, nil
	case (s.File == "") == (len(s.Command) == 0):
		return nil, errors.New("its store needs exactly one of file and command")
	case s.File == "":
		return tabs.CommandStore(s.Command[0], s.Command[1:]...), nil
	}
	path, err := f.path(s.File)
	return tabs.FileStore(path), err
}

// path resolves a path against the home folder if it starts with ~/, and else against the config's folder.
func (f *File) path(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(f.dir, path), nil
}
