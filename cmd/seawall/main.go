// Seawall lets an AI agent use a real browser without ever being handed a credential.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // a session's time zone is checked on systems that have no database too
	"unicode"

	"github.com/alecthomas/kong"

	_ "github.com/seawall/seawall/files/pdfium" // reads and prints PDFs
	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/configfile"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/version"
)

type globalFlags struct {
	Config  pathFlag         `env:"SEAWALL_CONFIG" placeholder:"FILE" help:"The YAML config file."`
	Version kong.VersionFlag `help:"Print the version."`
}

// callCLI is the part of cli that `seawall call` needs. It runs once for every step of an agent, and building all commands takes milliseconds.
type callCLI struct {
	globalFlags
	Call callCmd `cmd:"" help:"Call a tool from a shell, on a session that stays."`
}

type cli struct {
	callCLI

	MCP       mcpCmd       `cmd:"" name:"mcp" help:"Serve MCP over stdio."`
	Serve     serveCmd     `cmd:"" help:"Serve MCP over Streamable HTTP."`
	Setup     setupCmd     `cmd:"" help:"Add seawall to an MCP client, or write its agent skill."`
	Flow      flowCmd      `cmd:"" help:"List, show and replay flows, with no model."`
	Console   consoleCmd   `cmd:"" help:"Open the console of each server that runs with --console."`
	HAR       harCmd       `cmd:"" name:"har" help:"Redact, scan and verify HAR files."`
	Demo      demoCmd      `cmd:"" help:"Sign in to a built-in site, and show what the agent saw."`
	Doctor    doctorCmd    `cmd:"" help:"Check the browser and the config, and say what to fix."`
	Waves     wavesCmd     `cmd:"" help:"List the waves and their tools."`
	Login     loginCmd     `cmd:"" help:"Open a window in which you sign in for the agent."`
	Keys      keysCmd      `cmd:"" help:"Manage the keys of seawall serve."`
	Extension extensionCmd `cmd:"" help:"Write the extension through which an agent uses your own browser."`
	Browsers  browsersCmd  `cmd:"" help:"Pair people's browsers with seawall serve."`
	Audit     auditCmd     `cmd:"" help:"Check an audit log."`
}

// app is what every command gets.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	configPath     string
	command        *kong.Context
}

// policy is the config file's firewall block.
func (a *app) policy() (firewall.Policy, error) {
	file, err := configfile.Load(a.configPath)
	if err != nil {
		return firewall.Policy{}, err
	}
	return file.Firewall, nil
}

// errFindings ends a command that worked, and found something wrong, with status 1.
var errFindings = errors.New("findings")

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fault.OnDone(ctx, stop) // a second signal ends the process at once
	signal.Ignore(syscall.SIGPIPE)

	var flags cli
	var grammar any = &flags
	if len(os.Args) > 1 && os.Args[1] == "call" {
		grammar = &flags.callCLI
	}
	parser := kong.Must(grammar, kong.Name("seawall"), kong.Help(printHelp), kong.Vars{"version": "seawall " + version.String()},
		kong.Description("A real browser for AI agents, behind a credential firewall."))
	args := os.Args[1:]
	if len(args) == 0 {
		args, parser.Stdout, parser.Exit = []string{"--help"}, os.Stderr, func(int) { os.Exit(2) }
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fail(fmt.Errorf("%w; see `seawall --help`", err))
	}
	return fail(command.Run(&app{ctx, os.Stdin, os.Stdout, os.Stderr, string(flags.Config), command}))
}

// fail reports an error, through a firewall since it may repeat a flag's value, and returns the exit status.
func fail(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err.Error() != errFindings.Error() {
		fmt.Fprintln(os.Stderr, "seawall:", printable(err.Error()))
	}
	if errors.Is(err, errFindings) {
		return 1
	}
	return 2
}

// printable redacts text, and keeps it from steering a terminal.
func printable(text string) string {
	wall, _ := firewall.New(firewall.Policy{}) // the default policy is valid
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, wall.Text(text))
}
