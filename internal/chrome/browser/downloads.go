package browser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/redact"
)

// maxDownload bounds one downloaded file.
const maxDownload = 256 << 20

const downloading = "in progress"

func (s *Session) downloadBehavior() proto.BrowserSetDownloadBehavior {
	behavior := proto.BrowserSetDownloadBehavior{Behavior: "deny", BrowserContextID: s.contextID, EventsEnabled: true}
	if dir := s.pool.options.DownloadDir; dir != "" {
		behavior.Behavior, behavior.DownloadPath = "allowAndName", dir // named by the browser's own id until we rename it
	}
	return behavior
}

func (s *Session) onDownload(method string, p gjson.Result) {
	id := p.Get("guid").Str
	if method == "Browser.downloadWillBegin" {
		s.beginDownload(id, p)
		return
	}
	e := s.downloads[id]
	if e == nil {
		return
	}
	path := filepath.Join(s.pool.options.DownloadDir, id)
	switch state := p.Get("state").Str; {
	case max(p.Get("totalBytes").Int(), p.Get("receivedBytes").Int()) > maxDownload:
		s.conn.root.Send(proto.BrowserCancelDownload{GUID: id, BrowserContextID: s.contextID})
		_ = os.Remove(path)
		e.Outcome = fmt.Sprintf("refused: larger than %d MiB", maxDownload>>20)
	case state == "canceled":
		e.Outcome = "failed"
	case state == "completed":
		name := s.engine.Pass(redact.Options{}).Text(e.File)
		var err error
		if e.File, err = moveDownload(path, name); err != nil {
			e.Outcome = "failed: it could not be saved"
		} else {
			e.Outcome = "saved"
		}
	default:
		return
	}
	e.news = true
	delete(s.downloads, id)
}

func (s *Session) beginDownload(id string, p gjson.Result) {
	frame := p.Get("frameId").Str
	for t := range s.targets {
		if t.ID != frame && t.documents[frame] == nil && t.worlds[frame] == 0 {
			continue
		}
		e := &Event{Kind: KindDownload, URL: p.Get("url").Str, File: p.Get("suggestedFilename").Str, Outcome: downloading}
		if !strings.HasPrefix(e.URL, "http") {
			e.URL = "" // a data: URL is the file itself
		}
		s.engine.Learner(t.origin).URL(e.URL)
		if s.pool.options.DownloadDir == "" {
			e.Outcome = "refused: downloads are off without --download-dir"
		} else {
			s.downloads[id] = e
		}
		delete(t.tab.loads, frame)
		s.record(e, t)
		return
	}
}

// awaitDownloadStart waits a moment for a download that the page has asked for to begin.
func (s *Session) awaitDownloadStart(ctx context.Context, since int64) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = s.await(ctx, func() bool {
		events := s.events.kinds[KindDownload]
		return len(events) > 0 && events[len(events)-1].at > since
	})
}

// awaitDownloads gives those begun after since a moment to finish, so that the result can name their files.
func (s *Session) awaitDownloads(ctx context.Context, since int64) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = s.await(ctx, func() bool {
		for _, e := range s.downloads {
			if e.at > since {
				return false
			}
		}
		return true
	})
}

// moveDownload gives a finished download a safe name that no other file has.
func moveDownload(path, suggested string) (string, error) {
	name := SafeName(suggested)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		target := filepath.Join(filepath.Dir(path), name)
		claim, err := os.OpenFile(target, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s-%d%s", stem, n, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		return name, errors.Join(claim.Close(), os.Chmod(path, 0o600), os.Rename(path, target))
	}
}

// SafeName turns a page's text into a plain, visible file name.
func SafeName(text string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-[]", r) {
			return r
		}
		return '_'
	}, text)
	name = strings.Trim(name, ".-_")
	if extension := filepath.Ext(name); len(name) > 120 {
		name = name[:clip.Boundary(name, 100)] + extension[:clip.Boundary(extension, 20)]
	}
	if !filepath.IsLocal(name) { // empty, or a device on Windows
		name = "download" + name
	}
	return name
}
