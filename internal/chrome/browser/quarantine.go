package browser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/tempdir"
)

// The quotas of a session's quarantine.
const (
	maxQuarantinedFiles = 200
	maxQuarantinedBytes = 1 << 30
)

var errQuota = fmt.Errorf("refused: a session holds at most %d files and %d GiB; open a new session", maxQuarantinedFiles, maxQuarantinedBytes>>30)

// File is a download that is whole. Only its name may be shown.
type File struct {
	Name   string
	Path   string
	Origin string // of the page that it came from
	Size   int64
}

// quarantine is a session's private folder. It is made at first use.
type quarantine struct {
	once    sync.Once
	dir     string
	release func()
	err     error
}

func (q *quarantine) path() (string, error) {
	q.once.Do(func() {
		q.dir, q.release, q.err = tempdir.New("seawall-files-", func(dir string) { _ = os.RemoveAll(dir) })
	})
	return q.dir, q.err
}

func (q *quarantine) remove() {
	if q.once.Do(func() { q.err = os.ErrClosed }); q.release != nil {
		q.release()
	}
}

// TempDir returns a private folder that is removed with the session.
func (s *Session) TempDir() (string, error) { return s.quarantine.path() }

// Files returns the session's downloads, oldest first.
func (s *Session) Files() []File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.downloads.files)
}

// AwaitDownloads waits until no download is running, and reports whether that came in time.
func (s *Session) AwaitDownloads(ctx context.Context, timeout time.Duration) (ended bool) {
	s.awaitFor(ctx, timeout, func() bool {
		ended = !s.downloads.anyRunning(0)
		return ended
	})
	return ended
}

// hasRoom reports whether one more file of that size fits the quotas.
func (l *downloadList) hasRoom(size int64, except string) bool {
	count := len(l.files) + 1
	for _, f := range l.files {
		size += f.Size
	}
	for id, d := range l.running {
		if id != except {
			size, count = size+d.size, count+1
		}
	}
	return count <= maxQuarantinedFiles && size <= maxQuarantinedBytes
}
