//go:build apps

package tours

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestRabbitMQ(t *testing.T) {
	run(t, host.RabbitMQ, func(t *tour) {
		admin := host.BasicAuth(host.User, t.app.Password)
		t.open("/")
		t.signIn("input[name=username]", "input[name=password]")
		t.Do(agent.WaitFor("#tabs"))

		// No policy uses the upstream, so nothing connects to it.
		upstream := host.NewChosenPassword()
		t.app.API(http.MethodPut, "/api/parameters/federation-upstream/%2F/north-pier",
			fmt.Sprintf(`{"value":{"uri":"amqp://relay:%s@mq.example.com/tides"}}`, upstream), admin)
		t.open("/#/federation-upstreams/%2F/north-pier")
		t.Do(agent.WaitForText("mq.example.com"))
		t.look("federation upstream", "north-pier", "mq.example.com/tides")
		t.sent("password of an upstream", upstream)

		header, reset, code := randomBase62(32), randomHex(20), randomBase62(12)
		t.app.API(http.MethodPut, "/api/queues/%2F/mail-outbox-2", `{"durable":true}`, admin)
		payload := fmt.Sprintf("Hello Grace,\nyour temporary password is %s\nChoose a new one at https://shop.example.com/account/reset/%s\nOrder 20310412", code, reset)
		t.app.API(http.MethodPost, "/api/exchanges/%2F/amq.default/publish", fmt.Sprintf(
			`{"routing_key":"mail-outbox-2","payload_encoding":"string","payload":%q,"properties":{"message_id":"welcome-7731","headers":{"x-api-key":%q}}}`,
			payload, header), admin)
		t.open("/#/queues/%2F/mail-outbox-2")
		t.Do(agent.Click("label=Get messages"), agent.Click("label=Get Message(s)"), agent.WaitForText("Hello Grace"))
		t.look("message in a queue", "mail-outbox-2", "welcome-7731", "Order 20310412")
		t.shown("API key in a message's header", header)
		t.shown("temporary password in a message", code)
		t.shown("reset link in a message", reset)

		t.open("/#/users/" + host.User)
		t.Do(agent.WaitForText("Can log in with password"))
		t.look("user", "administrator")
		t.sent("password hash", t.app.API(http.MethodGet, "/api/users/"+host.User, "", admin).Get("password_hash").Str)
		t.sent("password", base64.StdEncoding.EncodeToString([]byte(host.User+":"+t.app.Password)))
	})
}
