package harfile

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/internal/redact"
)

const readSize = 256 << 10

// Options say how far a redaction goes, beyond the firewall's policy.
type Options struct {
	KeepBinary bool `json:"keep_binary"`
	DropBodies bool `json:"drop_bodies"`
	Pseudonyms bool `json:"pseudonyms"`
}

// A Job redacts one file.
type Job struct {
	// Engine supplies the policy and what is already known. What the file
	// teaches stays with the job.
	Engine *redact.Engine
	Options
	// Progress, if not nil, is told how many bytes have been read of how many,
	// over both passes. The total is 0 while it is not known.
	Progress func(done, total int64)

	// Decisions are a reviewer's.
	Decisions []Decision
	// Survey, if not nil, gathers what remains and what was removed.
	Survey *Survey

	limit int64 // MaxEntrySize, unless a test lowers it
	rules *rules
}

// Run reads in twice, and writes the redacted HAR to out, or nowhere if out is
// nil. Nothing is written until all of in has been found to be a HAR.
func (j Job) Run(ctx context.Context, in io.Reader, out io.Writer) (*Result, error) {
	src, err := newSource(in)
	if err != nil {
		return nil, err
	}
	defer src.close()
	return j.run(ctx, src, out)
}

func (j Job) run(ctx context.Context, src *source, out io.Writer) (*Result, error) {
	if j.KeepBinary && j.DropBodies {
		return nil, errors.New("binary bodies cannot be both kept and dropped: choose one")
	}
	if j.limit == 0 {
		j.limit = MaxEntrySize
	}
	tally := newTally(j.Engine.Policy(), j.Options)
	plain := &redact.PlainBodies{}
	if j.Survey != nil {
		plain = &j.Survey.plain
	}
	var err error
	if j.rules, j.Engine, err = newRules(j.Engine, j.Decisions, plain); err != nil {
		return nil, err
	}
	var names *pseudonyms
	if j.Pseudonyms {
		names = &pseudonyms{numbers: map[string]int{}}
	}
	cuts := &layout{limit: j.limit}
	m := &meter{ctx: ctx, progress: j.Progress, total: 2 * src.size}
	recording := sha256.New()
	learned, err := pass(src, m, j.learning(cuts, names, recording))
	if err != nil {
		return nil, err
	}
	tally.result.Recording = hex.EncodeToString(recording.Sum(nil)[:8])
	if j.rules != nil {
		if err := j.rules.settle(j.Decisions, tally.result.Recording, j.Engine); err != nil {
			return nil, err
		}
		tally.result.Decisions, tally.result.Skipped = j.rules.applied, len(j.Decisions)-len(j.rules.applied)
	}
	j.Survey.begin(j.Engine)
	m.total = 2 * m.done

	digest := sha256.New()
	var buffered *bufio.Writer
	if out != nil {
		buffered = bufio.NewWriterSize(io.MultiWriter(out, digest), readSize)
	}
	redacted, err := pass(src, m, j.redacting(cuts, names, tally, buffered))
	if err != nil {
		return nil, err
	}
	if redacted != learned {
		return nil, errChanged
	}
	if out != nil {
		if err := buffered.Flush(); err != nil {
			return nil, err
		}
		tally.result.SHA256 = hex.EncodeToString(digest.Sum(nil))
	}
	return tally.finish(), nil
}

// pass takes one reading of src through s, and returns a checksum of what it read.
func pass(src *source, m *meter, s stage) (uint32, error) {
	in, err := src.open()
	if err != nil {
		return 0, err
	}
	m.in, m.sum = in, 0
	err = s.run(m.ctx, asUTF8(m))
	if bad, ok := errors.AsType[*InputError](err); ok {
		if again, err := src.open(); err == nil {
			bad.locate(asUTF8(again))
		}
	}
	return m.sum, err
}

func workers() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

// asUTF8 takes off a byte order mark, and decodes the UTF-16 that it may announce.
func asUTF8(in io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(in, readSize), unicode.BOMOverride(transform.Nop))
}

// A meter counts and checksums what is read through it.
type meter struct {
	ctx         context.Context
	in          io.Reader
	sum         uint32
	progress    func(done, total int64)
	done, total int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	m.sum = crc32.Update(m.sum, crc32.IEEETable, p[:n])
	m.done += int64(n)
	if m.progress != nil && n > 0 {
		m.progress(m.done, m.total)
	}
	return n, err
}
