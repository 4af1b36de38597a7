package edge

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/filetext"
	"github.com/seawall/seawall/internal/inspect"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// downloadWait is how long a read waits for a file that is still on its way.
const downloadWait = 15 * time.Second

// shownName is a file's name as the agent knows it now. Names are matched in this form alone, so none can be probed.
func (s *Session) shownName(name string) string { return s.engine.Pass(redact.Options{}).Text(name) }

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN ._-]*$`)

// CheckFileName refuses a name that nothing may be saved as.
func (s *Session) CheckFileName(name string) error {
	switch {
	case !plainName.MatchString(name) || !filepath.IsLocal(name):
		return fault.New(fault.InvalidArguments, "The name to save as is a plain file name of letters, digits, spaces, dots, _ and -, with no folder.")
	case s.shownName(name) != name:
		return fault.New(fault.InvalidArguments, "The name to save as holds a secret. Choose another name.")
	}
	return nil
}

// FindFile returns the download that a name stands for, and the path of a member in it, if the name has one.
func (s *Session) FindFile(ctx context.Context, name string) (file browser.File, member string, err error) {
	name, member, _ = strings.Cut(name, "/")
	for waited := false; ; waited = true {
		files := s.Raw.Files()
		if i := slices.IndexFunc(files, func(f browser.File) bool { return s.shownName(f.Name) == name }); i >= 0 {
			return files[i], member, nil
		}
		if waited {
			return file, "", fault.New(fault.NotFound, "This session has no file of that name. Call browser_read_file with no name for the list.")
		}
		if !s.Raw.AwaitDownloads(ctx, downloadWait) {
			return file, "", fault.New(fault.Timeout, "A download is still running, and no finished file has that name. Try again in a moment.")
		}
	}
}

func withFile[T any](file browser.File, use func(filetext.File) (T, error)) (result T, err error) {
	opened, err := os.Open(file.Path)
	if err != nil {
		return result, fault.New(fault.NotFound, "The file is no longer in the download folder. Download it again.")
	}
	defer opened.Close()
	return use(filetext.File{Name: file.Name, SectionReader: io.NewSectionReader(opened, 0, file.Size)})
}

// MediaTypeOf says what a download is.
func MediaTypeOf(file browser.File) string {
	mediaType, _ := withFile(file, func(f filetext.File) (string, error) { return filetext.MediaType(f), nil }) // one that is gone has none
	return mediaType
}

// openDocument is the last file that was read, kept so that paging through it does not convert it again.
type openDocument struct {
	path, member, pages string
	*inspect.Document
}

// OpenFile converts a file to text, and teaches the firewall its secrets.
func (s *Session) OpenFile(ctx context.Context, file browser.File, member, pages string) (*inspect.Document, error) {
	if last := s.lastFile; last.Document != nil && last.path == file.Path && last.member == member && last.pages == pages {
		return last.Document, nil
	}
	// The file may repeat a secret that the page has only just received.
	if err := s.Raw.CatchUp(ctx, file.Origin); err != nil && !errors.Is(err, cdp.ErrClosed) {
		return nil, err
	}
	if s.engine.Overflowed(file.Origin) {
		return nil, s.Raw.WhyWithheld(file.Origin, page.ErrFlooded)
	}
	dir, err := s.Raw.TempDir()
	if err != nil {
		return nil, err
	}
	document, err := withFile(file, func(f filetext.File) (*inspect.Document, error) {
		return inspect.Open(ctx, s.engine, f, path.Base(path.Join(file.Name, member)), filetext.Options{Member: member, Pages: pages, Shown: s.shownName, TempDir: dir})
	})
	if err != nil {
		return nil, err
	}
	s.closeFile()
	s.lastFile = openDocument{file.Path, member, pages, document}
	return document, nil
}

func (s *Session) closeFile() {
	if s.lastFile.Document != nil {
		s.lastFile.Close()
	}
	s.lastFile = openDocument{}
}

// Uploadable returns the path of a download that may be sent to an origin, or "" if no download has that name.
// A file goes to another origin than its own only if it is a picture, or was read whole and holds no secret.
func (s *Session) Uploadable(ctx context.Context, name, origin string) (string, error) {
	files := s.Raw.Files()
	i := slices.IndexFunc(files, func(f browser.File) bool { return s.shownName(f.Name) == name })
	if i < 0 {
		return "", nil
	}
	file, mediaType := files[i], MediaTypeOf(files[i])
	if file.Origin == origin || strings.HasPrefix(mediaType, "image/") {
		return file.Path, nil
	}
	refusal := fault.New(fault.Blocked, "That download holds a secret or could not be inspected whole, so it can go back only to the site that it came from.")
	document, err := s.OpenFile(ctx, file, "", "")
	if err != nil || document.MediaType == "application/zip" || document.HoldsSecret() {
		return "", refusal
	}
	return file.Path, nil
}
