package harfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/redact"
)

// Export redacts a raw HAR with all that e knows, and writes it, its report
// and its manifest. No file appears unless all three could be written.
func Export(e *redact.Engine, rawHAR []byte, harPath, reportPath, manifestPath string) (Summary, error) {
	paths := Paths{HAR: harPath, Report: reportPath, Manifest: manifestPath}
	result, err := Job{Engine: e}.Save(context.Background(), bytes.NewReader(rawHAR), paths, nil)
	if err != nil {
		return Summary{}, err
	}
	return result.Summary, nil
}

// Paths name the files of a redaction. An empty path leaves its file out.
type Paths struct{ HAR, Report, Manifest string }

// Save runs the job and writes its files, each atomically and with mode 0600.
// The HAR goes to stdout if it has no path. A path that cannot be written is
// refused before any work is done, and no file appears unless all are complete.
//
// If in is an io.Closer it is closed once read, so that the HAR can replace it.
func (j Job) Save(ctx context.Context, in io.Reader, paths Paths, stdout io.Writer) (*Result, error) {
	if err := paths.check(in, stdout); err != nil {
		return nil, err
	}
	var result *Result
	outputs := []struct {
		path string
		fill func(io.Writer) error
		file *atomicfile.File
	}{
		{path: paths.HAR, fill: func(w io.Writer) (err error) {
			result, err = j.Run(ctx, in, w)
			return err
		}},
		{path: paths.Report, fill: func(w io.Writer) error { return result.WriteReport(w) }},
		{path: paths.Manifest, fill: func(w io.Writer) error { return result.WriteManifest(w) }},
	}
	for i := range outputs {
		if o := &outputs[i]; o.path != "" {
			var err error
			if o.file, err = atomicfile.Create(o.path); err != nil {
				return nil, err
			}
			defer o.file.Discard()
		}
	}
	for i, o := range outputs {
		var err error
		if o.file != nil {
			err = o.fill(o.file)
		} else if i == 0 {
			err = o.fill(stdout)
		}
		if err != nil {
			return nil, err
		}
	}
	if closer, ok := in.(io.Closer); ok {
		_ = closer.Close()
	}
	for _, o := range outputs {
		if o.file != nil {
			if err := o.file.Commit(); err != nil {
				return nil, err
			}
		}
	}
	return result, nil
}

// check refuses paths that would overwrite the input or one another. Only the
// redacted HAR may take the input's place, and only by a rename.
func (p Paths) check(in io.Reader, stdout io.Writer) error {
	input := statOf(in)
	if p.HAR == "" && os.SameFile(input, statOf(stdout)) {
		return errors.New("standard output is the input file; to redact a file in place, name it as the output")
	}
	outputs := []struct{ what, path string }{{"redacted HAR", p.HAR}, {"report", p.Report}, {"manifest", p.Manifest}}
	for i, o := range outputs {
		if i == 0 || o.path == "" {
			continue
		}
		if info, err := os.Stat(o.path); err == nil && os.SameFile(info, input) {
			return fmt.Errorf("the %s would overwrite the input, %s; give it a name of its own", o.what, o.path)
		}
		for _, other := range outputs[:i] {
			if other.path != "" && SamePath(other.path, o.path) {
				return fmt.Errorf("the %s and the %s are both %s; give each a name of its own", other.what, o.what, o.path)
			}
		}
	}
	return nil
}

// statOf describes the regular file behind a reader or writer, if there is one.
func statOf(stream any) fs.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// SamePath compares paths that need not exist yet. It ignores the case of the
// file's name, as Windows and macOS do.
func SamePath(a, b string) bool {
	dirA, _ := os.Stat(filepath.Dir(a))
	dirB, _ := os.Stat(filepath.Dir(b))
	return os.SameFile(dirA, dirB) && strings.EqualFold(filepath.Base(a), filepath.Base(b))
}
