package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// Files names the files that Save wrote, relative to their folder.
type Files struct {
	HAR      string `json:"har"`
	Report   string `json:"report"`
	Manifest string `json:"manifest"`
}

// saving is held from when names are chosen until their files exist.
var saving sync.Mutex

// Save writes a redacted HAR into dir, with a report for a reviewer and a manifest.
// name is a plain file name. No file is ever replaced, since a reviewer may have
// signed it off: if the name is taken, a number is added to it.
func (a *Archive) Save(dir, name string) (Files, error) {
	s, recording := a.source()
	return edge.Guard(s, "", func() (Files, error) {
		if err := s.CheckFileName(name); err != nil {
			return Files{}, err
		}
		saving.Lock()
		defer saving.Unlock()
		files := freeNames(dir, strings.TrimSuffix(name, ".har"))
		if err := recording.Save(filepath.Join(dir, files.HAR), filepath.Join(dir, files.Report), filepath.Join(dir, files.Manifest)); err != nil {
			failure := fault.New(fault.Unavailable, "The files could not be written: the output folder may be full or read-only. The capture is still there.")
			return Files{}, edge.WithCause(failure, err)
		}
		return files, nil
	})
}

func freeNames(dir, base string) Files {
	taken := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for n, stem := 2, base; ; n, stem = n+1, fmt.Sprintf("%s-%d", base, n) {
		files := Files{stem + ".har", stem + ".report.html", stem + ".manifest.json"}
		if !slices.ContainsFunc([]string{files.HAR, files.Report, files.Manifest}, taken) {
			return files
		}
	}
}
