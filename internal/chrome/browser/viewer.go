package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// The browser's viewer takes a PDF's bytes before the Network domain sees them. So the viewer is asked
// for them, which needs no second request and so also works after a POST or for a link that works once.
// That is no public interface, so if it gives nothing the page fetches its own address.

var (
	readViewerPDFScript = script("read-viewer-pdf")
	fetchOwnPDFScript   = script("fetch-own-pdf")
)

const (
	maxViewedPDF  = 64 << 20
	viewerTimeout = 4 * time.Second
)

var errLargePDF = fault.New(fault.Limit, "The PDF is over the limit of %d MiB.", maxViewedPDF>>20)

// ShowsPDF reports whether the tab's document is a PDF.
func (t *Tab) ShowsPDF() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.main.documentLocked(t.main.ID).isPDF
}

// KeepPDF adds the PDF that the tab shows to the session's files, once.
func (t *Tab) KeepPDF(ctx context.Context) (File, error) {
	s, d := t.session, t.main.Document(t.main.ID)
	var kept File
	if s.update(func() { kept = d.pdf }); kept.Path != "" {
		return kept, nil
	}
	data, err := t.readPDF(ctx, d)
	if err != nil {
		return File{}, err
	}
	if err := t.CatchUp(ctx, t.Origin(), Lookahead{}); err != nil {
		return File{}, err
	}
	room := false
	if s.update(func() { room = s.downloads.hasRoom(int64(len(data)), "") }); !room {
		return File{}, fault.New(fault.Limit, "The PDF was %v.", errQuota)
	}
	dir, err := s.TempDir()
	if err != nil {
		return File{}, err
	}
	unnamed := filepath.Join(dir, ".viewed")
	if err := os.WriteFile(unnamed, data, 0o600); err != nil {
		return File{}, err
	}
	name, err := moveDownload(unnamed, pdfName(s.engine.Pass(redact.Options{}).URL(t.URL())), s.downloads.isTaken)
	if err != nil {
		return File{}, err
	}
	kept = File{Name: name, Path: filepath.Join(dir, name), Origin: t.Origin(), Size: int64(len(data))}
	s.update(func() { d.pdf, s.downloads.files = kept, append(s.downloads.files, kept) })
	return kept, nil
}

func pdfName(address string) string {
	if u, err := url.Parse(address); err == nil && strings.EqualFold(path.Ext(u.Path), ".pdf") {
		return path.Base(u.Path)
	}
	return "document.pdf"
}

func (t *Tab) readPDF(ctx context.Context, d *Document) ([]byte, error) {
	asking, cancel := context.WithTimeout(ctx, viewerTimeout)
	defer cancel()
	for asking.Err() == nil { // the viewer loads after its page, and says nothing when it is done
		frames, _ := t.Frames()
		for _, frame := range frames[1:] {
			if data, err := frame.readViewer(asking); len(data) > 0 || fault.Is(err, fault.Limit) {
				return data, err
			}
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-asking.Done():
		}
	}
	reply, err := d.Call(ctx, fetchOwnPDFScript, Value(maxViewedPDF))
	if reply.Get("size").Int() > maxViewedPDF {
		return nil, errLargePDF
	}
	data, _ := base64.StdEncoding.DecodeString(reply.Get("data").Str)
	if err != nil || !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return nil, fault.New(fault.NotActionable, "The browser could not open this PDF, which may be damaged or encrypted, and the site does not send it again. Look for a link that downloads it.")
	}
	return data, nil
}

// readViewer returns nothing unless the target is a PDF viewer that has loaded its file.
func (t *Target) readViewer(ctx context.Context) (data []byte, err error) {
	for {
		block, err := valueOf(t.Call(ctx, proto.RuntimeEvaluate{
			Expression: fmt.Sprintf("(%s)(%d)", readViewerPDFScript, len(data)), AwaitPromise: true, ReturnByValue: true,
		}))
		size, encoded := int(block.Get("size").Int()), block.Get("data").Str
		switch {
		case size > maxViewedPDF:
			return nil, errLargePDF
		case err != nil || encoded == "":
			return nil, err
		}
		if data, err = base64.StdEncoding.AppendDecode(data, []byte(encoded)); err != nil {
			return nil, err
		}
		if len(data) >= size {
			return data, nil
		}
	}
}
