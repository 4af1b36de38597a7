package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/term"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/humanize"
)

type harSignCmd struct {
	Manifest string   `required:"" placeholder:"M.json" help:"The manifest to sign. The signature goes to M.json.sig."`
	Key      pathFlag `required:"" placeholder:"SSH_KEY" help:"A private key, or the public key of one that ssh-agent holds. A passphrase is asked for, or read from standard input."`
	Reviewer string   `required:"" placeholder:"ID" help:"Who signs, as the allowed signers name them."`
	Ticket   string   `help:"The ticket that the sign-off is for."`
}

func (c *harSignCmd) Run(app *app) error {
	var held []ssh.Signer
	if conn, err := (&net.Dialer{}).DialContext(app.ctx, "unix", os.Getenv("SSH_AUTH_SOCK")); err == nil {
		defer conn.Close()
		held, _ = agent.NewClient(conn).Signers() // one that does not answer holds none
	}
	signer, err := c.signer(app, held)
	if err != nil {
		return fmt.Errorf("--key: %w", err)
	}
	path := followLink(c.Manifest)
	if err := har.Sign(path, signer, har.SignOff{Reviewer: c.Reviewer, Ticket: c.Ticket}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(app.stderr, "Signed with %s. Wrote %[2]s and %[2]s.sig.\n", ssh.FingerprintSHA256(signer.PublicKey()), humanize.Printable(path))
	return err
}

// signer returns the key in the file, or its twin among those that ssh-agent holds.
func (c *harSignCmd) signer(app *app, held []ssh.Signer) (ssh.Signer, error) {
	text, err := os.ReadFile(string(c.Key))
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	signer, err := ssh.ParsePrivateKey(text)
	if err == nil {
		return signer, nil
	}
	public, _, _, _, notPublic := ssh.ParseAuthorizedKey(text)
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if isLocked {
		public = locked.PublicKey
	}
	for _, signer := range held {
		if public != nil && bytes.Equal(signer.PublicKey().Marshal(), public.Marshal()) {
			return signer, nil
		}
	}
	switch {
	case !isLocked && notPublic == nil:
		return nil, errors.New("that is a public key, and ssh-agent does not hold its private key; add it with ssh-add, or name the private key")
	case !isLocked:
		return nil, errors.New("the file holds no SSH key that can be read; for a hardware key, add it to ssh-agent and name its .pub file")
	}
	passphrase, err := readPassphrase(app)
	if err != nil {
		return nil, err
	}
	if signer, err = ssh.ParsePrivateKeyWithPassphrase(text, passphrase); err != nil {
		return nil, errors.New("the passphrase is wrong or missing; type it at a terminal, give it on standard input, or add the key to ssh-agent")
	}
	return signer, nil
}

func readPassphrase(app *app) ([]byte, error) {
	if file, ok := app.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(app.stderr, "Passphrase of the key: ")
		defer fmt.Fprintln(app.stderr)
		line, err := readHidden(file)
		return []byte(line), err
	}
	line, _ := bufio.NewReader(app.stdin).ReadBytes('\n') // it need not end in a newline
	return bytes.TrimRight(line, "\r\n"), nil
}

// readHidden reads a line in raw mode, where Ctrl-C is a key and so cannot leave the terminal without its echo.
func readHidden(terminal *os.File) (string, error) {
	state, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(terminal.Fd()), state) }()
	line, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{terminal, io.Discard}, "").ReadPassword("")
	if errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	return line, err
}
