// Package demo signs in to a built-in site through a real MCP client, and shows what the agent saw.
package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/protocol"
)

type fixed string

func (f fixed) Secret(context.Context) (string, error) { return string(f), nil }

// Secrets binds the site's password and seed to its origin.
func (s *Site) Secrets(origin string) []protocol.Secret {
	return []protocol.Secret{
		{Name: "shop_password", Kind: protocol.SecretPassword, Origins: []string{origin}, Source: fixed(s.Password)},
		{Name: "shop_code", Kind: protocol.SecretTOTP, Origins: []string{origin}, Source: fixed(s.Seed)},
	}
}

// Shown returns how many of the site's credentials stand in a text.
func (s *Site) Shown(text string) (count int) {
	for _, secret := range s.Credentials() {
		if regexp.MustCompile(`(^|[^\d.])` + regexp.QuoteMeta(secret)).MatchString(text) { // a code may be the tail of a timing
			count++
		}
	}
	return count
}

// Run prints the agent's view to out, and saves a screenshot and a HAR in dir.
func Run(ctx context.Context, out io.Writer, browserPath, dir string) error {
	site := NewSite()
	return withAgent(ctx, out, site, func(origin string) protocol.Config {
		return protocol.Config{BrowserPath: browserPath, Viewport: "760x380", OutputDir: dir, Secrets: site.Secrets(origin)}
	}, func(a *agent, _ *protocol.Server, origin string) error { return a.signInAndSave(site, origin, dir) })
}

func (a *agent) signInAndSave(site *Site, origin, dir string) error {
	saved := a.signIn(site, origin)
	if a.err != nil {
		return a.err
	}
	picture := filepath.Join(dir, strings.TrimSuffix(saved.Get("har").Str, ".har")+".png")
	if err := os.WriteFile(picture, a.image, 0o600); err != nil {
		return err
	}
	har, err := os.ReadFile(filepath.Join(dir, saved.Get("har").Str))
	if err != nil {
		return err
	}
	heard := a.heard.String()
	if shown := site.Shown(heard + string(har)); shown > 0 || !strings.Contains(heard, site.OrderID) {
		return fmt.Errorf("the demo went wrong: the agent saw %d credentials, or missed the order id; please report this", shown)
	}
	fmt.Fprintf(a.out, "\nSigned in. Of the %d credentials that passed through the browser, the agent saw none.\n", len(site.Credentials()))
	fmt.Fprintf(a.out, "Saved in %s: %s, %s, %s, %s\n", dir, filepath.Base(picture), saved.Get("har").Str, saved.Get("report").Str, saved.Get("manifest").Str)
	return nil
}

// signIn returns the names of the files that were saved.
func (a *agent) signIn(site *Site, origin string) gjson.Result {
	a.call("browser_network_start_capture", `{"include_response_bodies":true}`)
	a.call("browser_navigate", fmt.Sprintf(`{"url":%q}`, origin))
	a.call("browser_act", fmt.Sprintf(`{"steps":[{"type":"fill","label":"Email","text":%q},{"type":"fill_secret","label":"Password","name":"shop_password"}]}`, site.Email))
	a.look("The agent fills in the password by its name, shop_password, and sees:")
	a.call("browser_act", `{"steps":[{"type":"click","label":"Sign in"},{"type":"fill_secret","label":"Code","name":"shop_code","submit":true}]}`)
	a.look("It sends the one-time code in the same way, and is in:")
	a.call("browser_screenshot_full", `{}`)
	result := a.call("browser_network_get_har", `{"save_as":"demo"}`)
	a.say("Its HAR holds:")
	for _, request := range result.Get("har.log.entries.#.request").Array() {
		detail := request.Get("postData.text").Str
		if header := request.Get(`headers.#(name%"?uthorization").value`); header.Exists() {
			detail = "Authorization: " + header.Str
		}
		if detail != "" {
			a.say("    %s %s  %s", request.Get("method").Str, strings.TrimPrefix(request.Get("url").Str, origin), detail)
		}
	}
	return result.Get("saved")
}
