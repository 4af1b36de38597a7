package main

import (
	"errors"

	"github.com/seawall/seawall/protocol"
)

type mcpCmd struct {
	localFlags
	consoleFlags
	URL string `arg:"" optional:"" help:"A page to open when the browser starts."`
}

func (c *mcpCmd) Run(app *app) error {
	config, err := c.config(app)
	if err != nil {
		return err
	}
	config.StartURL = c.URL
	server, stop, err := c.start(app, config, protocol.Console{})
	if err != nil {
		return err
	}
	if err = server.ServeStdio(app.ctx, app.stdin, app.stdout); app.ctx.Err() != nil {
		err = nil // a signal is a normal way to end
	}
	return errors.Join(err, stop())
}
