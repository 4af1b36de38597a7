// Command agent gives Claude a browser and a task. Claude can sign in to one site, and never sees the password.
//
//	export ANTHROPIC_API_KEY=… SITE_PASSWORD=…
//	go run ./agent -site https://shop.example.com "Sign in as ada, and tell me when my last order ships."
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/signal"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

type settings struct {
	site, task, model string
	log               io.Writer
}

func main() {
	s := settings{log: os.Stderr}
	flag.StringVar(&s.site, "site", "", "the `origin` to start at, and the only one that gets $SITE_PASSWORD")
	flag.StringVar(&s.model, "model", anthropic.ModelClaudeSonnet5_5, "the model")
	flag.Parse()
	if s.task = flag.Arg(0); s.site == "" || flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, `usage: agent -site ORIGIN "TASK"`)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	answer, err := run(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "agent:", err)
		os.Exit(1)
	}
	fmt.Println(answer)
}

// run does the task. One firewall covers the browser, the log, and the API key in the requests to the model.
func run(ctx context.Context, s settings, options ...option.RequestOption) (answer string, err error) {
	shared, err := firewall.New(firewall.Policy{})
	if err != nil {
		return "", err
	}
	server, err := protocol.New(protocol.Config{
		SharedFirewall: shared,
		StartURL:       s.site,
		Secrets:        []protocol.Secret{{Name: "site_password", Origins: []string{s.site}, Source: tabs.EnvSecret("SITE_PASSWORD")}},
		ExtraWaves:     []protocol.Wave{{Name: "example", Tools: []protocol.CustomTool{signInTool}}},
	})
	if err != nil {
		return "", err
	}
	defer server.Close()
	options = append(options, option.WithHTTPClient(&http.Client{Transport: shared.Transport(http.DefaultTransport)}))
	a := agent{
		client: anthropic.NewClient(options...), model: s.model, server: server,
		log: slog.New(shared.LogHandler(slog.NewTextHandler(s.log, nil))),
	}
	return a.do(ctx, s.task)
}
