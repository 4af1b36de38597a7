package edge

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/vault"
)

// Config is the part of tabs.Options and protocol.Config that a Host needs. Those types document the fields.
type Config struct {
	BrowserPath string
	ShowWindow  bool
	Viewport    string
	CDPEndpoint string
	Providers   []browser.Provider

	AutoConnect, Extension bool
	ExtensionPairing       string

	Firewall     redact.Policy
	SharedEngine *redact.Engine

	AllowHosts, DenyHosts []string
	AskForHosts           bool
	Proxy                 string
	Proxies               map[string]string

	ProxyBypass          []string
	ProxyFromEnvironment bool
	CAFile               string

	Secrets             []vault.Entry
	Profile, ProfileDir string

	OutputDir, UploadDir, DownloadDir, KnowledgeDir string

	route netguard.Route // set by check
}

// Route returns the way out through a proxy. With fromEnvironment, the usual variables stand in for what is empty.
func Route(proxy string, bypass []string, fromEnvironment bool) (netguard.Route, error) {
	var route netguard.Route
	if fromEnvironment {
		route = netguard.RouteFromEnvironment(os.Getenv)
	}
	if proxy != "" {
		route.Plain, route.Secure, route.Implicit, route.Ignored = proxy, proxy, false, nil
	}
	if err := (netguard.Route{Bypass: bypass}).Check(); err != nil {
		return route, fmt.Errorf("--proxy-bypass: %w", err)
	} else if len(bypass) > 0 {
		route.Bypass = bypass
	}
	if err := route.Check(); err != nil {
		return route, fmt.Errorf("--proxy: %w", err)
	}
	return route, nil
}

// IgnoredProxies says which proxy variables cannot be used, and why. It is nil if there are none.
func (c *Config) IgnoredProxies() error { return c.route.Ignored }

// check refuses settings that contradict each other, and fills in defaults.
func (c *Config) check() error {
	sources := 0
	for _, chosen := range []bool{c.CDPEndpoint != "", len(c.Providers) > 0, c.AutoConnect, c.Extension} {
		if chosen {
			sources++
		}
	}
	switch {
	case c.SharedEngine != nil && !reflect.ValueOf(c.Firewall).IsZero():
		return errors.New("a SharedFirewall brings its own policy: give the policy to firewall.New, and leave Firewall empty")
	case c.CDPEndpoint != "" && len(c.Providers) > 0:
		return errors.New("--cdp-endpoint cannot be combined with providers; list the endpoint as one of them")
	case sources > 1:
		return errors.New("choose one of --extension, --auto-connect, --cdp-endpoint and providers")
	case sources > 0 && (c.Profile != "" || c.Proxy != "" || len(c.Proxies) > 0 || c.UploadDir != "" && !c.Extension || c.DownloadDir != "" || c.CAFile != ""):
		return errors.New("a profile, a proxy, --ca-file, --upload-dir and --download-dir need a browser that seawall launches, not one that is running already")
	}
	if _, _, err := parseViewport(c.Viewport); err != nil {
		return err
	}
	var err error
	if c.route, err = Route(c.Proxy, c.ProxyBypass, c.ProxyFromEnvironment && sources == 0); err != nil {
		return err
	}
	for name, address := range c.Proxies {
		if err := netguard.Through(address).Check(); err != nil {
			return fmt.Errorf("proxy %s: %w", name, err)
		}
	}
	if err := c.checkProfile(); err != nil {
		return err
	}
	return c.checkFolders()
}

func (c *Config) checkProfile() error {
	if c.ProfileDir == "" {
		c.ProfileDir, _ = profile.DefaultRoot() // with no home there is no profile to find
	}
	if c.Profile == "" {
		return nil
	}
	return profile.Check(c.ProfileDir, c.Profile)
}

// checkFolders resolves the folders, so that later checks compare real paths.
func (c *Config) checkFolders() error {
	for flag, dir := range map[string]*string{"--output-dir": &c.OutputDir, "--upload-dir": &c.UploadDir, "--download-dir": &c.DownloadDir, "--knowledge-dir": &c.KnowledgeDir} {
		if *dir == "" {
			continue
		}
		path, err := filepath.Abs(*dir)
		if err == nil && dir != &c.UploadDir {
			err = os.MkdirAll(path, 0o700)
		}
		if err == nil {
			*dir, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	for _, other := range []string{c.OutputDir, c.UploadDir} {
		if within(c.DownloadDir, other) || within(other, c.DownloadDir) {
			return errors.New("--download-dir may not overlap --upload-dir or --output-dir: the firewall does not read downloads")
		}
	}
	if within(c.DownloadDir, c.KnowledgeDir) || within(c.KnowledgeDir, c.DownloadDir) {
		return errors.New("--download-dir may not overlap --knowledge-dir: a page could save a flow of its own")
	}
	return c.checkStores()
}

// within reports whether the folder inner is outer or lies in it.
func within(inner, outer string) bool {
	relative, err := filepath.Rel(outer, inner)
	return inner != "" && outer != "" && err == nil && filepath.IsLocal(relative)
}

// learnURLs teaches the firewall the credentials in configured URLs.
func (c *Config) learnURLs(engine *redact.Engine) {
	addresses := []string{c.CDPEndpoint, c.route.Plain, c.route.Secure}
	for _, p := range c.Providers {
		engine.Learner("").ResponseBody("application/json", p.Capabilities)
		addresses = append(addresses, p.URL)
	}
	for _, address := range c.Proxies {
		addresses = append(addresses, address)
	}
	for _, address := range addresses {
		if address != "" && !strings.Contains(address, "://") {
			address = "http://" + address // as a proxy may be written
		}
		u, err := url.Parse(address)
		if err != nil {
			continue
		}
		if password, ok := u.User.Password(); ok {
			engine.Know(password)
		}
		engine.Learner("").URL(address)
		parts := append(strings.Split(u.Path, "/"), u.User.Username())
		for name, values := range u.Query() {
			if parts = append(parts, values...); engine.SensitiveName(name) {
				engine.Know(values[0])
			}
		}
		for _, part := range parts {
			if redact.TokenLike(part) {
				engine.Know(part)
			}
		}
	}
}
