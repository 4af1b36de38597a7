package firewall

import (
	"bytes"
	"io"
	"sync"
)

const (
	// maxLine is the length of the longest line that a writer inspects.
	maxLine = 8 << 20
	// maxKeyBlock is how long a writer waits for the end of a private key.
	maxKeyBlock = 32 << 10
)

// Writer returns a writer that redacts what it is given and passes it on to w.
// It holds back an unfinished line or private key, so that a secret split over
// two writes is still caught. A line of more than 8 MiB is replaced whole.
// Close writes what is held back, and leaves w open.
//
// It reads maps and structs as fmt prints them. A struct printed with %v has
// no field names, so only a secret that is known or has a token's shape is
// found in it: use %+v.
func (f *Firewall) Writer(w io.Writer) io.WriteCloser {
	lines := &writer{firewall: f, out: w}
	return &writeCloser{lines.Write, lines.Close}
}

// writeCloser keeps a writer's unredacted buffer out of fmt's reach, which
// follows pointers but not functions.
type writeCloser struct {
	write func([]byte) (int, error)
	close func() error
}

func (w *writeCloser) Write(p []byte) (int, error) { return w.write(p) }
func (w *writeCloser) Close() error                { return w.close() }

type writer struct {
	firewall *Firewall
	out      io.Writer

	mu       sync.Mutex
	held     []byte
	skipping bool // the rest of a line that is too long
}

func (w *writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	size := len(p)
	if w.skipping {
		end := bytes.IndexByte(p, '\n')
		if end < 0 {
			return size, nil
		}
		p, w.skipping = p[end:], false
	}
	w.held = append(w.held, p...)
	if last := bytes.LastIndexByte(p, '\n'); last >= 0 {
		if err := w.flush(beforeOpenKey(w.held[:len(w.held)-len(p)+last+1])); err != nil {
			return 0, err
		}
	}
	if len(w.held) > maxLine {
		w.held, w.skipping = []byte(Marker), true
	}
	return size, nil
}

// beforeOpenKey returns how much of the lines comes before a private key that
// has yet to end.
func beforeOpenKey(lines []byte) int {
	begin := bytes.LastIndex(lines, []byte("-----BEGIN"))
	if begin < 0 || len(lines)-begin > maxKeyBlock {
		return len(lines)
	}
	title, body, _ := bytes.Cut(lines[begin:], []byte("\n"))
	// A line that only quotes the header, or that is followed by a log entry
	// and not by base64, holds nothing up.
	isOpen := bytes.Contains(title, []byte("PRIVATE KEY")) && bytes.HasSuffix(bytes.TrimSpace(title), []byte("-----")) &&
		!bytes.Contains(lines[begin:], []byte("-----END")) && !bytes.ContainsAny(body, `{["`)
	if !isOpen {
		return len(lines)
	}
	return bytes.LastIndexByte(lines[:begin], '\n') + 1
}

func (w *writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.flush(len(w.held))
}

// flush writes the first n bytes that are held.
func (w *writer) flush(n int) error {
	if n == 0 {
		return nil
	}
	clean := w.firewall.Text(string(w.held[:n]))
	w.held = append(w.held[:0], w.held[n:]...)
	_, err := io.WriteString(w.out, clean)
	return err
}
