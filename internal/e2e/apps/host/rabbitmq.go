//go:build apps

package host

import (
	"fmt"
	"testing"
)

// RabbitMQ starts the message broker. The app's URL is that of its management site, whose API takes BasicAuth(User, app.Password).
func RabbitMQ(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "rabbitmq")
	app.fromConda("rabbitmq-server=4.2.5")
	app.Write("plugins", "[rabbitmq_management,rabbitmq_shovel_management,rabbitmq_federation_management].\n")
	app.configure("rabbitmq.conf", `
listeners.tcp = none
distribution.listener.interface = 127.0.0.1
management.tcp.ip = 127.0.0.1
management.tcp.port = {{port}}
default_user = {{user}}
default_pass = {{password}}
`)
	app.env = append(app.env, "RABBITMQ_CONFIG_FILE="+app.File("rabbitmq.conf"), "RABBITMQ_ENABLED_PLUGINS_FILE="+app.File("plugins"),
		"RABBITMQ_MNESIA_BASE="+app.File("data"), "RABBITMQ_LOG_BASE="+app.File("log"), "RABBITMQ_NODENAME=pier@localhost",
		fmt.Sprintf("RABBITMQ_DIST_PORT=%d", FreePort(t)), fmt.Sprintf("ERL_EPMD_PORT=%d", FreePort(t)), "ERL_EPMD_ADDRESS=127.0.0.1")
	// Otherwise Erlang starts its port mapper as a daemon, which would outlive the test.
	app.spawn(func() bool { return true }, "epmd")
	app.serve("/", "rabbitmq-server")
	return app
}
