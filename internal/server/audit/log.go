package audit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// maxBacklog bounds the records held while the log cannot be written. Ready
// stops new calls then, so only those in flight add to them.
const maxBacklog = 256

// Log appends records to a file. It is safe for concurrent use.
type Log struct {
	path string
	lock *flock.Flock

	mu      sync.Mutex
	file    *os.File // nil once closed
	out     io.Writer
	opened  fs.FileInfo
	chain   chain
	size    int64 // where the last good write ended
	partial bool  // a failed write may have left bytes past size
	backlog []Record
}

// Open creates the log at path, or verifies it and continues its chain.
func Open(path string) (*Log, error) {
	l, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("audit log %s: %w", path, err)
	}
	return l, nil
}

func open(path string) (*Log, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, cause(err)
	}
	lockPath := path
	if runtime.GOOS == "windows" {
		lockPath += ".lock" // there a lock would shut out readers too
	}
	l := &Log{path: path, lock: flock.New(lockPath), file: file, out: file}
	if err := l.resume(); err != nil {
		return nil, errors.Join(err, l.lock.Close(), file.Close())
	}
	return l, nil
}

func (l *Log) resume() error {
	locked, err := l.lock.TryLock()
	if err != nil {
		return cause(err)
	}
	if !locked {
		return errors.New("another process is writing to it; give each its own file")
	}
	if l.chain, err = readChain(l.file); err != nil {
		return fmt.Errorf("%w; move the file aside to start a new log", err)
	}
	if l.opened, err = l.file.Stat(); err != nil {
		return cause(err)
	}
	l.size = l.opened.Size()
	if l.opened.Mode().Perm()&0o077 != 0 {
		return cause(l.file.Chmod(0o600))
	}
	return nil
}

// cause drops the path from a file error, which may be shown to an agent.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Append writes one record. If that fails, the record is held and written
// ahead of the others as soon as the log works again.
func (l *Log) Append(r Record) error {
	r = r.normalised()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.backlog = append(l.backlog, r)
	err := l.flush()
	if len(l.backlog) > maxBacklog {
		l.backlog = slices.Delete(l.backlog, maxBacklog, len(l.backlog))
	}
	return err
}

// Ready reports whether a call may run. It fails while the file is gone or
// changed, and after a failed write until the held records are written.
func (l *Log) Ready() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.flush()
}

func (l *Log) flush() error {
	err := l.checkFile()
	for err == nil && len(l.backlog) > 0 {
		if err = l.write(l.backlog[0]); err == nil {
			l.backlog = slices.Delete(l.backlog, 0, 1)
		}
	}
	if err != nil {
		return fmt.Errorf("the audit log cannot be written: %w", cause(err))
	}
	return nil
}

// checkFile makes sure that path still leads to our file, as we left it.
func (l *Log) checkFile() error {
	if l.file == nil {
		return fs.ErrClosed
	}
	info, err := os.Stat(l.path)
	switch {
	case err != nil || !os.SameFile(info, l.opened):
		return errors.New("its file was moved or deleted; restart seawall to start a new one")
	case l.partial && info.Size() > l.size:
		return os.Truncate(l.path, l.size)
	case info.Size() != l.size:
		return errors.New("another program changed its file; restart seawall")
	}
	return nil
}

func (l *Log) write(r Record) error {
	c := &l.chain
	line, hash, err := entry{Version: formatVersion, Seq: c.Records + 1, Record: r, Torn: c.tornDigest, Prev: c.Head}.encode()
	if err != nil {
		l.backlog = slices.Delete(l.backlog, 0, 1) // it would never succeed
		return err
	}
	if c.openLine {
		line = append([]byte{'\n'}, line...)
	}
	_, err = l.out.Write(line)
	if l.partial = err != nil; l.partial {
		_ = l.checkFile() // takes back the partial line now, or else before the next write
		return err
	}
	l.size += int64(len(line))
	c.openLine = false
	c.advance(hash)
	return nil
}

// Close flushes the log to disk and releases it. It may be called more than once.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	var err error
	if len(l.backlog) > 0 {
		err = l.flush()
	}
	err = errors.Join(err, l.file.Sync(), l.file.Close(), l.lock.Close())
	l.file = nil
	return err
}
