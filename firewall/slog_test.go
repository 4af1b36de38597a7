package firewall_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/slogtest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const order = "ord-Nfa3Ekt8Ghd4"

type login struct {
	User     string
	Password string
}

type lazyLogin login

func (l lazyLogin) LogValue() slog.Value {
	return slog.GroupValue(slog.String("user", l.User), slog.String("password", l.Password))
}

// verboseError prints more under %+v than its Error method says.
type verboseError struct{ Detail string }

func (verboseError) Error() string                { return "refused " + order }
func (e verboseError) Format(f fmt.State, _ rune) { fmt.Fprint(f, e.Detail) }

type panicking struct{}

func (panicking) MarshalText() ([]byte, error) { panic("bad token=" + token + " in " + order) }

func withoutTime(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}

// handlers make slog's own two handlers, and one that is neither.
var handlers = map[string]func(*bytes.Buffer) slog.Handler{
	"text": func(out *bytes.Buffer) slog.Handler {
		return slog.NewTextHandler(out, &slog.HandlerOptions{ReplaceAttr: withoutTime})
	},
	"json": func(out *bytes.Buffer) slog.Handler {
		return slog.NewJSONHandler(out, &slog.HandlerOptions{ReplaceAttr: withoutTime})
	},
	"wrapped json": func(out *bytes.Buffer) slog.Handler {
		return struct{ slog.Handler }{slog.NewJSONHandler(out, &slog.HandlerOptions{ReplaceAttr: withoutTime})}
	},
}

func TestLogHandlerKeepsTheHandlerContract(t *testing.T) {
	var out bytes.Buffer
	slogtest.Run(t, func(t *testing.T) slog.Handler {
		out.Reset()
		return newFirewall(t).LogHandler(slog.NewJSONHandler(&out, nil))
	}, func(t *testing.T) (record map[string]any) {
		require.NoError(t, json.Unmarshal(out.Bytes(), &record))
		return record
	})
}

func TestLogHandlerRedacts(t *testing.T) {
	const password = "marlinfish"
	link, _ := url.Parse("https://shop.example/" + order + "?access_token=" + token)
	cases := map[string]func(*slog.Logger){
		"message":           func(l *slog.Logger) { l.Info(order + " token=" + token) },
		"message, by attr":  func(l *slog.Logger) { l.Info(order+" got "+token, "api_key", token) },
		"attr, by message":  func(l *slog.Logger) { l.Info(order+" token="+token, "echo", token) },
		"key":               func(l *slog.Logger) { l.Info(order, token, 1, "token", token) },
		"group name":        func(l *slog.Logger) { l.WithGroup(token).Info(order, "token", token) },
		"string":            func(l *slog.Logger) { l.Info("", "password", password, "order", order) },
		"pointer":           func(l *slog.Logger) { l.Info(order, "password", new(password)) },
		"number":            func(l *slog.Logger) { l.Info(order, "pin", 482193) },
		"bytes":             func(l *slog.Logger) { l.Info(order, "password", []byte(password)) },
		"raw JSON":          func(l *slog.Logger) { l.Info("", "body", json.RawMessage(`{"a":"`+order+`","token":"`+token+`"}`)) },
		"list":              func(l *slog.Logger) { l.Info(order, "password", []string{password}) },
		"group":             func(l *slog.Logger) { l.Info("", slog.Group("db", "order", order, "password", password)) },
		"sensitive group":   func(l *slog.Logger) { l.Info("", slog.Group("password", "old", password, "id", order)) },
		"with":              func(l *slog.Logger) { l.With("password", password).WithGroup("g").With("order", order).Info("") },
		"with, then taught": func(l *slog.Logger) { l.With("echo", token).Info(order, "token", token) },
		"with group":        func(l *slog.Logger) { l.WithGroup("credentials").Info("", "db", token, "user", order) },
		"log valuer":        func(l *slog.Logger) { l.Info("", "login", lazyLogin{order, password}) },
		"struct":            func(l *slog.Logger) { l.Info("", "login", &login{order, password}) },
		"nested":            func(l *slog.Logger) { l.Info("", "all", map[string][]login{"a": {{order, password}}}) },
		"header":            func(l *slog.Logger) { l.Info("", "h", http.Header{"Cookie": {"a=" + password}, "X-Order": {order}}) },
		"form":              func(l *slog.Logger) { l.Info("", "form", url.Values{"password": {password}, "order": {order}}) },
		"URL":               func(l *slog.Logger) { l.Info("", "url", link) },
		"URL with password": func(l *slog.Logger) {
			l.Info("", "url", &url.URL{Scheme: "https", Host: order, User: url.UserPassword("a", token)})
		},
		"error":         func(l *slog.Logger) { l.Info("", "err", &url.Error{Op: "Get", URL: link.String(), Err: net.ErrClosed}) },
		"verbose error": func(l *slog.Logger) { l.Info("", "err", verboseError{token}) },
		"panic":         func(l *slog.Logger) { l.Info("", "v", panicking{}) },
	}
	for name, log := range cases {
		for kind, handler := range handlers {
			t.Run(name+"/"+kind, func(t *testing.T) {
				var out bytes.Buffer
				log(slog.New(newFirewall(t).LogHandler(handler(&out))))
				for _, secret := range []string{token, password, "482193", "bWFybGluZmlzaA"} {
					assert.NotContains(t, out.String(), secret)
				}
				assert.Contains(t, out.String(), order)
				assert.NotContains(t, out.String(), "!ERROR")
				assert.True(t, kind == "text" || json.Valid(out.Bytes()), out.String())
			})
		}
	}
}

func TestLogHandlerLeavesAHarmlessRecordAsItIs(t *testing.T) {
	log := func(h slog.Handler) {
		slog.New(h).With("service", "shop").WithGroup("auth").Warn("token refreshed", "path", "/v1/orders", "max_tokens", 4096,
			"tokens", 12, "has_password", true, "took", time.Second, "at", time.Unix(1e9, 0).UTC(), "ratio", 0.5, "none", nil,
			"user", struct{ Name, Note string }{"ada", "<b>"}, "ids", []int{1, 2}, "ip", net.IPv4(10, 0, 0, 1), "raw", []byte("hi"),
			"err", errors.New("no token"), "missing", (*url.URL)(nil), "order_id", int64(4242424242424242), slog.Group("", "inline", 1))
	}
	for kind, handler := range handlers {
		var want, got bytes.Buffer
		log(handler(&want))
		log(newFirewall(t).LogHandler(handler(&got)))
		assert.Equal(t, want.String(), got.String(), kind)
	}
}

func TestLogHandlerSurvivesAValueThatContainsItself(t *testing.T) {
	loop := map[string]any{}
	loop["self"] = loop
	var out bytes.Buffer
	slog.New(newFirewall(t).LogHandler(handlers["wrapped json"](&out))).Info(order, "loop", loop)
	assert.Contains(t, out.String(), "cycle")
}

func TestLogHandlersShareNothing(t *testing.T) {
	var out bytes.Buffer
	state := map[string]int{"n": 1}
	base := slog.New(newFirewall(t).LogHandler(handlers["text"](&out))).WithGroup("g").With("state", state)
	state["n"] = 2
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() { base.With("i", i).WithGroup("h").Info("sent", "token", token) })
	}
	wg.Wait()
	for i := range 8 {
		assert.Equal(t, 1, strings.Count(out.String(), fmt.Sprintf("msg=sent g.state=map[n:1] g.i=%d g.h.token=[REDACTED]\n", i)))
	}
}
