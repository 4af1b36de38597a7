package har

import (
	"context"
	"errors"
	"io"

	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/review"
)

// Decisions are what a reviewer decided on the page of [StartReview]. They hold no secret.
type Decisions struct{ inner *harfile.Decisions }

// ReadDecisions reads the file that a review saves.
func ReadDecisions(r io.Reader) (*Decisions, error) {
	d, err := harfile.ReadDecisions(r)
	if err != nil {
		return nil, err
	}
	return &Decisions{d}, nil
}

// Group is what a redaction leaves under one name in one place. It holds no value.
type Group struct {
	// Kind is "opaque", "personal", "header", "parameter", "uninspected", "withheld" or "host".
	Kind string `json:"kind"`
	// Place is a part of an entry, such as "request header".
	Place string `json:"place,omitempty"`
	// Name is that of a header, parameter or key, or a body's media type.
	Name string `json:"name,omitempty"`
	// Host is set for a third party, whose names are one group and are listed in Names.
	Host   string   `json:"host,omitempty"`
	Names  []string `json:"names,omitempty"`
	Reason string   `json:"reason"`
	// Count is how often it occurs, and FirstEntry where first, from 1.
	Count      int `json:"count"`
	FirstEntry int `json:"first_entry"`
}

// Remaining lists what [Redact] would leave that a reviewer should look at, the most suspect first.
func Remaining(ctx context.Context, src io.Reader, opts Options) ([]Group, error) {
	job, err := opts.job()
	if err != nil {
		return nil, err
	}
	job.Survey = &harfile.Survey{}
	if _, err := export(job.Run(ctx, src, nil)); err != nil {
		return nil, err
	}
	remaining, _ := job.Survey.Groups()
	return convert(remaining, func(g harfile.Group) Group {
		return Group{g.Kind, g.Place, g.Name, g.Host, g.Names, g.Reason, g.Count, g.Entry}
	}), nil
}

// Review is a review page that is being served.
type Review struct{ inner *review.Server }

// StartReview serves a page on loopback on which a person reviews the HAR at path, until Close. Their decisions are
// saved in the file decisions, which may exist, in the place of opts.Decisions. The page's Export writes all of out.
func StartReview(ctx context.Context, path, decisions string, out Files, opts Options) (*Review, error) {
	if decisions == "" || out.HAR == "" || out.Report == "" || out.Manifest == "" {
		return nil, errors.New("har: a review needs a name for the decisions, and for each of Files")
	}
	server, err := review.Start(ctx, review.Config{
		Input: path, Decisions: decisions, Output: harfile.Paths(out), Policy: redact.Policy(opts.Policy), Options: opts.inner(), Progress: opts.Progress,
	})
	if _, err = export(nil, err); err != nil {
		return nil, err
	}
	return &Review{server}, nil
}

// URL opens the page. It holds a credential with which the raw file can be read.
func (r *Review) URL() string { return r.inner.URL }

// Close stops serving. Every decision has been saved already.
func (r *Review) Close() error { return r.inner.Close() }
