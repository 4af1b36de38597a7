// Package review serves the page on which a person goes through a HAR, decides, and exports it.
package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/redact"
)

// MaxFile is the size of the largest file that can be reviewed. The raw file and its redaction are held in memory.
const MaxFile = 1 << 30

// Config says what to review.
type Config struct {
	Input, Decisions string
	Output           harfile.Paths
	Policy           redact.Policy
	Options          harfile.Options
	Progress         func(done, total int64)
}

// review is a file under review. Each decision redacts it anew, so what the page shows is what an export writes.
type review struct {
	config Config
	raw    []byte

	mu     sync.Mutex
	job    harfile.Job
	saved  []byte // the file of decisions, as we last saw it
	survey harfile.Survey
	view   view
}

// view is a redaction, with what the page shows of it.
type view struct {
	clean              []byte
	result             *harfile.Result
	rows               []harfile.Row
	remaining, removed []harfile.Group
}

func open(ctx context.Context, config Config) (*review, error) {
	paths := []string{config.Input, config.Decisions, config.Output.HAR, config.Output.Report, config.Output.Manifest}
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(other string) bool { return harfile.SamePath(other, path) }) {
			return nil, fmt.Errorf("%s is named twice; the input, the decisions, the redacted HAR, the report and the manifest each need a file of their own", path)
		}
	}
	info, err := os.Stat(config.Input)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxFile {
		return nil, fmt.Errorf("%s cannot be reviewed: that takes a file of at most 1 GiB", config.Input)
	}
	r := &review{config: config}
	var decisions *harfile.Decisions
	if r.saved, err = os.ReadFile(config.Decisions); err == nil {
		decisions, err = harfile.ReadDecisions(bytes.NewReader(r.saved))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", config.Decisions, err)
	}
	if r.job, err = harfile.NewJob(config.Policy, config.Options, decisions); err != nil {
		return nil, err
	}
	if r.raw, err = os.ReadFile(config.Input); err != nil {
		return nil, err
	}
	first := r.job
	first.Progress = config.Progress
	r.view, err = r.redact(ctx, first)
	return r, err
}

func (r *review) redact(ctx context.Context, job harfile.Job) (v view, err error) {
	clean := bytes.NewBuffer(make([]byte, 0, max(len(r.raw), len(r.view.clean))+1<<16))
	job.Survey = &r.survey
	if v.result, err = job.Run(ctx, bytes.NewReader(r.raw), clean); err != nil {
		return v, err
	}
	v.clean, v.rows = clean.Bytes(), r.survey.Entries
	v.remaining, v.removed = r.survey.Groups()
	return v, nil
}

// setDecisions applies a list and saves it, or changes nothing.
func (r *review) setDecisions(ctx context.Context, list []harfile.Decision) error {
	job := r.job
	job.Decisions = list
	next, err := r.redact(ctx, job)
	if err == nil {
		err = r.save(job)
	}
	if err == nil {
		r.job, r.view = job, next
	}
	return err
}

func (r *review) save(job harfile.Job) error {
	if now, _ := os.ReadFile(r.config.Decisions); !bytes.Equal(now, r.saved) {
		return fmt.Errorf("%s has been changed by something else; start the review again", r.config.Decisions)
	}
	var text bytes.Buffer
	if err := (harfile.Decisions{Settings: job.Settings(), List: job.Decisions}).Write(&text); err != nil {
		return err
	}
	err := atomicfile.Write(r.config.Decisions, func(w io.Writer) error {
		_, err := w.Write(text.Bytes())
		return err
	})
	if err == nil {
		r.saved = text.Bytes()
	}
	return err
}

// decide adds a decision, in the place of an earlier one about the same thing.
func (r *review) decide(ctx context.Context, d harfile.Decision) error {
	if d.About == harfile.AboutValue || d.About == harfile.AboutEntry {
		d.Recording = r.view.result.Recording
	}
	if err := d.Check(); err != nil {
		return fmt.Errorf("that cannot be decided: %w", err)
	}
	if d.About == harfile.AboutValue && d.Action == harfile.Redact { // its note must not repeat it
		value, err := harfile.Original(r.raw, d.Entry, d.Location)
		if err != nil {
			return err
		}
		if strings.Contains(d.Name+"\n"+d.Place, value) {
			d.Name, d.Place = "", "a key"
		}
	}
	list := slices.DeleteFunc(slices.Clone(r.job.Decisions), func(earlier harfile.Decision) bool {
		earlier.Action = d.Action
		return earlier == d
	})
	if len(list) >= harfile.MaxDecisions {
		return fmt.Errorf("there are %d decisions already", harfile.MaxDecisions)
	}
	return r.setDecisions(ctx, append(list, d))
}

func (r *review) undo(ctx context.Context, d harfile.Decision) error {
	return r.setDecisions(ctx, slices.DeleteFunc(slices.Clone(r.job.Decisions), func(other harfile.Decision) bool { return other == d }))
}

// exported says what an export wrote, and what to run next.
type exported struct {
	Files  []string `json:"files"`
	SHA256 string   `json:"sha256"`
	Sign   string   `json:"sign"`
}

func (r *review) export(ctx context.Context) (exported, error) {
	out := r.config.Output
	if err := r.save(r.job); err != nil {
		return exported{}, err
	}
	result, err := r.job.Save(ctx, bytes.NewReader(r.raw), out, nil)
	if err != nil {
		return exported{}, err
	}
	command := "seawall har sign --manifest " + shellWord(out.Manifest) + " --key ~/.ssh/id_ed25519 --reviewer you@example.com"
	return exported{[]string{out.HAR, out.Report, out.Manifest}, result.SHA256, command}, nil
}

var plainWord = regexp.MustCompile(`^[\w./][\w./-]*$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
