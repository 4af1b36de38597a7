package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/humanize"
	"github.com/seawall/seawall/internal/server/console/address"
)

type harReviewCmd struct {
	harInput
	harBodyFlags
	Decisions string `placeholder:"FILE" help:"Where decisions are saved, and read from if it exists. The default is NAME.decisions.json, beside IN."`
	Output    string `short:"o" placeholder:"OUT" help:"Where Export writes the HAR. The default is NAME.clean.har."`
	Report    string `placeholder:"R.html" help:"The default is NAME.report.html."`
	Manifest  string `placeholder:"M.json" help:"The default is NAME.manifest.json."`
	Print     bool   `help:"Print the page's address, and open no browser. It holds a credential."`
}

func (c *harReviewCmd) Run(app *app) error {
	if c.In == "-" {
		return errors.New("a review needs a file, not standard input")
	}
	options, done, err := c.options(app)
	if err != nil {
		return err
	}
	options.KeepBinary, options.DropBodies, options.Pseudonyms = c.KeepBinary, c.DropBodies, c.Pseudonyms
	stem := strings.TrimSuffix(c.In, filepath.Ext(c.In))
	path := func(given, suffix string) string { return followLink(cmp.Or(given, stem+suffix)) }
	decisions := path(c.Decisions, ".decisions.json")
	out := har.Files{HAR: path(c.Output, ".clean.har"), Report: path(c.Report, ".report.html"), Manifest: path(c.Manifest, ".manifest.json")}
	review, err := har.StartReview(app.ctx, followLink(c.In), decisions, out, options)
	if done(); err != nil {
		return c.named(err)
	}
	defer review.Close()
	if c.Print {
		fmt.Fprintln(app.stdout, review.URL())
	} else {
		forget, err := address.Show(review.URL())
		defer forget()
		if err != nil {
			return fmt.Errorf("no browser could be opened (%w); --print prints the address", err)
		}
	}
	fmt.Fprintf(app.stderr, "The review is open. Decisions are saved in %s. Press Ctrl-C when you are done.\n", humanize.Printable(decisions))
	<-app.ctx.Done()
	return nil
}

// listRemaining is `har scan --remaining`. It prints no value, since one may be a secret that the rules have missed.
func (c *harScanCmd) listRemaining(app *app) error {
	var groups []har.Group
	err := c.run(app, c.Decisions, func(options har.Options, in io.Reader) (err error) {
		groups, err = har.Remaining(app.ctx, in, options)
		return err
	})
	if err != nil {
		return err
	}
	defer fmt.Fprintf(app.stderr, "Left to look at: %s. `seawall har review` shows their values.\n", humanize.Count(len(groups), "group"))
	if c.JSON {
		encoder := json.NewEncoder(app.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			Version   int         `json:"version"`
			Remaining []har.Group `json:"remaining"`
		}{1, groups})
	}
	table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KIND\tPLACE\tNAME\tCOUNT\tFIRST ENTRY\tWHY")
	for _, g := range groups {
		if g.Names != nil {
			g.Reason += "; " + clip.Text(strings.Join(g.Names, ", "), 100)
		}
		name := humanize.Printable(clip.Text(cmp.Or(g.Name, g.Host, "-"), 48))
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\n", g.Kind, cmp.Or(g.Place, "-"), name, g.Count, g.FirstEntry, humanize.Printable(g.Reason))
	}
	return table.Flush()
}
