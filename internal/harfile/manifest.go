package harfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp/syntax"
	"slices"

	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/version"
)

const (
	manifestFormat  = "seawall-har-manifest"
	manifestVersion = 2
	maxManifestSize = 32 << 20
	maxOverruled    = 20_000
)

// Manifest ties a redacted file to the policy that it was redacted under. It
// holds no hash of the input or of a secret, against which a guess could be
// checked.
type Manifest struct {
	Format         string  `json:"format"`
	Version        int     `json:"version"`
	SeawallVersion string  `json:"seawall_version"`
	SHA256         string  `json:"sha256"`
	Policy         Policy  `json:"policy"`
	PolicySHA256   string  `json:"policy_sha256"`
	Counts         Summary `json:"counts"`
	// These two came with version 2.
	Review  *Review  `json:"review,omitempty"`
	SignOff *SignOff `json:"sign_off,omitempty"`

	text []byte // as it was read, which is what a signature covers
}

// Review is what a reviewer's decisions did to a file.
type Review struct {
	Decisions []Decision `json:"decisions"`
	Dropped   int        `json:"entries_dropped"`
	// Overruled lists the places at which the file holds what the firewall would redact.
	Overruled []Finding `json:"overruled,omitempty"`
}

// Policy is all that decided a redaction. Its hash is that of its JSON, so a
// field added later must be omitted when it is empty.
type Policy struct {
	Firewall redact.Policy `json:"firewall"`
	Options
}

// newPolicy leaves out the patterns that spell a value out, since such a
// pattern is the very secret that it removes.
func newPolicy(firewall redact.Policy, options Options) Policy {
	firewall.Patterns = slices.Clone(firewall.Patterns)
	for i, pattern := range firewall.Patterns {
		if re, err := syntax.Parse(pattern, syntax.Perl); err != nil || spelledOut(re) {
			firewall.Patterns[i] = redact.Marker
		}
	}
	return Policy{firewall, options}
}

// spelledOut reports whether re names values, not a shape: nothing in it
// repeats or stands for a range of characters.
func spelledOut(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		return false
	case syntax.OpCharClass:
		size := 0
		for i := 0; i < len(re.Rune); i += 2 {
			size += int(re.Rune[i+1]-re.Rune[i]) + 1
		}
		return size < 10
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !spelledOut(sub) })
}

// Hash returns the SHA-256 of the policy's compact JSON.
func (p Policy) Hash() string {
	digest := sha256.New()
	enc := json.NewEncoder(digest)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(p) // strings and booleans always encode
	return hex.EncodeToString(digest.Sum(nil))
}

var errNoOutput = errors.New("a scan writes no HAR, so it has no manifest")

// WriteManifest writes the manifest of the redacted file.
func (r *Result) WriteManifest(w io.Writer) error {
	if r.SHA256 == "" {
		return errNoOutput
	}
	m := Manifest{
		Format: manifestFormat, SeawallVersion: version.String(), SHA256: r.SHA256, Policy: r.Policy, PolicySHA256: r.Policy.Hash(), Counts: r.Summary,
	}
	if len(r.Decisions) > 0 {
		if r.MoreOverruled {
			return fmt.Errorf("the decisions keep values at more than %d places, which a manifest cannot list; declare those names harmless in the policy", maxOverruled)
		}
		m.Review = &Review{Decisions: r.Decisions, Dropped: r.Dropped, Overruled: slices.Clone(r.Overruled)}
		for i := range m.Review.Overruled {
			m.Review.Overruled[i].Request = ""
		}
	}
	return m.write(w)
}

// write gives the manifest the lowest version that holds it, so that an older seawall reads what it can.
func (m Manifest) write(w io.Writer) error {
	if m.Version = 1; m.Review != nil || m.SignOff != nil {
		m.Version = 2
	}
	return writeIndented(w, m)
}

func writeIndented[T any](w io.Writer, value T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}

// readVersioned returns the text of one of our JSON files, if it is of that format and no newer than we know.
func readVersioned(in io.Reader, what, format string, latest int, writer string) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(asUTF8(in), maxManifestSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxManifestSize {
		return nil, fmt.Errorf("not a %s: it is larger than %d MiB", what, maxManifestSize>>20)
	}
	// A newer file may differ in anything but these two.
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	err = json.Unmarshal(text, &head)
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("not a %s: it is not valid JSON (byte %d)", what, syntaxErr.Offset)
	}
	if err != nil || head.Format != format || head.Version < 1 {
		return nil, fmt.Errorf("not a %s: give the file that %s wrote", what, writer)
	}
	if head.Version > latest {
		return nil, fmt.Errorf("the %s has version %d, and this seawall reads up to version %d: upgrade seawall", what, head.Version, latest)
	}
	return text, nil
}

// ReadManifest reads a manifest of this version or an older one.
func ReadManifest(in io.Reader) (*Manifest, error) {
	var exact bytes.Buffer
	text, err := readVersioned(io.TeeReader(in, &exact), "manifest", manifestFormat, manifestVersion, "`seawall har redact --manifest`")
	if err != nil {
		return nil, err
	}
	m := Manifest{text: exact.Bytes()}
	if err := json.Unmarshal(text, &m); err != nil {
		return nil, fmt.Errorf("the manifest is damaged: %w", err)
	}
	if len(m.SHA256) != 2*sha256.Size {
		return nil, errors.New(`the manifest is damaged: "sha256" is not a SHA-256`)
	}
	if m.Review != nil {
		if err := checkDecisions(m.Review.Decisions); err != nil {
			return nil, fmt.Errorf("the manifest is damaged: %w", err)
		}
	}
	return &m, nil
}
