package tools

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/files"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
)

var filesWave = map[string]dispatch.Handler{
	"browser_read_file": dispatch.Typed(needsSession, readFile),
	"browser_pdf":       dispatch.Typed(needsBrowser, printPDF),
}

// fileView is where in a file a cursor points. Its name has passed the firewall: a file is found only by such a name.
type fileView struct {
	Name  string `json:"name,omitempty"`
	Pages string `json:"pages,omitempty"`
	Part  int    `json:"part,omitempty"`
}

type fileArgs struct {
	fileView
	paged
}

type fileResult struct {
	Name     string `json:"name"`
	MIMEType string `json:"mime_type"`
	Content  any    `json:"content"` // a string
	more
}

type fileList struct {
	Files     []files.File `json:"files"`
	Truncated bool         `json:"truncated,omitempty"`
}

func readFile(ctx context.Context, e *env, args fileArgs) (reply, error) {
	at, err := resume(args.Cursor, &args.fileView)
	if err != nil {
		return reply{}, err
	}
	maxBytes := cmp.Or(args.MaxBytes, defaultBytes)
	if args.Name == "" {
		all, err := files.List(e.Browser)
		if err != nil {
			return reply{}, err
		}
		return bounded(maxBytes, func(budget int) (fileList, error) {
			shown := fitting(all, budget-jsonsize.Of(fileList{Truncated: true}))
			return fileList{all[len(all)-len(shown):], len(shown) < len(all)}, nil
		})
	}
	content, err := files.Read(ctx, e.Browser, args.Name, files.Options{Pages: args.Pages, Part: args.Part})
	if err != nil {
		return reply{}, err
	}
	// A cursor's position counts from 1 here, since one may point at the start of a part.
	from, following := max(at-1, 0), args.fileView
	following.Part++
	return bounded(maxBytes, func(budget int) (fileResult, error) {
		result := fileResult{Name: content.Name, MIMEType: content.MIMEType, more: longestMore(following)}
		part, next, end := textPager(content.Text)(from, budget-jsonsize.Of(result))
		switch result.Content, result.more = part, (more{}); {
		case next < end:
			result.more = continued(next+1, args.fileView)
		case following.Part < content.Parts:
			result.more = continued(1, following)
		}
		return result, nil
	})
}

type printArgs struct {
	SaveAs    string `json:"save_as"`
	Paper     string `json:"paper"`
	Landscape bool   `json:"landscape"`
}

type printResult struct {
	Path        string `json:"path"`
	Pages       int    `json:"pages"`
	Masked      int    `json:"masked"`
	Uninspected int    `json:"uninspected,omitempty"`
}

func printPDF(ctx context.Context, e *env, args printArgs) (reply, error) {
	if e.OutputDir == "" {
		return reply{}, errNoOutputDir
	}
	tab, err := e.Tab(ctx, "")
	if err != nil {
		return reply{}, err
	}
	printed, err := files.Print(ctx, tab, e.OutputDir, args.SaveAs, files.PrintOptions{Paper: args.Paper, Landscape: args.Landscape})
	return dispatch.Value(printResult(printed)), err
}
