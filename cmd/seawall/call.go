package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/background"
	"github.com/seawall/seawall/protocol"
)

// sessionFlags are the settings of a session that stays between calls.
type sessionFlags struct {
	localFlags
	consoleFlags
	Idle time.Duration `env:"SEAWALL_IDLE" default:"30m" placeholder:"TIME" help:"End the session after this long without a call; the default is ${default}."`
}

type callCmd struct {
	sessionFlags
	Session string `env:"SEAWALL_SESSION" placeholder:"NAME" help:"Use the session of this name, beside others. With --server it is a session_id."`
	Server  string `env:"SEAWALL_SERVER" placeholder:"URL" help:"Call this 'seawall serve' with the key in SEAWALL_KEY, and start nothing."`
	Stop    bool   `help:"End the session, and close its browser."`
	Serve   bool   `hidden:"" name:"serve-in-background"`

	Tool      string   `arg:"" optional:"" help:"The tool, with or without browser_. Leave it out to list them, and add --help to see its arguments."`
	Arguments []string `arg:"" optional:"" help:"NAME=VALUE for each argument, or one JSON object, or - to read that from standard input."`
}

// callOnly are the flags that say what to call, and so are no setting of a session.
var callOnly = []string{"help", "version", "session", "server", "stop", "serve-in-background"}

// credentialFlags may hold a password or a token.
var credentialFlags = []string{"proxy", "cdp-endpoint"}

func (c *callCmd) Run(app *app) error {
	switch {
	case c.Stop && c.Tool != "":
		return errors.New("--stop takes no tool")
	case c.Tool == "" && !c.Stop && !c.Serve:
		return listTools(app.stdout)
	case c.Server != "":
		return c.callServer(app)
	}
	name := cmp.Or(c.Session, "default")
	session, err := background.Open(name)
	switch {
	case err != nil:
		return err
	case c.Serve:
		return c.serve(app, session)
	case c.Stop:
		wasRunning, err := session.Stop(app.ctx)
		if err == nil {
			_, err = fmt.Fprintf(app.stdout, "{\"stopped\":%t}\n", wasRunning)
		}
		return err
	}
	tool, arguments, err := parseCall(c.Tool, c.Arguments, app.stdin)
	if err != nil {
		return err
	}
	client := background.Client{
		Session: session, Flags: valuesOf(app.givenFlags(callOnly)), Unsaved: credentialFlags, Notes: app.stderr,
		ServerArgs: []string{"call", "--serve-in-background", "--session", name},
	}
	result, err := client.Call(app.ctx, tool, arguments)
	if err != nil {
		return err
	}
	return printResult(app.stdout, result.Text, result.Failed)
}

func valuesOf(flags []*kong.Flag) background.Flags {
	values := background.Flags{}
	for _, flag := range flags {
		values[flag.Name], _ = json.Marshal(flag.Target.Interface()) // they are texts, numbers and lists
	}
	return values
}

// serve is the background server. Its flags come on standard input.
func (c *callCmd) serve(app *app, session background.Session) error {
	var given background.Flags
	if err := json.NewDecoder(app.stdin).Decode(&given); err != nil {
		return err
	}
	flags := slices.DeleteFunc(app.command.Flags(), func(flag *kong.Flag) bool { return slices.Contains(callOnly, flag.Name) })
	for _, flag := range flags {
		if value, ok := given[flag.Name]; ok {
			if err := json.Unmarshal(value, flag.Target.Addr().Interface()); err != nil {
				return err
			}
		}
		if path, ok := flag.Target.Interface().(pathFlag); ok && flag.Name == "config" {
			app.configPath = string(path)
		}
	}
	if c.Idle <= 0 {
		return errors.New("--idle must be a time such as 10m")
	}
	configText, _ := os.ReadFile(app.configPath) // loading it reports a failure
	config, err := c.config(app)
	if err != nil {
		return err
	}
	release, err := session.Claim(app.ctx)
	if err != nil {
		return err
	}
	server, stop, err := c.start(app, config, protocol.Console{})
	if err != nil {
		return errors.Join(err, release())
	}
	call := func(ctx context.Context, tool string, arguments json.RawMessage) (background.Result, error) {
		if now, _ := os.ReadFile(app.configPath); !bytes.Equal(now, configText) {
			return background.Result{}, errors.New("the config file has changed since the session began; run `seawall call --stop` first")
		}
		result, err := server.Call(ctx, tool, arguments)
		if err != nil {
			return background.Result{}, fmt.Errorf("this session has no %s; `seawall call` shows which flag a tool needs", tool)
		}
		image, mimeType := result.Image()
		text, err := withImagePath(result.Text(), image, mimeType, cmp.Or(config.OutputDir, session.ImageDir()), config.OutputDir == "")
		return background.Result{Text: text, Failed: result.IsError()}, err
	}
	listener := &background.Server{Session: session, Flags: valuesOf(flags), Idle: c.Idle, Call: call}
	return errors.Join(listener.Serve(app.ctx, app.stdout), stop(), release())
}

// withImagePath saves a result's image, if it has one, and adds its path to the result. With prune, only the newest 50 stay.
func withImagePath(text string, image []byte, mimeType, dir string, prune bool) (string, error) {
	if image == nil {
		return text, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if old, _ := os.ReadDir(dir); prune && len(old) >= 50 {
		_ = os.Remove(filepath.Join(dir, old[0].Name())) // the next screenshot tries again
	}
	file, err := os.CreateTemp(dir, time.Now().UTC().Format("screenshot-20060102-150405-*.")+path.Base(mimeType))
	if err != nil {
		return "", err
	}
	_, err = file.Write(image)
	quoted, _ := json.Marshal(file.Name())
	return `{"path":` + string(quoted) + "," + strings.TrimPrefix(text, "{"), errors.Join(err, file.Close())
}

// printResult ends with status 1 if the call, one of its steps or its flow has failed.
func printResult(out io.Writer, text string, failed bool) error {
	// JSON escapes the first block of control characters, but a terminal obeys the second too.
	text = laterControls.ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) })
	if _, err := fmt.Fprintln(out, text); err != nil {
		return err
	}
	if failed || gjson.Get(text, "ok").Type == gjson.False || gjson.Get(text, "steps.#(ok==false)").Exists() {
		return errFindings
	}
	return nil
}

var laterControls = regexp.MustCompile(`[\x{7f}-\x{9f}]`)
