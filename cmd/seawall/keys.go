package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/server/keyring"
)

type keysCmd struct {
	Add    keysAddCmd    `cmd:"" help:"Make a key and print it. It is shown only this once."`
	List   keysListCmd   `cmd:"" help:"List the keys' names and grants."`
	Revoke keysRevokeCmd `cmd:"" help:"Remove a key. A running server refuses it at once, and closes its sessions."`
}

type keyFileFlag struct {
	Keys string `required:"" env:"SEAWALL_KEYS" type:"path" placeholder:"FILE" help:"The key file."`
}

type keysAddCmd struct {
	keyFileFlag
	Name     string   `arg:"" help:"The name under which the audit log shows the key."`
	ReadOnly bool     `help:"Let the key navigate and read, but not act."`
	Operator bool     `help:"Make a key for a person: it opens the console, and calls no tool."`
	Provider string   `placeholder:"NAME" help:"Tie the key to this provider."`
	Browser  string   `placeholder:"NAME" help:"Let the key reach only this paired browser, at /b/NAME/mcp."`
	Secrets  []string `name:"secret" placeholder:"NAME" help:"Grant a secret. Repeatable; none is granted by default."`
	Profiles []string `name:"profile" placeholder:"NAME" help:"Grant a profile. Repeatable; none is granted by default."`
}

func (c *keysAddCmd) Run(app *app) error {
	for _, name := range c.Profiles {
		if err := profile.CheckName(name); err != nil {
			return fmt.Errorf("--profile: %w", err)
		}
	}
	token, err := keyring.Add(c.Keys, keyring.Key{Name: c.Name, ReadOnly: c.ReadOnly, Operator: c.Operator, Provider: c.Provider, Browser: c.Browser, Secrets: c.Secrets, Profiles: c.Profiles})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(app.stdout, token); err != nil {
		// Nobody has the key, so it should not hold on to the name.
		return errors.Join(fmt.Errorf("print the key: %w", err), keyring.Revoke(c.Keys, c.Name))
	}
	fmt.Fprintf(app.stderr, "Added %q. Save the key now: it cannot be shown again.\n", c.Name)
	return nil
}

type keysListCmd struct {
	keyFileFlag
	Name string `arg:"" optional:"" help:"Show only this key."`
}

func (c *keysListCmd) Run(app *app) error {
	keys, err := keyring.List(c.Keys)
	if err != nil {
		return err
	}
	var rows []string
	for _, key := range keys {
		if !key.IsBrowser && (c.Name == "" || c.Name == key.Name) {
			rows = append(rows, keyRow(key))
		}
	}
	if len(rows) == 0 && c.Name != "" {
		return errors.New("no key has that name")
	}
	table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "NAME\tACCESS\tPROVIDER\tSECRETS\tPROFILES\tCREATED\n", strings.Join(rows, ""))
	return table.Flush()
}

func keyRow(key keyring.Key) string {
	access := "full"
	if key.ReadOnly {
		access = "read-only"
	} else if key.Operator {
		access = "operator"
	}
	source := cmp.Or(key.Provider, "any")
	if key.Browser != "" {
		source = "browser:" + key.Browser
	}
	names := func(list []string) string { return cmp.Or(strings.Join(list, ","), "-") }
	return strings.Join([]string{
		key.Name, access, source, names(key.Secrets), names(key.Profiles), key.Created.UTC().Format(time.RFC3339),
	}, "\t") + "\n"
}

type keysRevokeCmd struct {
	keyFileFlag
	Name string `arg:"" help:"The key's name."`
}

func (c *keysRevokeCmd) Run(app *app) error {
	if err := keyring.Revoke(c.Keys, c.Name); err != nil {
		return err
	}
	fmt.Fprintf(app.stderr, "Revoked %q.\n", c.Name)
	return nil
}
