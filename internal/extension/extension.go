// Package extension holds the browser extension's source, and its pairing with this user's seawall.
package extension

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/webui"
)

//go:embed source/*.js source/*.json source/*.html source/*.css
var source embed.FS

// Unpack writes the extension to a folder that only this user can read. With a nil pairing it knows no seawall yet.
func Unpack(dir string, pairing *Pairing) error {
	if err := prepare(dir); err != nil {
		return err
	}
	own, _ := fs.Sub(source, "source") // the name is valid
	files := map[string][]byte{}
	for _, folder := range []fs.FS{own, webui.Shared} {
		names, _ := fs.Glob(folder, "*") // embedded files can always be read
		for _, name := range names {
			files[name], _ = fs.ReadFile(folder, name)
		}
	}
	if pairing != nil {
		files["pairing.json"], _ = json.Marshal(struct {
			URL   string `json:"url"`
			Token string `json:"token"`
			Ports int    `json:"ports"`
		}{fmt.Sprintf("http://127.0.0.1:%d/", pairing.Port), pairing.Token, Ports})
	}
	for name, data := range files {
		err := atomicfile.Write(filepath.Join(dir, name), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare makes the folder, and refuses one that holds something else.
func prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var manifest struct{ Name string }
	text, _ := os.ReadFile(filepath.Join(dir, "manifest.json"))
	_ = json.Unmarshal(text, &manifest) // a folder without one has no name
	visible := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' })
	if visible && manifest.Name != "seawall" {
		return errors.New("that folder holds other files; name a new or empty one, or the one that has the extension")
	}
	return os.Chmod(dir, 0o700)
}
