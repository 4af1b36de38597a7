package act

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/person"
)

func (r *Runner) upload(ctx context.Context, s Step) error {
	switch {
	case len(s.Paths) == 0:
		return invalid("An upload step needs paths.")
	case r.UploadDir != "" && !r.Tab.Session().CanUpload():
		return fault.New(fault.Blocked, "This session's browser is on another machine, so it cannot upload the server's files.")
	case r.UploadDir == "":
		return fault.New(fault.Blocked, "Uploads are off. The operator turns them on with --upload-dir.")
	}
	return r.on(ctx, s, func(n *page.Node, try int) error {
		files, err := r.uploadable(ctx, s.Paths, n.Doc.Origin)
		if err != nil {
			return err
		}
		if person.DeskOf(ctx).Rules.Uploads {
			if _, err := r.require(r.requestFor(person.Upload, strings.Join(s.Paths, ", "), n)); err != nil {
				return err
			}
		}
		chooser, err := r.fileInput(ctx, n, try)
		if err != nil {
			return err
		}
		if len(files) > 1 && !chooser.Multiple {
			return invalid("This field takes one file.")
		}
		return chooser.Document.Target.Do(ctx, proto.DOMSetFileInputFiles{Files: files, BackendNodeID: proto.DOMBackendNodeID(chooser.Node)})
	})
}

// fileInput finds the input that an element is, stands for, holds or opens.
func (r *Runner) fileInput(ctx context.Context, n *page.Node, try int) (*browser.Chooser, error) {
	if input := only(controlOf(n), func(f *page.Node) bool { return f.InputType() == "file" }); input != nil {
		if input.Disabled() {
			return nil, unusable("The file input is disabled.")
		}
		return &browser.Chooser{Document: browser.Of(input.Doc), Node: input.ID(), Multiple: input.Has("multiple")}, nil
	}
	if n.IsField() || (n.Tag == "a" && n.Has("href")) {
		return nil, wrongKind(n, "a file input")
	}
	chooser, err := r.Tab.Chooser(ctx, browser.Of(n.Doc).Target, func() error { return r.clickOn(ctx, n, Step{}, try) })
	if err == nil && chooser == nil {
		err = wrongKind(n, "a file input, and clicking it opened none")
	}
	return chooser, err
}

// uploadable resolves paths to files under the upload folder, or else to downloads. What lies outside is refused alike, whether or not it exists.
func (r *Runner) uploadable(ctx context.Context, paths []string, origin string) ([]string, error) {
	inside := func(path string) bool { return strings.HasPrefix(path, r.UploadDir+string(filepath.Separator)) }
	var files []string
	for i, path := range paths {
		name := path
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.UploadDir, path)
		}
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil && inside(nearestFolder(path)+string(filepath.Separator)) {
			download, err := r.Download(ctx, name, origin)
			if download == "" {
				return nil, cmp.Or(err, invalid("paths[%d] is not a file in the upload folder, nor a download. Give a path relative to that folder, or a download's name.", i))
			}
			files = append(files, download)
			continue
		}
		if err != nil || !inside(resolved) {
			return nil, fault.New(fault.Blocked, "paths[%d] leads outside the upload folder. Only files under --upload-dir can be sent.", i)
		}
		if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
			return nil, invalid("paths[%d] is not a plain file.", i)
		}
		files = append(files, resolved)
	}
	return files, nil
}

// nearestFolder resolves as much of a missing file's path as exists.
func nearestFolder(path string) string {
	for {
		parent := filepath.Dir(path)
		if resolved, err := filepath.EvalSymlinks(parent); err == nil || parent == path {
			return resolved
		}
		path = parent
	}
}
