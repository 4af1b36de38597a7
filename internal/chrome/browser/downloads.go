package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// maxDownload bounds one downloaded file.
const maxDownload = 256 << 20

// downloadTimeout is how long an action waits for a download to begin, and then for it to finish.
const downloadTimeout = 3 * time.Second

// download is a file that has not been saved yet.
type download struct {
	event  *Event
	size   int64 // as far as it is known
	saving bool  // it is complete, and is being given its name
}

// downloadList follows a session's downloads, and gives each finished file a redacted name.
type downloadList struct {
	lock        *monitor
	events      *eventLog
	learning    *learnQueue
	dir         string // "" refuses downloads
	quarantined bool   // dir is the session's own, and has quotas
	files       []File
	running     map[string]*download // by the browser's id, which is also the file's name until it is saved
}

// behavior is the request that makes the browser save downloads in dir, or refuse them.
func (l *downloadList) behavior(in proto.BrowserBrowserContextID) proto.BrowserSetDownloadBehavior {
	behavior := proto.BrowserSetDownloadBehavior{Behavior: "deny", BrowserContextID: in, EventsEnabled: true}
	if l.dir != "" {
		behavior.Behavior, behavior.DownloadPath = "allowAndName", l.dir
	}
	return behavior
}

// onDownload gets the download events of the whole browser, and ignores those of other sessions.
func (s *Session) onDownload(method string, p gjson.Result) {
	if method == "Browser.downloadProgress" {
		if s.downloads.progress(p) {
			s.conn.root.Send(proto.BrowserCancelDownload{GUID: p.Get("guid").Str, BrowserContextID: s.contextID})
		}
		return
	}
	frame := p.Get("frameId").Str
	if t := s.targets.byFrame(frame); t != nil {
		t.tab.nav.endLoad(frame)
		// The file or its name may repeat what the page has only just stored.
		t.tab.reportStorageLocked()
		t.tab.syncDatabasesLocked()
		s.downloads.begin(t, p, "refused: downloads need a browser that seawall launched")
	}
}

// begin records a download. Where there is no folder for it, its outcome is notSaved.
func (l *downloadList) begin(t *Target, p gjson.Result, notSaved string) {
	e := &Event{Kind: KindDownload, URL: p.Get("url").Str, File: p.Get("suggestedFilename").Str, Outcome: "in progress"}
	if !strings.HasPrefix(e.URL, "http") {
		e.URL = "" // a data: URL is the file itself
	}
	l.learning.from(t.origin).URL(e.URL)
	if l.dir == "" {
		e.Outcome = notSaved
	} else {
		l.running[p.Get("guid").Str] = &download{event: e}
	}
	l.events.record(e, t)
}

// progress handles a progress event, and reports whether the download must be cancelled.
func (l *downloadList) progress(p gjson.Result) (cancel bool) {
	id := p.Get("guid").Str
	d := l.running[id]
	if d == nil || d.saving {
		return false
	}
	refuse := func(outcome string) bool {
		l.learning.background(d.event.origin, func(context.Context) { _ = os.Remove(filepath.Join(l.dir, id)) })
		l.end(id, outcome)
		return true
	}
	d.size = max(p.Get("totalBytes").Int(), p.Get("receivedBytes").Int())
	switch state := p.Get("state").Str; {
	case d.size > maxDownload:
		return refuse(fmt.Sprintf("refused: larger than %d MiB", maxDownload>>20))
	case l.quarantined && !l.hasRoom(d.size, id):
		return refuse(errQuota.Error())
	case state == "canceled":
		l.end(id, "failed")
	case state == "completed":
		d.saving = true
		l.save(id, d.event)
	}
	return false
}

// save names a finished file in the background, once the firewall has learned what came before it.
func (l *downloadList) save(id string, e *Event) {
	suggested, origin, upTo := e.File, e.origin, l.learning.lastID
	from := cmp.Or(page.OriginOf(e.URL), origin)
	l.learning.start(learnTask{origin: origin}, func(ctx context.Context) {
		engine := l.learning.engine
		name := "download"
		if l.learning.wait(ctx, upTo) == nil && !engine.Overflowed(origin) {
			name = engine.Pass(redact.Options{}).Text(suggested)
		}
		name, err := moveDownload(filepath.Join(l.dir, id), name, l.isTaken)
		var saved fs.FileInfo
		if err == nil {
			saved, err = os.Stat(filepath.Join(l.dir, name))
		}
		l.lock.update(func() {
			e.File = name
			if err != nil {
				l.end(id, "failed: it could not be saved")
			} else {
				l.files = append(l.files, File{name, filepath.Join(l.dir, name), from, saved.Size()})
				l.end(id, "saved")
			}
		})
	})
}

func (l *downloadList) end(id, outcome string) {
	e := l.running[id].event
	e.Outcome, e.unreported = outcome, true
	delete(l.running, id)
}

// anyRunning reports whether a download that began after since has yet to end.
func (l *downloadList) anyRunning(since int64) bool {
	for _, d := range l.running {
		if d.event.at > since {
			return true
		}
	}
	return false
}

// isTaken reports whether the session has a file of that name, in any folder. Call it without the lock.
func (l *downloadList) isTaken(name string) (taken bool) {
	l.lock.update(func() { taken = slices.ContainsFunc(l.files, func(f File) bool { return f.Name == name }) })
	return taken
}

// moveDownload gives a finished download a safe name that no other file has.
func moveDownload(path, suggested string, isTaken func(name string) bool) (string, error) {
	name := SafeName(suggested)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		target := filepath.Join(filepath.Dir(path), name)
		claim, err := (*os.File)(nil), fs.ErrExist
		if !isTaken(name) {
			claim, err = os.OpenFile(target, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		}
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
