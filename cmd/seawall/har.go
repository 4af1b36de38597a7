package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/humanize"
)

type harCmd struct {
	Redact harRedactCmd `cmd:"" help:"Redact a HAR from any exporter."`
	Scan   harScanCmd   `cmd:"" help:"List where credentials are in a HAR, never what they are. Exits 1 if there are any."`
	Review harReviewCmd `cmd:"" help:"Go through a HAR on a local page, decide what goes, and export it."`
	Sign   harSignCmd   `cmd:"" help:"Sign a manifest with an SSH key."`
	Verify harVerifyCmd `cmd:"" help:"Check that a HAR is the one that was reviewed, and scans clean. Exits 1 if not."`
}

// harInput holds what redact and scan have in common.
type harInput struct {
	In           string `arg:"" help:"The HAR file, or - for standard input."`
	PersonalData bool   `help:"Also treat personal data as secrets: names, birth dates, addresses, id numbers, email and IP addresses."`
	Strict       bool   `env:"SEAWALL_STRICT" help:"Also hide every other value of 16 characters or more that looks generated, as [HIDDEN:n]."`
}

// options returns those of the configured policy and the flags. Call done when the work is over.
func (h harInput) options(app *app) (options har.Options, done func(), err error) {
	if options.Policy, err = app.policy(); err != nil {
		return options, nil, err
	}
	options.Policy.PersonalData = options.Policy.PersonalData || h.PersonalData
	options.Policy.Strict = options.Policy.Strict || h.Strict
	options.Progress, done = showProgress(app.stderr)
	return options, done, nil
}

// run opens the input, and hands it to do with the options and any decisions.
func (h harInput) run(app *app, decisions string, do func(har.Options, io.Reader) error) error {
	options, done, err := h.options(app)
	if err != nil {
		return err
	}
	defer done()
	if decisions != "" {
		if options.Decisions, err = readFileAs(decisions, har.ReadDecisions); err != nil {
			return err
		}
	}
	in, err := openHARInput(app, h.In)
	if err != nil {
		return err
	}
	defer in.Close()
	// Garbage may reach a quarter of the heap. Streaming keeps that so small that the collector
	// would run all the time, so pages that are never touched raise its threshold by 20 MiB.
	debug.SetGCPercent(25)
	ballast := make([]byte, 80<<20)
	defer runtime.KeepAlive(ballast)
	return h.named(do(options, in))
}

// named adds the input's name to an error about its content.
func (h harInput) named(err error) error {
	if _, bad := errors.AsType[*har.InputError](err); bad {
		return fmt.Errorf("%s: %w", harInputName(h.In), err)
	}
	return err
}

func readFileAs[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if value, err = read(file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

// harBodyFlags are those of the commands that write a HAR.
type harBodyFlags struct {
	KeepBinary bool `xor:"bodies" help:"Keep binary bodies, which cannot be inspected."`
	DropBodies bool `xor:"bodies" help:"Withhold every body and WebSocket message."`
	Pseudonyms bool `help:"Give equal secrets the same [REDACTED:n]."`
}

type harRedactCmd struct {
	harInput
	Output    string `short:"o" placeholder:"OUT" help:"Where to write the redacted HAR; it may be IN. The default is standard output."`
	Report    string `placeholder:"R.html" help:"Also write a report for a reviewer."`
	Manifest  string `placeholder:"M.json" help:"Also write a manifest for 'seawall har verify'."`
	Decisions string `placeholder:"FILE" help:"Apply what was decided in 'seawall har review'."`
	harBodyFlags
}

func (c *harRedactCmd) Run(app *app) error {
	if c.Report == "-" || c.Manifest == "-" {
		return errors.New("--report and --manifest take a file's name, not -")
	}
	if c.Decisions != "" && slices.ContainsFunc([]string{c.Output, c.Report, c.Manifest}, func(path string) bool { return harfile.SamePath(path, c.Decisions) }) {
		return errors.New("an output would overwrite the decisions; give it a name of its own")
	}
	paths := har.Files{HAR: followLink(c.Output), Report: followLink(c.Report), Manifest: followLink(c.Manifest)}
	stdout := app.stdout
	switch c.Output {
	case "-", "/dev/stdout":
		paths.HAR = ""
	case os.DevNull:
		paths.HAR, stdout = "", io.Discard
	}
	var result *har.Result
	err := c.run(app, c.Decisions, func(options har.Options, in io.Reader) (err error) {
		options.KeepBinary, options.DropBodies, options.Pseudonyms = c.KeepBinary, c.DropBodies, c.Pseudonyms
		if paths.HAR == "" && onTerminal(stdout) {
			options.Progress = nil // the bar would be drawn over the HAR
		}
		result, err = har.Save(app.ctx, stdout, in, paths, options)
		return err
	})
	if err != nil {
		return err
	}
	printRedactSummary(app.stderr, result, paths)
	return nil
}

type harScanCmd struct {
	harInput
	Remaining bool   `help:"List what redaction would leave that a reviewer should look at, the most suspect first."`
	Decisions string `placeholder:"FILE" help:"Apply what was decided in 'seawall har review'."`
	JSON      bool   `name:"json" help:"Print JSON."`
}

func (c *harScanCmd) Run(app *app) error {
	if c.Remaining {
		return c.listRemaining(app)
	}
	var result *har.Result
	err := c.run(app, c.Decisions, func(options har.Options, in io.Reader) (err error) {
		result, err = har.Scan(app.ctx, in, options)
		return err
	})
	if err != nil {
		return err
	}
	scan := newHARScan(result)
	if c.JSON {
		err = scan.printJSON(app.stdout)
	} else {
		err = scan.printTable(app.stdout)
	}
	if err != nil {
		return err
	}
	scan.printSummary(app.stderr)
	if result.Counts.Findings > 0 {
		return errFindings
	}
	return nil
}

// openHARInput opens a file, or standard input for "-".
func openHARInput(app *app, path string) (io.ReadCloser, error) {
	if path != "-" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a directory; name the HAR file in it", path)
		}
		return os.Open(path)
	}
	if file, ok := app.stdin.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, nil
		}
	}
	// A read from a pipe or a terminal cannot be interrupted, but one from this can.
	r, w := io.Pipe()
	stop := fault.OnDone(app.ctx, func() { w.CloseWithError(app.ctx.Err()) })
	fault.Go(func() {
		defer stop()
		_, err := io.Copy(w, app.stdin)
		w.CloseWithError(err)
	}, func(err error) { w.CloseWithError(err) })
	return r, nil
}

func harInputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return humanize.Printable(path)
}

// followLink makes an output land in the file that a link points to. Otherwise
// redacting in place through a link would leave the raw file behind it.
func followLink(path string) string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}
