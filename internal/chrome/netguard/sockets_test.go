package netguard

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// allowedBy applies socket rules as a browser does.
func allowedBy(rules []SocketRule, address string) bool {
	best := SocketRule{Allow: true}
	for _, rule := range rules {
		if regexp.MustCompile(rule.Pattern).MatchString(address) && (rule.Priority > best.Priority || rule.Priority == best.Priority && rule.Allow) {
			best = rule
		}
	}
	return best.Allow
}

func TestSocketRules(t *testing.T) {
	for _, c := range []struct {
		rules            Rules
		allowed, refused []string
	}{
		{Rules{}, []string{"wss://example.com/", "ws://127.0.0.1:3000/"}, []string{"ws://169.254.1.1/", "ws://ada@example.com/"}},
		{
			Rules{Allow: []string{"*.example.com", "chat.example.org:443", "10.1.0.0/16", "10.2.0.0/20"}, Deny: []string{"admin.example.com"}},
			[]string{"wss://a.example.com/", "wss://chat.example.org/", "ws://10.1.2.3:81/"},
			[]string{"wss://admin.example.com/", "wss://a.example.com.example.net/", "ws://chat.example.org/", "ws://10.11.2.3/", "ws://10.2.200.1/", "wss://example.net/a.example.com/"},
		},
		{Rules{Deny: []string{"10.2.0.0/20"}}, []string{"ws://10.3.0.1/"}, []string{"ws://10.2.0.1/"}},
	} {
		policy, err := New(c.rules)
		require.NoError(t, err)
		for _, address := range c.allowed {
			assert.True(t, allowedBy(policy.SocketRules(), address), address)
		}
		for _, address := range c.refused {
			assert.False(t, allowedBy(policy.SocketRules(), address), address)
		}
	}
}
