// Package demo signs in to a built-in site through a real MCP client, and shows what the agent saw.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/version"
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
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	site, origin := NewSite(), "http://"+listener.Addr().String()
	web := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	fault.Go(func() { _ = web.Serve(listener) }, func(error) { _ = listener.Close() })
	defer web.Close()

	server, err := protocol.New(protocol.Config{
		BrowserPath: browserPath, Viewport: "760x380", OutputDir: dir, AllowHosts: []string{listener.Addr().String()}, Secrets: site.Secrets(origin),
	})
	if err != nil {
		return err
	}
	defer server.Close()
	serverEnd, clientEnd := net.Pipe()
	fault.Go(func() { _ = server.ServeStdio(ctx, serverEnd, serverEnd) }, func(error) { _ = serverEnd.Close() })
	session, err := mcp.NewClient(&mcp.Implementation{Name: "seawall-demo", Version: version.String()}, nil).
		Connect(ctx, &mcp.IOTransport{Reader: clientEnd, Writer: clientEnd}, nil)
	if err != nil {
		return err
	}
	defer session.Close()

	a := &agent{ctx: ctx, session: session, out: out}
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
	fmt.Fprintf(out, "\nSigned in. Of the %d credentials that passed through the browser, the agent saw none.\n", len(site.Credentials()))
	fmt.Fprintf(out, "Saved in %s: %s, %s, %s, %s\n", dir, filepath.Base(picture), saved.Get("har").Str, saved.Get("report").Str, saved.Get("manifest").Str)
	return nil
}

// agent plays a model's part. After a failed call it does nothing more.
type agent struct {
	ctx     context.Context
	session *mcp.ClientSession
	out     io.Writer
	heard   strings.Builder
	image   []byte
	err     error
}

func (a *agent) call(tool, arguments string) gjson.Result {
	if a.err != nil {
		return gjson.Result{}
	}
	var result *mcp.CallToolResult
	if result, a.err = a.session.CallTool(a.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}); a.err != nil {
		return gjson.Result{}
	}
	var answer gjson.Result
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			answer = gjson.Parse(block.Text)
			a.heard.WriteString(block.Text)
		case *mcp.ImageContent:
			a.image = block.Data
		}
	}
	for _, path := range []string{"error.message", "steps.#(ok==false).error.message"} {
		if failure := answer.Get(path); failure.Exists() {
			a.err = errors.New(failure.Str)
		}
	}
	return answer
}

func (a *agent) say(format string, args ...any) {
	if a.err == nil {
		fmt.Fprintf(a.out, format+"\n", args...)
	}
}

func (a *agent) look(what string) {
	tree := a.call("browser_accessibility_snapshot", `{"format":"text","include_text":true}`).Get("tree").Str
	a.say("%s\n    %s", what, strings.ReplaceAll(tree, "\n", "\n    "))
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
