package main

import (
	"errors"
	"fmt"
	"net"

	"github.com/seawall/seawall/internal/server/gate"
	"github.com/seawall/seawall/protocol"
)

type serveCmd struct {
	serverFlags
	consoleFlags
	Listen       string   `env:"SEAWALL_LISTEN" default:"127.0.0.1:8931" placeholder:"ADDR" help:"Where to listen; the default is ${default}. Any address but loopback needs --keys."`
	Keys         pathFlag `env:"SEAWALL_KEYS" placeholder:"FILE" help:"The key file made by 'seawall keys add'."`
	ServerHost   []string `env:"SEAWALL_SERVER_HOST" placeholder:"HOST" help:"A Host value to answer beside loopback ones. Repeatable."`
	ServerOrigin []string `env:"SEAWALL_SERVER_ORIGIN" placeholder:"ORIGIN" help:"A web origin whose pages may call. Repeatable."`
	PublicURL    string   `env:"SEAWALL_PUBLIC_URL" name:"public-url" placeholder:"URL" help:"Where clients reach this server."`
	TLSCert      pathFlag `env:"SEAWALL_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this certificate."`
	TLSKey       pathFlag `env:"SEAWALL_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"The certificate's private key."`

	MaxSessionsPerKey int `env:"SEAWALL_MAX_SESSIONS_PER_KEY" placeholder:"N" help:"How many sessions one key may hold. By default the last quarter of max_sessions is kept for keys that have none."`
}

func (c *serveCmd) Run(app *app) (err error) {
	if err := errors.Join(gate.CheckListen(c.Listen, c.Keys != ""), gate.CheckTLS(string(c.TLSCert), string(c.TLSKey))); err != nil {
		return err
	}
	config, err := c.config(app)
	if err != nil {
		return err
	}
	config.MaxSessionsPerKey = c.MaxSessionsPerKey
	server, stop, err := c.start(app, config, protocol.Console{KeyFile: string(c.Keys), TLSCert: string(c.TLSCert), TLSKey: string(c.TLSKey)})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	handler, err := server.Handler(protocol.HTTPOptions{KeyFile: string(c.Keys), Hosts: trimmed(c.ServerHost), Origins: trimmed(c.ServerOrigin), PublicURL: c.PublicURL})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	scheme := "http"
	if c.TLSCert != "" {
		scheme = "https"
	}
	fmt.Fprintf(app.stderr, "seawall serves MCP at %s://%s/mcp\n", scheme, listener.Addr())
	return gate.Serve(app.ctx, listener, handler, string(c.TLSCert), string(c.TLSKey))
}
