package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/seawall/seawall/internal/server/gate"
	"github.com/seawall/seawall/internal/server/keyring"
)

type browsersCmd struct {
	Add    browsersAddCmd    `cmd:"" help:"Pair a browser, and print the code for its extension. It is shown only this once."`
	List   browsersListCmd   `cmd:"" help:"List the paired browsers and their keys."`
	Revoke browsersRevokeCmd `cmd:"" help:"End a pairing. A running server disconnects the browser at once."`
}

type browsersAddCmd struct {
	keyFileFlag
	Name      string `arg:"" help:"The browser's name, as in /b/NAME/mcp."`
	PublicURL string `env:"SEAWALL_PUBLIC_URL" name:"public-url" default:"http://127.0.0.1:8931" placeholder:"URL" help:"Where the browser reaches the server; the default is ${default}. Off loopback it must be https."`
}

func (c *browsersAddCmd) Run(app *app) error {
	server, err := url.Parse(strings.TrimSuffix(strings.TrimRight(c.PublicURL, "/"), "/mcp"))
	if err != nil || server.Host == "" || server.Scheme != "https" && (server.Scheme != "http" || gate.CheckListen(net.JoinHostPort(server.Hostname(), "0"), false) != nil) {
		return errors.New("--public-url must be an https URL, or an http one on loopback: the browser's pages travel to the server unredacted")
	}
	token, err := keyring.Add(c.Keys, keyring.Key{Name: c.Name, IsBrowser: true})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(app.stdout, "%s#%s\n", server.JoinPath("b", c.Name, "extension"), token); err != nil {
		return errors.Join(fmt.Errorf("print the code: %w", err), keyring.RevokeBrowser(c.Keys, c.Name))
	}
	fmt.Fprintf(app.stderr, "Paste this code in the extension's popup, under Servers. It cannot be shown again.\n"+
		"The pages that agents use then travel to the server unredacted, and are redacted there.\n"+
		"Make an agent's key with: seawall keys add KEY --browser %s --keys FILE\n", c.Name)
	return nil
}

type browsersListCmd struct {
	keyFileFlag
	Name string `arg:"" optional:"" help:"Show only this browser."`
}

func (c *browsersListCmd) Run(app *app) error {
	all, err := keyring.List(c.Keys)
	if err != nil {
		return err
	}
	var rows []string
	for _, browser := range all {
		if !browser.IsBrowser || c.Name != "" && c.Name != browser.Name {
			continue
		}
		var keys []string
		for _, key := range all {
			if key.Browser == browser.Name {
				keys = append(keys, key.Name)
			}
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\n", browser.Name, cmp.Or(strings.Join(keys, ","), "-"), browser.Created.UTC().Format(time.RFC3339)))
	}
	if len(rows) == 0 && c.Name != "" {
		return errors.New("no browser has that name")
	}
	table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "NAME\tKEYS\tCREATED\n", strings.Join(rows, ""))
	return table.Flush()
}

type browsersRevokeCmd struct {
	keyFileFlag
	Name string `arg:"" help:"The browser's name."`
}

func (c *browsersRevokeCmd) Run(app *app) error {
	if err := keyring.RevokeBrowser(c.Keys, c.Name); err != nil {
		return err
	}
	fmt.Fprintf(app.stderr, "Revoked %q.\n", c.Name)
	return nil
}
