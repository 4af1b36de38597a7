package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/humanize"
)

type harCmd struct {
	Redact harRedactCmd `cmd:"" help:"Redact a HAR from any exporter."`
	Scan   harScanCmd   `cmd:"" help:"List where credentials are in a HAR, never what they are. Exits 1 if there are any."`
	Verify harVerifyCmd `cmd:"" help:"Check that a HAR is the one that was reviewed, and scans clean. Exits 1 if not."`
}

// harInput holds what redact and scan have in common.
type harInput struct {
	In           string `arg:"" help:"The HAR file, or - for standard input."`
	PersonalData bool   `help:"Also treat email addresses, phone numbers, IBANs and IP addresses as secrets."`
	Strict       bool   `env:"SEAWALL_STRICT" help:"Also hide every other value of 16 characters or more that looks generated, as [HIDDEN:n]."`
}

// run opens the input, and hands it to do with the options of the configured policy.
func (h harInput) run(app *app, do func(har.Options, io.Reader) (*har.Result, error)) (*har.Result, error) {
	policy, err := app.policy()
	if err != nil {
		return nil, err
	}
	policy.PersonalData = policy.PersonalData || h.PersonalData
	policy.Strict = policy.Strict || h.Strict
	in, err := openHARInput(app, h.In)
	if err != nil {
		return nil, err
	}
	defer in.Close()

	// Garbage may reach a quarter of the heap. Streaming keeps that so small that the collector
	// would run all the time, so pages that are never touched raise its threshold by 20 MiB.
	debug.SetGCPercent(25)
	ballast := make([]byte, 80<<20)
	defer runtime.KeepAlive(ballast)

	options := har.Options{Policy: policy}
	if onTerminal(app.stderr) {
		bar := &harProgress{out: app.stderr}
		defer bar.clear()
		options.Progress = bar.update
	}
	result, err := do(options, in)
	if _, bad := errors.AsType[*har.InputError](err); bad {
		err = fmt.Errorf("%s: %w", harInputName(h.In), err)
	}
	return result, err
}

type harRedactCmd struct {
	harInput
	Output     string `short:"o" placeholder:"OUT" help:"Where to write the redacted HAR; it may be IN. The default is standard output."`
	Report     string `placeholder:"R.html" help:"Also write a report for a reviewer."`
	Manifest   string `placeholder:"M.json" help:"Also write a manifest for 'seawall har verify'."`
	KeepBinary bool   `xor:"bodies" help:"Keep binary bodies, which cannot be inspected."`
	DropBodies bool   `xor:"bodies" help:"Withhold every body and WebSocket message."`
	Pseudonyms bool   `help:"Give equal secrets the same [REDACTED:n]."`
}

func (c *harRedactCmd) Run(app *app) error {
	if c.Report == "-" || c.Manifest == "-" {
		return errors.New("--report and --manifest take a file's name, not -")
	}
	paths := har.Files{HAR: followLink(c.Output), Report: followLink(c.Report), Manifest: followLink(c.Manifest)}
	stdout := app.stdout
	switch c.Output {
	case "-", "/dev/stdout":
		paths.HAR = ""
	case os.DevNull:
		paths.HAR, stdout = "", io.Discard
	}
	result, err := c.run(app, func(options har.Options, in io.Reader) (*har.Result, error) {
		options.KeepBinary, options.DropBodies, options.Pseudonyms = c.KeepBinary, c.DropBodies, c.Pseudonyms
		if paths.HAR == "" && onTerminal(stdout) {
			options.Progress = nil // the bar would be drawn over the HAR
		}
		return har.Save(app.ctx, stdout, in, paths, options)
	})
	if err != nil {
		return err
	}
	printRedactSummary(app.stderr, result, paths)
	return nil
}

type harScanCmd struct {
	harInput
	JSON bool `name:"json" help:"Print JSON."`
}

func (c *harScanCmd) Run(app *app) error {
	result, err := c.run(app, func(options har.Options, in io.Reader) (*har.Result, error) {
		return har.Scan(app.ctx, in, options)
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

type harVerifyCmd struct {
	HAR      string `arg:"" name:"har" help:"The redacted HAR, or - for standard input."`
	Manifest string `required:"" placeholder:"M.json" help:"The manifest that 'seawall har redact' wrote."`
}

func (c *harVerifyCmd) Run(app *app) error {
	file, err := os.Open(c.Manifest)
	if err != nil {
		return err
	}
	defer file.Close()
	manifest, err := har.ReadManifest(file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Manifest, err)
	}
	in, err := openHARInput(app, c.HAR)
	if err != nil {
		return err
	}
	defer in.Close()

	result, err := manifest.Verify(app.ctx, in)
	if errors.Is(err, har.ErrNotVerified) {
		if result != nil {
			_ = newHARScan(result).printTable(app.stdout) // the verdict below matters more
		}
		fmt.Fprintf(app.stderr, "%s: %v\n", harInputName(c.HAR), err)
		return errFindings
	} else if err != nil {
		return fmt.Errorf("%s: %w", harInputName(c.HAR), err)
	}
	return printVerified(app.stdout, harInputName(c.HAR), manifest)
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
