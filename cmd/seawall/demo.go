package main

import (
	"github.com/seawall/seawall/internal/demo"
)

type demoCmd struct {
	Browser   string `env:"SEAWALL_BROWSER" placeholder:"PATH" help:"The browser to launch. By default Chrome, Chromium or Edge is looked for."`
	OutputDir string `default:"seawall-demo" placeholder:"DIR" help:"Where to save the screenshot, the HAR, its report and its manifest; the default is ${default}."`
	Console   bool   `help:"Take part: approve a step and take over, on the console."`
	Headless  bool   `hidden:""` // it always is; accepted so that the flags of mcp can be reused
}

func (c *demoCmd) Run(app *app) error {
	if c.Console {
		return demo.RunWithConsole(app.ctx, app.stdout, c.Browser)
	}
	return demo.Run(app.ctx, app.stdout, c.Browser, c.OutputDir)
}
