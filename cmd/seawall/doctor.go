package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/ocr"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/keyring"
	"github.com/seawall/seawall/internal/vault"
	"github.com/seawall/seawall/protocol"
)

type doctorCmd struct {
	localFlags
	Keys pathFlag `env:"SEAWALL_KEYS" placeholder:"FILE" help:"Also check that what these keys are granted exists."`
}

// checkup prints findings, and remembers whether any was bad.
type checkup struct {
	*app
	failed bool
}

func (c *checkup) report(what, fine string, err error) {
	if err != nil {
		c.failed = true
		fmt.Fprintf(c.stdout, "FIX   %s: %s\n", what, strings.ReplaceAll(printable(err.Error()), "\n", "\n      "))
		return
	}
	fmt.Fprintf(c.stdout, "ok    %s: %s\n", what, printable(fine))
}

func (c *checkup) call(server *protocol.Server, tool, arguments string) error {
	result, err := server.Call(c.ctx, tool, json.RawMessage(arguments))
	if err == nil && result.IsError() {
		err = errors.New(gjson.Get(result.Text(), "error.message").Str)
	}
	return err
}

func (d *doctorCmd) Run(app *app) error {
	c := &checkup{app: app}
	config, err := d.config(app)
	config.Log = nil
	secrets := config.Secrets
	for _, s := range secrets {
		c.checkSecret(s)
	}
	if err == nil {
		err = checkSettings(config)
	}
	if c.report("config", "it is valid", err); err != nil {
		config = protocol.Config{BrowserPath: d.Browser, CDPEndpoint: d.CDPEndpoint} // the browser can be checked all the same
	} else if d.Keys != "" {
		c.report("keys", "all that they are granted exists", checkGrants(string(d.Keys), config))
	}
	if err == nil {
		c.checkPictures(config)
	}
	c.checkBrowsers(config)
	if c.failed {
		return errFindings
	}
	return nil
}

// checkSettings leaves the secrets' sources alone: a password manager should ask only once.
func checkSettings(config protocol.Config) error {
	config.Secrets = append([]protocol.Secret(nil), config.Secrets...)
	for i := range config.Secrets {
		if config.Secrets[i].Source != nil {
			config.Secrets[i].Source = protocol.FileSecret(os.DevNull)
		}
	}
	server, err := protocol.New(config)
	if err != nil {
		return err
	}
	return server.Close()
}

func (c *checkup) checkSecret(s protocol.Secret) {
	v, err := vault.New([]vault.Entry{edge.Convert[vault.Entry](s)}, nil)
	if err != nil {
		return // the config's check tells of it
	}
	if s.Source != nil {
		c.report("secret", s.Name+" can be read", v.Load(c.ctx))
	}
	if s.Store != nil {
		c.report("secret", s.Name+" has a store that looks usable", v.CheckStores())
	}
}

// checkPictures says what screenshots will do with canvas, images and video.
func (c *checkup) checkPictures(config protocol.Config) {
	switch redact.Policy(config.Firewall).PictureMode() {
	case redact.PicturesShow:
		c.report("pictures", "screenshots show canvas, images and video uninspected; firewall.pictures changes that", nil)
	case redact.PicturesMask:
		c.report("pictures", "screenshots mask canvas, images and video", nil)
	default:
		err := ocr.Check(c.ctx)
		if errors.Is(err, ocr.ErrNotInstalled) {
			fmt.Fprintln(c.stdout, "note  pictures: tesseract is not installed, so inspect acts as mask: screenshots mask canvas, images and video whole")
			return
		}
		if err != nil {
			err = fmt.Errorf("%w, so inspect acts as mask; check that its English data (eng) is installed", err)
		}
		c.report("pictures", "screenshots inspect canvas, images and video with tesseract and a QR decoder", err)
	}
}

// checkGrants finds the names in a key file that stand for nothing.
func checkGrants(path string, config protocol.Config) error {
	keys, err := keyring.List(path)
	problems := []error{err}
	if config.ProfileDir == "" {
		config.ProfileDir, _ = profile.DefaultRoot() // with no home there is no profile to find
	}
	for _, key := range keys {
		for _, name := range key.Secrets {
			if !slices.ContainsFunc(config.Secrets, func(s protocol.Secret) bool { return s.Name == name }) {
				problems = append(problems, fmt.Errorf("%s is granted %s, which is not among the config's secrets", key.Name, name))
			}
		}
		if key.Provider != "" && !slices.ContainsFunc(config.Providers, func(p protocol.Provider) bool { return p.Name == key.Provider }) {
			problems = append(problems, fmt.Errorf("%s is tied to %s, which is not among the config's providers", key.Name, key.Provider))
		}
		if key.Browser != "" && !slices.ContainsFunc(keys, func(k keyring.Key) bool { return k.IsBrowser && k.Name == key.Browser }) {
			problems = append(problems, fmt.Errorf("%s is tied to the browser %s, which is not paired", key.Name, key.Browser))
		}
		for _, name := range key.Profiles {
			if err := profile.Check(config.ProfileDir, name); err != nil {
				problems = append(problems, fmt.Errorf("%s is granted %w", key.Name, err))
			}
		}
	}
	return errors.Join(problems...)
}

func (c *checkup) checkBrowsers(config protocol.Config) {
	config.Secrets, config.AuditLog, config.Waves = nil, "", nil
	switch {
	case len(config.Providers) > 0:
		for _, p := range config.Providers { // each alone, or a good one would stand in for a bad one
			config.Providers = []protocol.Provider{p}
			err := c.draw(config)
			if err != nil {
				err = fmt.Errorf("%s gives no browser; check its url and its token", p.Name)
			}
			c.report("provider", p.Name+" draws a page", err)
		}
	case config.Extension || config.AutoConnect:
		c.report("browser", "your own browser is connected", c.inSession(config, "browser_tab_list"))
	case config.CDPEndpoint != "":
		c.report("browser", "the browser at --cdp-endpoint draws a page", c.draw(config))
	default:
		path, err := launch.Find(config.BrowserPath)
		if err == nil {
			err = c.draw(config)
		}
		if c.report("browser", path+" starts and draws a page", err); os.Geteuid() == 0 {
			fmt.Fprintln(c.stdout, "note  as root the browser runs without its sandbox; prefer another user")
		}
	}
}

// draw takes a screenshot in a session of its own, so that an attached browser's tabs are left alone.
func (c *checkup) draw(config protocol.Config) error {
	return c.inSession(config, "browser_screenshot_full")
}

func (c *checkup) inSession(config protocol.Config, tool string) error {
	server, err := protocol.New(config)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := c.call(server, "browser_session", `{"action":"open"}`); err != nil {
		return err
	}
	return c.call(server, tool, "")
}
