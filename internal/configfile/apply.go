package configfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/protocol"
)

// Apply fills in a server's configuration.
func (f *File) Apply(c *protocol.Config) error {
	c.Firewall, c.MaxSessions, c.DenyHosts = f.Firewall, f.MaxSessions, f.Network.Deny.texts()
	c.AllowHosts = append(c.AllowHosts, f.Network.Allow.texts()...)
	c.Approve = f.Approve
	var problems []error
	c.Proxies = map[string]string{}
	for name, address := range f.Network.Proxies {
		var err error
		if c.Proxies[name], err = expand(address); err != nil {
			problems = append(problems, fmt.Errorf("proxy %s: %w", name, err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Secrets)) {
		secret, err := f.secret(name, f.Secrets[name])
		if err != nil {
			problems = append(problems, fmt.Errorf("secret %s: %w", name, err))
		}
		c.Secrets = append(c.Secrets, secret)
	}
	for _, p := range f.Providers {
		address, err := expand(p.URL)
		var capabilities []byte
		if len(p.Capabilities) > 0 && err == nil {
			capabilities, err = json.Marshal(p.Capabilities)
		}
		if p.Network != "unenforced" {
			err = errors.New("its browsers are outside seawall's proxy, so the entry must say `network: unenforced`")
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("provider %s: %w", p.Name, err))
		}
		c.Providers = append(c.Providers, protocol.Provider{
			Name: p.Name, URL: address, MaxSessions: p.MaxSessions, Priority: p.Priority, WebDriver: p.WebDriver, Capabilities: string(capabilities),
		})
	}
	return errors.Join(problems...)
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

// expand puts environment variables into a URL, so that its token need not stand
// in the file. One that is a password or a parameter's value is escaped as such.
func expand(address string) (string, error) {
	var expanded strings.Builder
	done := 0
	for _, at := range variable.FindAllStringIndex(address, -1) {
		before, name, after := address[:at[0]], address[at[0]+len("${"):at[1]-len("}")], address[at[1]:]
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			return "", fmt.Errorf("the environment variable %s is not set", name)
		}
		if strings.HasSuffix(before, "=") || strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@") {
			value = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		expanded.WriteString(before[done:] + value)
		done = at[1]
	}
	return expanded.String() + address[done:], nil
}

// Variables names the environment variables that the file's secrets and URLs are read from.
func (f *File) Variables() (names []string) {
	addresses := slices.Collect(maps.Values(f.Network.Proxies))
	for _, p := range f.Providers {
		addresses = append(addresses, p.URL)
	}
	for _, reference := range variable.FindAllString(strings.Join(addresses, " "), -1) {
		names = append(names, strings.Trim(reference, "${}"))
	}
	for _, s := range f.Secrets {
		if s.Env != "" {
			names = append(names, s.Env)
		}
	}
	return names
}
