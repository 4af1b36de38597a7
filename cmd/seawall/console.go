package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/seawall/seawall/internal/server/console/address"
	"github.com/seawall/seawall/protocol"
)

// consoleFlags are those of mcp and serve.
type consoleFlags struct {
	Console       bool   `env:"SEAWALL_CONSOLE" help:"Serve the page on which a person watches, approves and takes over. 'seawall console' opens it."`
	ConsoleListen string `env:"SEAWALL_CONSOLE_LISTEN" placeholder:"ADDR" help:"Where the console listens; implies --console. The default is a free port on loopback."`
}

// start makes a server, with the console if it is wanted. Call stop in place of the server's Close.
func (f consoleFlags) start(app *app, config protocol.Config, options protocol.Console) (server *protocol.Server, stop func() error, err error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30) // the model of a large page would otherwise take twice its size
	}
	if options.Listen = f.ConsoleListen; f.Console || f.ConsoleListen != "" {
		config.Console = &options
	}
	if server, err = protocol.New(config); err != nil || config.Console == nil {
		return server, server.Close, err
	}
	withdraw, err := address.Publish(server.ConsoleURL())
	if err != nil {
		return nil, nil, errors.Join(err, server.Close())
	}
	fmt.Fprintln(app.stderr, "seawall serves its console; `seawall console` opens it")
	return server, func() error { return errors.Join(withdraw(), server.Close()) }, nil
}

type consoleCmd struct {
	Print bool `help:"Print the address of each running console, newest first. It holds the console's credential."`
}

func (c *consoleCmd) Run(app *app) error {
	running, err := address.Running(app.ctx)
	if err != nil || len(running) == 0 {
		return cmp.Or(err, errors.New("no console is running; start `seawall mcp` or `seawall serve` with --console"))
	}
	for _, console := range running {
		if c.Print {
			fmt.Fprintln(app.stdout, console.URL)
		} else if err := console.Open(); err != nil {
			return fmt.Errorf("no browser could be opened (%w); `seawall console --print` prints the address", err)
		}
	}
	return nil
}
