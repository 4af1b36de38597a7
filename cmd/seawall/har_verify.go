package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/humanize"
)

type harVerifyCmd struct {
	HAR      string `arg:"" name:"har" help:"The redacted HAR, or - for standard input."`
	Manifest string `required:"" placeholder:"M.json" help:"The manifest that 'seawall har redact' wrote."`
	// Signers is a pointer, so that an empty variable in a script does not turn the check off.
	Signers *string `placeholder:"ALLOWED_SIGNERS" help:"Also require M.json.sig, by the reviewer's key in this file of OpenSSH's format."`
}

func (c *harVerifyCmd) Run(app *app) error {
	text, err := c.verify(app)
	if errors.Is(err, har.ErrNotVerified) {
		fmt.Fprintf(app.stderr, "%s: %s\n", harInputName(c.HAR), humanize.Printable(err.Error()))
		return errFindings
	}
	if err == nil {
		_, err = io.WriteString(app.stdout, text)
	}
	return err
}

// verify returns what to tell of a file that passes.
func (c *harVerifyCmd) verify(app *app) (string, error) {
	m, err := readFileAs(c.Manifest, har.ReadManifest)
	if err != nil {
		return "", err
	}
	signed, err := c.checkSignature(m)
	if err != nil {
		return "", err
	}
	var options har.VerifyOptions
	if app.configPath != "" {
		policy, err := app.policy()
		if options.Policy = &policy; err != nil {
			return "", err
		}
	}
	in, err := openHARInput(app, c.HAR)
	if err != nil {
		return "", err
	}
	defer in.Close()
	var done func()
	options.Progress, done = showProgress(app.stderr)
	result, err := m.VerifyWith(app.ctx, in, options)
	switch done(); {
	case errors.Is(err, har.ErrNotVerified):
		if result != nil {
			_ = newHARScan(result).printTable(app.stdout) // the verdict matters more
		}
		return "", err
	case err != nil:
		return "", fmt.Errorf("%s: %w", harInputName(c.HAR), err)
	}
	text := fmt.Sprintf("Verified: %s matches the manifest and scans clean (%s).\n  SHA-256  %s\n  Policy   %s\n",
		harInputName(c.HAR), humanize.Count(m.Counts.Entries, "entry"), m.SHA256, m.PolicySHA256)
	if options.Policy != nil {
		text += "It also scans clean under the policy of --config.\n"
	}
	if m.Counts.NotInspected > 0 {
		text += fmt.Sprintf("Not inspected: %s, listed in the report.\n", humanize.Count(m.Counts.NotInspected, "body"))
	}
	return text + overruledNote(result) + signed, nil
}

// checkSignature returns a line on the sign-off, if there is anything to say.
func (c *harVerifyCmd) checkSignature(m *har.Manifest) (string, error) {
	signature, err := os.ReadFile(followLink(c.Manifest) + ".sig")
	switch {
	case c.Signers == nil && err == nil:
		return "The signature was not checked; give --signers.\n", nil
	case c.Signers == nil:
		return "", nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	}
	signers, err := os.Open(*c.Signers)
	if err != nil {
		return "", fmt.Errorf("--signers: %w", err)
	}
	defer signers.Close()
	signOff, err := m.VerifySignature(signature, signers)
	if signOff.Ticket != "" {
		signOff.Ticket = ", for " + signOff.Ticket
	}
	return humanize.Printable(fmt.Sprintf("Signed by %s at %s%s.", signOff.Reviewer, signOff.Time.Format(time.RFC3339), signOff.Ticket)) + "\n", err
}
