package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/tabs"
)

// PrintOptions says what to print on. The zero value is A4, upright.
type PrintOptions struct {
	// Paper is "a4", "a3", "a5", "letter", "legal" or "tabloid".
	Paper     string
	Landscape bool
}

// Printed describes a PDF that [Print] saved.
type Printed struct {
	// Path is relative to the folder.
	Path  string
	Pages int
	// Masked is how many texts, fields and pictures were replaced or left out.
	Masked int
	// Uninspected is how many pictures are in the PDF unread. It is 0 unless the firewall's Pictures setting is "show".
	Uninspected int
}

var papers = map[string]shot.Paper{
	"a3": {Width: 11.69, Height: 16.54}, "a4": {Width: 8.27, Height: 11.69}, "a5": {Width: 5.83, Height: 8.27},
	"letter": {Width: 8.5, Height: 11}, "legal": {Width: 8.5, Height: 14}, "tabloid": {Width: 11, Height: 17},
}

// Print saves the tab's page in dir as a PDF with selectable text, in which each secret reads [REDACTED].
// name is a plain file name. No file is replaced: if the name is taken, a number is added to it.
func Print(ctx context.Context, tab *tabs.Tab, dir, name string, options PrintOptions) (Printed, error) {
	t := (*edge.Tab)(tab)
	return edge.OnTab(ctx, t, func(raw *browser.Tab) (Printed, error) {
		paper, known := papers[strings.ToLower(cmp.Or(options.Paper, "a4"))]
		if !known {
			return Printed{}, fault.New(fault.InvalidArguments, "paper is a4, a3, a5, letter, legal or tabloid.")
		}
		if err := t.Session().CheckFileName(name); err != nil {
			return Printed{}, err
		}
		paper.Landscape = options.Landscape
		printout, err := shot.Print(ctx, raw, paper)
		if err != nil {
			return Printed{}, err
		}
		t.Session().NoteRedactions(printout.Masked)
		if strings.HasSuffix(strings.ToLower(name), ".pdf") {
			name = name[:len(name)-len(".pdf")]
		}
		path, err := saveNew(dir, name, printout.Data)
		if err != nil {
			return Printed{}, edge.WithCause(fault.New(fault.Unavailable, "The PDF could not be written: the output folder may be full or read-only."), err)
		}
		return Printed{path, printout.Pages, printout.Masked, printout.Uninspected}, nil
	})
}

func saveNew(dir, stem string, data []byte) (name string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	for n, name := 2, stem+".pdf"; ; n, name = n+1, fmt.Sprintf("%s-%d.pdf", stem, n) {
		file, err := root.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = root.Remove(name)
		}
		return name, err
	}
}
