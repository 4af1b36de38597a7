package harfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/seawall/seawall/internal/humanize"
	"github.com/seawall/seawall/internal/redact"
)

// ErrNotVerified is wrapped by the error of a verification that ran and failed.
var ErrNotVerified = errors.New("not verified")

// Verify checks that in is the file that m describes, and that redacting it again would change nothing
// but what the reviewer has overruled: under m's policy, and under also if that is not nil.
// It returns the scan's result whenever it got as far as scanning.
func (m *Manifest) Verify(ctx context.Context, in io.Reader, also *redact.Policy, progress func(done, total int64)) (*Result, error) {
	if m.Policy.Hash() != m.PolicySHA256 {
		return nil, fmt.Errorf("%w: the manifest's policy does not match its hash", ErrNotVerified)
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
	if src.size, err = io.Copy(digest, &meter{ctx: ctx, in: first}); err != nil {
		return nil, err
	}
	if hex.EncodeToString(digest.Sum(nil)) != m.SHA256 {
		return nil, fmt.Errorf("%w: the file is not the one in the manifest: its SHA-256 differs (even saving it with other line ends changes that)", ErrNotVerified)
	}
	own := m.Policy.Firewall
	own.Patterns = slices.DeleteFunc(slices.Clone(own.Patterns), func(p string) bool { return p == redact.Marker })
	r, err := m.scan(ctx, src, own, progress, "")
	if err == nil && also != nil {
		r, err = m.scan(ctx, src, *also, progress, " under the policy that you gave")
	}
	return r, err
}

func (m *Manifest) scan(ctx context.Context, src *source, policy redact.Policy, progress func(done, total int64), under string) (*Result, error) {
	j, err := NewJob(policy, m.Policy.Options, nil)
	if err != nil {
		return nil, fmt.Errorf("the manifest's policy: %w", err)
	}
	review := cmp.Or(m.Review, &Review{})
	j.Pseudonyms, j.Progress = false, progress
	j.Decisions = slices.DeleteFunc(slices.Clone(review.Decisions), func(d Decision) bool { return d.Recording != "" })
	r, err := j.run(ctx, src, nil)
	if err != nil {
		return nil, err
	}
	r.Policy, r.SHA256 = m.Policy, m.SHA256
	r.excuse(review.Overruled)
	switch found := r.Summary; {
	case found.Findings > 0:
		err = fmt.Errorf("%w: the file matches the manifest, but still holds %s%s", ErrNotVerified, humanize.Count(found.Findings, "secret"), under)
	case found.Withheld > 0:
		err = fmt.Errorf("%w: the file matches the manifest, but holds %s that its policy withholds", ErrNotVerified, humanize.Count(found.Withheld, "body"))
	case r.Dropped > 0:
		err = fmt.Errorf("%w: the file matches the manifest, but holds %s that its decisions drop", ErrNotVerified, humanize.Count(r.Dropped, "entry"))
	case found.Entries != m.Counts.Entries:
		err = fmt.Errorf("%w: the file has %s, and the manifest counts %d", ErrNotVerified, humanize.Count(found.Entries, "entry"), m.Counts.Entries)
	case found.NotInspected != m.Counts.NotInspected:
		err = fmt.Errorf("%w: the file has %s not inspected, and the manifest counts %d", ErrNotVerified, humanize.Count(found.NotInspected, "body"), m.Counts.NotInspected)
	}
	return r, err
}

// excuse takes from the findings as many at each place as the reviewer has overruled there.
// What a decision on a name keeps must have been listed too, or a manifest could keep it unseen.
func (r *Result) excuse(overruled []Finding) {
	type place struct {
		entry int
		path  string
	}
	left := map[place]int{}
	for _, f := range overruled {
		left[place{f.Entry, f.Place}] += f.Count
	}
	for _, f := range r.Overruled {
		r.Summary.Findings, r.Summary.ByKind[f.Kind] = r.Summary.Findings+f.Count, r.Summary.ByKind[f.Kind]+f.Count
	}
	found := slices.Concat(r.Overruled, r.Findings)
	r.Findings, r.Overruled = nil, overruled
	for _, f := range found {
		excused := max(0, min(f.Count, left[place{f.Entry, f.Place}]))
		left[place{f.Entry, f.Place}] -= excused
		r.Summary.Findings, r.Summary.ByKind[f.Kind] = r.Summary.Findings-excused, r.Summary.ByKind[f.Kind]-excused
		if f.Count -= excused; f.Count > 0 {
			r.Findings = append(r.Findings, f)
		}
	}
}
