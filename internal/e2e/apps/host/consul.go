//go:build apps

package host

import (
	"crypto/rand"
	"fmt"
	"testing"
)

// Consul starts a server of the service registry, with access control on. It has no user name:
// app.Password is its first management token, which the API takes as "X-Consul-Token: PASSWORD".
func Consul(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "consul")
	app.fromConda("consul=1.7.3")
	id := make([]byte, 16)
	_, _ = rand.Read(id) // never fails
	app.Password = fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	app.configure("consul.hcl", fmt.Sprintf(`
node_name = "pier-01"
bind_addr = "127.0.0.1"
ports { http = {{port}}, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }
disable_update_check = true
acl { enabled = true, default_policy = "deny", tokens { master = "{{password}}" } }
`, FreePort(t), FreePort(t)))
	app.spawn(func() bool {
		return app.listening() && app.Accepts("/v1/acl/tokens", "X-Consul-Token: "+app.Password)
	}, "consul", "agent", "-dev", "-config-file", "consul.hcl")
	return app
}
