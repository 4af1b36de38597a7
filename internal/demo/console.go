package demo

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/console/address"
	"github.com/seawall/seawall/protocol"
)

// RunWithConsole signs in with a person's help: they approve the sign-in, and take over to enter the code.
func RunWithConsole(ctx context.Context, out io.Writer, browserPath string) error {
	site := NewSite()
	return withAgent(ctx, out, site, func(origin string) protocol.Config {
		return protocol.Config{
			BrowserPath: browserPath, Viewport: "760x380", Secrets: site.Secrets(origin)[:1],
			Console: &protocol.Console{}, Approve: protocol.Approve{Actions: []string{"^Sign in$"}},
		}
	}, func(a *agent, server *protocol.Server, origin string) (err error) {
		withdraw, err := address.Publish(server.ConsoleURL())
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, withdraw()) }()
		a.say("Open the console in your browser:\n    %s", server.ConsoleURL())
		a.call("browser_navigate", fmt.Sprintf(`{"url":%q}`, origin))
		a.call("browser_act", fmt.Sprintf(`{"steps":[{"type":"fill","label":"Email","text":%q},{"type":"fill_secret","label":"Password","name":"shop_password"}]}`, site.Email))
		a.say("The agent has filled in the form. Pressing Sign in needs your approval.")
		a.callUntilAnswered("browser_act", `{"steps":[{"type":"click","label":"Sign in"}]}`)
		a.say("The site wants a code that only you have: %s. Take over, enter it, and hand back.", site.TextCode)
		answer := a.callUntilAnswered("browser_ask_person", `{"reason":"Please enter the code from your terminal, and press Verify."}`)
		a.look("The agent has the browser again, and sees:")
		switch {
		case fault.Is(a.err, fault.Denied) || a.err == nil && !answer.Get("done").Bool():
			_, err = fmt.Fprintln(out, "\nYou refused, so the agent stopped there.")
			return err
		case a.err != nil:
			return a.err
		case site.Shown(a.heard.String()) > 0:
			return errors.New("the demo went wrong: the agent saw a credential; please report this")
		}
		a.say("\nThe agent saw neither the password nor the code.")
		return nil
	})
}
