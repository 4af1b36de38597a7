package harfile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp/syntax"
	"slices"

	"github.com/seawall/seawall/internal/humanize"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/version"
)

const (
	manifestFormat  = "seawall-har-manifest"
	manifestVersion = 1
	maxManifestSize = 4 << 20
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
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(Manifest{manifestFormat, manifestVersion, version.String(), r.SHA256, r.Policy, r.Policy.Hash(), r.Summary})
}

// ReadManifest reads a manifest of this version or an older one.
func ReadManifest(in io.Reader) (*Manifest, error) {
	text, err := io.ReadAll(io.LimitReader(asUTF8(in), maxManifestSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxManifestSize {
		return nil, fmt.Errorf("not a manifest: it is larger than %d MiB", maxManifestSize>>20)
	}
	// A newer manifest may differ in anything but these two.
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	err = json.Unmarshal(text, &head)
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("not a manifest: it is not valid JSON (byte %d)", syntaxErr.Offset)
	}
	if err != nil || head.Format != manifestFormat || head.Version < 1 {
		return nil, errors.New("not a manifest: give the file that `seawall har redact --manifest` wrote")
	}
	if head.Version > manifestVersion {
		return nil, fmt.Errorf("the manifest has version %d, and this seawall reads up to version %d: upgrade seawall", head.Version, manifestVersion)
	}
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return nil, fmt.Errorf("the manifest is damaged: %w", err)
	}
	if len(m.SHA256) != 2*sha256.Size {
		return nil, errors.New(`the manifest is damaged: "sha256" is not a SHA-256`)
	}
	return &m, nil
}

// ErrNotVerified is wrapped by the error of a verification that ran and failed.
var ErrNotVerified = errors.New("not verified")

// Verify checks that in is the file that m describes, and that redacting it
// again under m's policy would change nothing. It returns the scan's result
// whenever it got as far as scanning.
func (m *Manifest) Verify(ctx context.Context, in io.Reader) (*Result, error) {
	if m.Policy.Hash() != m.PolicySHA256 {
		return nil, fmt.Errorf("%w: the manifest's policy does not match its hash", ErrNotVerified)
	}
	firewall := m.Policy.Firewall
	firewall.Patterns = slices.DeleteFunc(slices.Clone(firewall.Patterns), func(p string) bool { return p == redact.Marker })
	engine, err := redact.New(firewall)
	if err != nil {
		return nil, fmt.Errorf("the manifest's policy: %w", err)
	}

	src, err := newSource(in)
	if err != nil {
		return nil, err
	}
	defer src.close()
	first, err := src.open()
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, &meter{ctx: ctx, in: first})
	if err != nil {
		return nil, err
	}
	if hex.EncodeToString(digest.Sum(nil)) != m.SHA256 {
		return nil, fmt.Errorf("%w: the file is not the one in the manifest: its SHA-256 differs (even saving it with other line ends changes that)", ErrNotVerified)
	}

	src.size = size
	options := m.Policy.Options
	options.Pseudonyms = false
	r, err := Job{Engine: engine, Options: options}.run(ctx, src, nil)
	if err != nil {
		return nil, err
	}
	r.Policy, r.SHA256 = m.Policy, m.SHA256
	switch found := r.Summary; {
	case found.Findings > 0:
		err = fmt.Errorf("%w: the file matches the manifest, but still holds %s", ErrNotVerified, humanize.Count(found.Findings, "secret"))
	case found.Withheld > 0:
		err = fmt.Errorf("%w: the file matches the manifest, but holds %s that its policy withholds", ErrNotVerified, humanize.Count(found.Withheld, "body"))
	case found.Entries != m.Counts.Entries:
		err = fmt.Errorf("%w: the file has %s, and the manifest counts %d", ErrNotVerified, humanize.Count(found.Entries, "entry"), m.Counts.Entries)
	case found.NotInspected != m.Counts.NotInspected:
		err = fmt.Errorf("%w: the file has %s not inspected, and the manifest counts %d", ErrNotVerified, humanize.Count(found.NotInspected, "body"), m.Counts.NotInspected)
	}
	return r, err
}
