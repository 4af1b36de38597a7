package main

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// shop shows a user who signs in an order, an API key and, carelessly, the password.
func shop(t *testing.T, password, key string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("user") != "ada" || r.FormValue("password") != password {
			fmt.Fprint(w, `<!doctype html><form method="post"><label>Login <input name="user"></label>
				<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`)
			return
		}
		fmt.Fprintf(w, `<!doctype html><h1>Order 4417 ships on Monday</h1><p>You came in with %s today.</p>
			<label>API key <input readonly value="%s"></label>`, password, key)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

// standIn answers as the Messages API does. Each turn makes a content block from the last tool result.
type standIn struct {
	turns    []func(lastResult gjson.Result) string
	requests []gjson.Result
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	block := s.turns[len(s.requests)](gjson.Parse(lastResult(request).Get("content.0.text").Str))
	s.requests = append(s.requests, request)
	stop := map[string]string{"tool_use": "tool_use", "text": "end_turn"}[gjson.Get(block, "type").Str]
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"msg_1","type":"message","role":"assistant","content":[%s],"stop_reason":%q}`, block, stop)
}

func lastResult(request gjson.Result) gjson.Result {
	return request.Get("messages.@reverse.0.content.0")
}

func use(tool, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":%s}`, tool, tool, input)
}

func TestTheModelSignsInAndHearsNoCredential(t *testing.T) {
	password, shopKey, modelKey := rand.Text(), rand.Text(), rand.Text()
	t.Setenv("SITE_PASSWORD", password)
	model := &standIn{turns: []func(gjson.Result) string{
		func(gjson.Result) string { return use("browser_accessibility_snapshot", `{}`) },
		func(page gjson.Result) string {
			return use("sign_in", `{"user":"ada","user_field":`+page.Get("tree.0.name").Raw+`}`)
		},
		func(gjson.Result) string { return use("browser_screenshot_full", `{}`) },
		func(gjson.Result) string { return use("no_such_tool", `{}`) },
		func(gjson.Result) string { return use("browser_accessibility_snapshot", `{"include_text":true}`) },
		func(page gjson.Result) string { return `{"type":"text","text":` + page.Get("tree.0.name").Raw + `}` },
	}}
	api := httptest.NewServer(model)
	defer api.Close()

	var log bytes.Buffer
	answer, err := run(t.Context(), settings{site: shop(t, password, shopKey), task: "When does my order ship?", model: "stand-in", log: &log},
		option.WithoutEnvironmentDefaults(), option.WithBaseURL(api.URL), option.WithAPIKey(modelKey))
	require.NoError(t, err)
	assert.Equal(t, "Order 4417 ships on Monday", answer)

	first, whole := model.requests[0], model.requests[5].Raw
	assert.Contains(t, first.Get("system.0.text").Str, "[REDACTED]")
	assert.Equal(t, `["user","user_field"]`, first.Get(`tools.#(name=="sign_in").input_schema.required`).Raw)
	picture := lastResult(model.requests[3]).Get("content.1.source.data").Str
	_, err = png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(picture)))
	require.NoError(t, err)
	assert.True(t, lastResult(model.requests[4]).Get("is_error").Bool())
	assert.Contains(t, whole, "You came in with [REDACTED] today.")
	assert.Contains(t, log.String(), "tool=sign_in")
	for _, secret := range []string{password, shopKey, modelKey} {
		assert.NotContains(t, whole+log.String(), secret)
	}
}
