package keyring

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/internal/atomicfile"
)

const (
	// Version 2 adds operator keys and browsers. A file without them is still written as version 1, which 0.1.0 reads.
	formatVersion = 2
	maxFileBytes  = 8 << 20
)

var hashShape = regexp.MustCompile(`^[0-9a-f]{64}$`)

type keyFile struct {
	Version int         `json:"version"`
	Keys    []storedKey `json:"keys"`
}

type storedKey struct {
	Key
	Hash string `json:"sha256"`
}

func load(path string) ([]storedKey, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("key %w: %s; `seawall keys add NAME --keys FILE` creates it", fs.ErrNotExist, path)
	case err != nil:
		return nil, fmt.Errorf("key file: %w", err)
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("key file %s: it must be a regular file of at most 8 MiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("key file: %w", err)
	}
	keys, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("key file %s: %w", path, err)
	}
	return keys, nil
}

// parse reads a key file; an empty one has no keys. It never quotes the data,
// which may be a token that was saved here by mistake.
func parse(data []byte) ([]storedKey, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) != nil || head.Version < 1 {
		return nil, errors.New("it is damaged, or is not the JSON that `seawall keys add` writes")
	}
	if head.Version > formatVersion {
		return nil, fmt.Errorf("it has format version %d, and this seawall reads up to version %d; upgrade seawall", head.Version, formatVersion)
	}
	var file keyFile
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt read_only must not grant more
	if decoder.Decode(&file) != nil {
		return nil, errors.New("it has an unknown or ill-typed field; a key has name, read_only, operator, provider, browser, is_browser, secrets, profiles, created and sha256")
	}
	seen := map[string]bool{}
	for i := range file.Keys {
		k := &file.Keys[i]
		err := k.validate()
		if !hashShape.MatchString(k.Hash) {
			err = errors.New("its sha256 is not 64 hexadecimal digits")
		} else if seen[k.kind()+" "+k.Name] || seen[k.Hash] {
			err = errors.New("it repeats the name or hash of an earlier one")
		}
		if err != nil {
			return nil, fmt.Errorf("key %d: %w", i+1, err)
		}
		seen[k.kind()+" "+k.Name], seen[k.Hash] = true, true
		k.id = hashToken(fmt.Sprintf("%s %q %t %t %t %q %q %q %q", k.Hash, k.Name, k.ReadOnly, k.Operator, k.IsBrowser, k.Browser, k.Provider, k.Secrets, k.Profiles))[:32]
	}
	return file.Keys, nil
}

func save(path string, keys []storedKey) error {
	version := 1
	if slices.ContainsFunc(keys, func(k storedKey) bool { return k.Operator || k.IsBrowser || k.Browser != "" }) {
		version = formatVersion
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(keyFile{version, keys})
	})
}
