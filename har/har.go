// Package har redacts HTTP Archives (HAR 1.1 and 1.2) from any exporter, and
// gives a reviewer proof: a report to read, and a manifest that ties the file
// to it. It needs no browser. Start with [Redact]; [Scan] and [Verify] check a file.
// For a reviewer there are [Remaining], [StartReview] and [Sign].
//
// A file is streamed twice, first to learn its secrets and then to replace
// them, so a token is also gone from entries that come before the one that
// showed it to be a token. Unknown fields, key order and numbers are kept.
// docs/har.md describes what is redacted, and the manifest's format.
package har

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/redact"
)

// Options tune a redaction or a scan. The zero value applies the built-in
// rules and withholds binary bodies.
type Options struct {
	// Policy adds to the built-in rules.
	Policy firewall.Policy
	// KeepBinary leaves binary bodies in the file, uninspected.
	KeepBinary bool
	// DropBodies withholds every body and WebSocket message. It cannot be
	// combined with KeepBinary.
	DropBodies bool
	// Pseudonyms gives equal secrets the same "[REDACTED:n]". They are numbered
	// in the order met, so a number says nothing about its secret.
	Pseudonyms bool
	// Decisions, if not nil, are applied, with the options that they were made under. Those on a name, a host or a
	// kind of body hold for any file, and the others only for the one that was reviewed.
	Decisions *Decisions
	// Progress, if not nil, is told how many bytes have been read of how many,
	// over both passes. The total is 0 while it is not known. Calls never overlap.
	Progress func(done, total int64)
}

func (o Options) job() (harfile.Job, error) {
	job, err := harfile.NewJob(redact.Policy(o.Policy), o.inner(), cmp.Or(o.Decisions, &Decisions{}).inner)
	job.Progress = o.Progress
	return job, err
}

func (o Options) inner() harfile.Options {
	return harfile.Options{KeepBinary: o.KeepBinary, DropBodies: o.DropBodies, Pseudonyms: o.Pseudonyms}
}

// Redact reads a HAR from src and writes it to dst without its secrets, as
// indented UTF-8.
//
// If src cannot seek, it is spooled to a temporary file, encrypted under a key
// held in memory. If src is not a HAR, is cut off, or has an entry of more than
// 256 MiB, the error is an [*InputError] and nothing is written.
func Redact(ctx context.Context, dst io.Writer, src io.Reader, opts Options) (*Result, error) {
	job, err := opts.job()
	if err != nil {
		return nil, err
	}
	return export(job.Run(ctx, src, dst))
}

// Files name what [RedactFile] writes. Report and Manifest may be left empty.
type Files struct {
	HAR, Report, Manifest string
}

// RedactFile is [Redact] from the file at path to files with mode 0600. None
// of them appears unless all are complete. out.HAR may be path itself.
func RedactFile(ctx context.Context, path string, out Files, opts Options) (*Result, error) {
	if out.HAR == "" {
		return nil, errors.New("har: Files.HAR is empty: name the file to write")
	}
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return Save(ctx, nil, in, out, opts)
}

// Save is [RedactFile] from a reader. If out.HAR is empty, the redacted HAR is
// written to dst instead. If src is an [io.Closer], it is closed once it has
// been read, so that out.HAR can replace the file behind it.
func Save(ctx context.Context, dst io.Writer, src io.Reader, out Files, opts Options) (*Result, error) {
	if out.HAR == "" && dst == nil {
		return nil, errors.New("har: Files.HAR is empty and dst is nil: give one of them")
	}
	job, err := opts.job()
	if err != nil {
		return nil, err
	}
	return export(job.Save(ctx, src, harfile.Paths(out), dst))
}

// Scan reports what [Redact] would do to src. Finding secrets is not an error:
// look at Counts.Findings.
func Scan(ctx context.Context, src io.Reader, opts Options) (*Result, error) {
	return Redact(ctx, nil, src, opts)
}

// ErrNotVerified is wrapped by the error of a [Verify] that ran and failed, as
// opposed to one that could not read its input.
var ErrNotVerified = harfile.ErrNotVerified

// Verify checks that src is, byte for byte, the file that the manifest was
// written for, and that it scans clean under the manifest's policy. If the file
// matches but is not clean, the scan's result comes with the error.
func Verify(ctx context.Context, src, manifest io.Reader) (*Result, error) {
	m, err := ReadManifest(manifest)
	if err != nil {
		return nil, err
	}
	return m.Verify(ctx, src)
}

// Manifest ties a redacted file to the policy that it was redacted under.
type Manifest struct {
	// SHA256 is the hash of the redacted file, and PolicySHA256 that of the policy, in hex.
	SHA256, PolicySHA256 string
	// Counts are those of the redaction.
	Counts Counts

	inner harfile.Manifest
}

// ReadManifest reads what [Result.WriteManifest] wrote, in this version or an older one.
func ReadManifest(r io.Reader) (*Manifest, error) {
	m, err := harfile.ReadManifest(r)
	if err != nil {
		return nil, err
	}
	return &Manifest{m.SHA256, m.PolicySHA256, Counts(m.Counts), *m}, nil
}

// Verify is [Verify] against the manifest as it was read, whatever has since been done to m's fields.
func (m *Manifest) Verify(ctx context.Context, src io.Reader) (*Result, error) {
	return m.VerifyWith(ctx, src, VerifyOptions{})
}

// VerifyOptions add to a verification.
type VerifyOptions struct {
	// Policy, if not nil, is one under which the file must scan clean too.
	Policy *firewall.Policy
	// Progress is as in [Options].
	Progress func(done, total int64)
}

// VerifyWith is [Manifest.Verify] with options.
func (m *Manifest) VerifyWith(ctx context.Context, src io.Reader, opts VerifyOptions) (*Result, error) {
	return export(m.inner.Verify(ctx, src, (*redact.Policy)(opts.Policy), opts.Progress))
}

// InputError says why the input is not a usable HAR, and where. It quotes
// nothing from the input.
type InputError struct {
	Cause        string
	Entry        int // counted from 1; 0 outside the entries
	Line, Column int // counted from 1, the column in characters
}

func (e *InputError) Error() string {
	return (&harfile.InputError{Cause: e.Cause, Entry: e.Entry, Line: e.Line, Column: e.Column}).Error()
}
