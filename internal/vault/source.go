package vault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxValueBytes  = 64 << 10
	commandTimeout = 15 * time.Second
)

var errTooLong = errors.New("its value is longer than 64 KiB")

// Source reads a secret. Its error is shown, so it must not hold the value.
type Source interface {
	Secret(context.Context) (string, error)
}

// asSaved drops what editors and shells add to text: a byte order mark, carriage
// returns and final newlines. Spaces may be part of a password, so they stay.
func asSaved(raw []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return strings.TrimRight(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r\n"), err
}

// Env reads a secret from an environment variable.
func Env(name string) Source { return env(name) }

type env string

var usualVariable = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*|[a-z]+(_[a-z]+)+)$`)

func (e env) Secret(context.Context) (string, error) {
	if value, ok := os.LookupEnv(string(e)); ok {
		return asSaved([]byte(value))
	}
	if !usualVariable.MatchString(string(e)) {
		// This may be the secret itself, put where its variable's name belongs.
		return "", errors.New("its environment variable is not set; env takes a variable's name, such as SHOP_PASSWORD")
	}
	return "", fmt.Errorf("the environment variable %s is not set", string(e))
}

// File reads a secret from a regular file.
func File(path string) Source { return file(path) }

type file string

func (f file) Secret(context.Context) (string, error) {
	info, err := os.Stat(string(f))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read its file: %w", err)
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", string(f))
	case info.Size() > maxValueBytes:
		return "", errTooLong
	}
	raw, err := os.ReadFile(string(f))
	if err != nil {
		return "", fmt.Errorf("cannot read its file: %w", err)
	}
	return asSaved(raw)
}

// Command reads a secret from a program's standard output. The program runs
// without a shell or standard input, for at most 15 seconds. A password or TOTP
// seed is the output's first line.
func Command(argv []string) Source { return command{slices.Clone(argv), commandTimeout} }

type command struct {
	argv    []string
	timeout time.Duration
}

func (c command) Secret(ctx context.Context) (string, error) { return c.run(ctx, nil) }

// run runs the program with the given standard input, and returns its output.
func (c command) run(ctx context.Context, input io.Reader) (string, error) {
	if len(c.argv) == 0 || strings.TrimSpace(c.argv[0]) == "" {
		return "", errors.New("its command is empty")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ctx, stop := context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("its command timed out after %s; is it waiting for a prompt?", c.timeout))
	defer stop()

	output := &boundedOutput{overflow: cancel}
	cmd := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	cmd.Stdin, cmd.Stdout = input, output
	cmd.WaitDelay = 500 * time.Millisecond // an agent that it left running may hold the pipe
	killChildrenToo(cmd)
	err := cmd.Run()

	// Arguments can hold secrets, even when they were run together with the name.
	program, _, oneString := strings.Cut(strings.TrimSpace(c.argv[0]), " ")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return asSaved(output.data)
	case exited:
		return "", fmt.Errorf("its command %q failed (%s); run it yourself to see why", program, exit.ProcessState)
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("its command %q is not executable", program)
	case oneString:
		return "", fmt.Errorf("its command %q could not be started; there is no shell, so give each argument as its own list item", program)
	}
	return "", fmt.Errorf("its command %q was not found or could not be started", program)
}

// boundedOutput collects output, and calls overflow once there is too much.
type boundedOutput struct {
	data     []byte
	overflow func(error)
}

func (b *boundedOutput) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > maxValueBytes {
		b.overflow(errTooLong)
		return 0, errTooLong
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
