package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

type loginCmd struct {
	launchFlags
	Profile string `required:"" env:"SEAWALL_PROFILE" placeholder:"NAME" help:"The profile to save the sign-in in."`
	URL     string `arg:"" help:"The page to sign in on."`
}

func (c *loginCmd) Run(app *app) (err error) {
	if page.OriginOf(c.URL) == "" {
		return errors.New("the URL must start with http:// or https://")
	}
	if !launch.HasDisplay() {
		return errors.New("login opens a window, and there is no display; run it on a desktop, or with ssh -X")
	}
	root := string(c.ProfileDir)
	if root == "" {
		if root, err = profile.DefaultRoot(); err != nil {
			return err
		}
	}
	policy, err := netguard.New(netguard.Rules{})
	if err != nil {
		return err
	}
	route, err := edge.Route(c.Proxy, c.ProxyBypass, true)
	if err != nil {
		return err
	}
	if route.Ignored != nil {
		fmt.Fprintln(app.stderr, "A proxy variable is ignored:", route.Ignored)
	}
	pool, err := browser.NewPool(browser.Options{Path: c.Browser, CAFile: string(c.CAFile), ShowWindow: true, Policy: policy, Flags: launch.OrdinaryWindow})
	if err != nil {
		return err
	}
	defer pool.Close()
	into, err := profile.Create(root, c.Profile)
	if err != nil {
		return err
	}
	defer into.Close()

	ctx, done := context.WithCancel(app.ctx)
	defer done()
	fault.Go(func() {
		if _, err := bufio.NewReader(app.stdin).ReadString('\n'); err == nil {
			done()
		}
	}, nil)
	fmt.Fprintln(app.stderr, "Sign in in the browser's window. Then close it, or press Enter here.")
	if err := pool.Login(ctx, into, route, c.URL); err != nil {
		return err
	}
	fmt.Fprintf(app.stderr, "Saved. Give the agent this sign-in with: seawall mcp --profile %s\n", c.Profile)
	return nil
}
