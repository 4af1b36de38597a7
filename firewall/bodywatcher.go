package firewall

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact"
)

const (
	// maxBuffered is how much of a body is kept, to be scanned whole at its end.
	maxBuffered = 1 << 20
	// overlap is how much of what was scanned is scanned again with the next
	// piece, since a secret and its name may span two reads.
	overlap = 16 << 10
	// delimiters are the bytes at which a body can be cut without cutting a token.
	delimiters = "\n\"&<>}"
)

// bodyWatcher learns from a body as it is read.
type bodyWatcher struct {
	body        io.ReadCloser
	contentType string
	encoding    string // "" unless the body is compressed
	learn       func(contentType, text string)
	atEOF       func()

	// mu is never held while reading, so that Close can interrupt a Read.
	mu       sync.Mutex
	unread   int64 // by the declared length; it never reaches 0 if there is none
	buffer   []byte
	scanned  int // how much of buffer has been learned from
	finished bool
}

// watchBody returns a body that reads the same as body, and passes what is read to learn.
func watchBody(body io.ReadCloser, header http.Header, length int64, learn func(contentType, text string), atEOF func()) io.ReadCloser {
	w := &bodyWatcher{body: body, contentType: header.Get("Content-Type"), learn: learn, atEOF: atEOF, unread: length}
	switch encoding := strings.ToLower(header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip", "deflate":
		w.encoding = encoding
	}
	return &readCloser{w.read, w.close}
}

// readCloser keeps a watcher's buffer out of fmt's reach.
type readCloser struct {
	read  func([]byte) (int, error)
	close func() error
}

func (r *readCloser) Read(p []byte) (int, error) { return r.read(p) }
func (r *readCloser) Close() error               { return r.close() }

func (w *bodyWatcher) read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	w.mu.Lock()
	defer w.mu.Unlock()
	if n > 0 {
		w.finished = false
		w.unread -= int64(n)
		if w.encoding == "" || len(w.buffer) < maxBuffered {
			w.buffer = append(w.buffer, p[:n]...)
		}
	}
	switch {
	case err == io.EOF:
		w.finishLocked()
		w.atEOF()
	case n > 0 && w.unread == 0:
		w.finishLocked()
	case w.encoding == "":
		w.scanLocked(n)
	}
	return n, err
}

func (w *bodyWatcher) close() error {
	w.mu.Lock()
	w.finishLocked()
	w.mu.Unlock()
	return w.body.Close()
}

// scanLocked learns from the buffer up to the last delimiter in its newest n bytes.
func (w *bodyWatcher) scanLocked(n int) {
	end := len(w.buffer)
	if last := bytes.LastIndexAny(w.buffer[end-n:], delimiters); last >= 0 {
		end += last + 1 - n
	} else if end-w.scanned < maxBuffered {
		return
	}
	start := max(0, w.scanned-overlap)
	if start > 0 {
		start += bytes.IndexAny(w.buffer[start:w.scanned], delimiters) + 1
	}
	w.learn(w.contentType, string(w.buffer[start:end]))
	w.scanned = end
	if len(w.buffer) > maxBuffered {
		drop := max(start, end-2*overlap)
		w.buffer, w.scanned = append(w.buffer[:0], w.buffer[drop:]...), end-drop
	}
}

// finishLocked learns from all that is buffered, in which a value may be far
// from what names it.
func (w *bodyWatcher) finishLocked() {
	if w.finished {
		return
	}
	text := w.buffer
	if w.encoding != "" {
		text = decompress(w.encoding, text)
	}
	w.learn(w.contentType, string(text))
	w.buffer, w.scanned, w.finished = nil, 0, true
}

// decompress returns as much as can be decoded of a body that may be cut off.
func decompress(encoding string, body []byte) []byte {
	var reader io.Reader
	var err error
	if encoding == "deflate" {
		reader, err = zlib.NewReader(bytes.NewReader(body))
	} else {
		reader, err = gzip.NewReader(bytes.NewReader(body))
	}
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(reader, redact.MaxBody))
	return text
}
