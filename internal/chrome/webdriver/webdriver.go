// Package webdriver gets a browser from Selenium Grid or ChromeDriver, which have
// no CDP address until a WebDriver session is created.
package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/clip"
)

const (
	// keepAliveInterval is well within the five minutes after which a Grid ends a session that sends no command.
	keepAliveInterval = 30 * time.Second
	commandTimeout    = 10 * time.Second
)

// Session is a browser that a WebDriver server keeps for us. Delete it.
type Session struct {
	server       *url.URL
	id           string
	capabilities gjson.Result
}

// NewSessionRequest returns the body that asks for a session. capabilities is a JSON object, or "".
func NewSessionRequest(capabilities string) ([]byte, error) {
	wanted := map[string]json.RawMessage{
		"browserName":             json.RawMessage(`"chrome"`),
		"unhandledPromptBehavior": json.RawMessage(`"ignore"`), // the agent answers dialogs
	}
	if err := json.Unmarshal([]byte(cmp.Or(capabilities, "{}")), &wanted); err != nil || wanted == nil {
		return nil, errors.New("capabilities must be an object")
	}
	return json.Marshal(map[string]map[string]map[string]json.RawMessage{"capabilities": {"alwaysMatch": wanted}})
}

// Create starts a browser. Errors never repeat the server's URL.
func Create(ctx context.Context, server *url.URL, capabilities string) (*Session, error) {
	body, err := NewSessionRequest(capabilities)
	if err != nil {
		return nil, err
	}
	value, err := send(ctx, http.MethodPost, server.JoinPath("session"), body)
	if err != nil {
		return nil, err
	}
	s := &Session{server: server, id: value.Get("sessionId").Str, capabilities: value.Get("capabilities")}
	if s.id == "" {
		return nil, errors.New("the server's answer names no WebDriver session")
	}
	return s, nil
}

// DebuggerPort is the port on which the browser listens on its own machine, or "" if that is not known.
func (s *Session) DebuggerPort() string {
	address := cmp.Or(s.capabilities.Get("goog:chromeOptions.debuggerAddress").Str, s.capabilities.Get("ms:edgeOptions.debuggerAddress").Str)
	_, port, _ := net.SplitHostPort(address)
	return port
}

// Dial connects to the session's browser: through a Grid's se:cdp, or else to the debugging port on the server's machine.
func (s *Session) Dial(ctx context.Context) (cdp.Transport, error) {
	if socket, err := url.Parse(s.capabilities.Get("se:cdp").Str); err == nil && socket.Host != "" {
		grid := *s.server
		grid.Path = strings.TrimSuffix(strings.TrimSuffix(grid.Path, "/"), "/wd/hub") // which takes commands only
		return cdp.DialVia(ctx, &grid, socket)
	}
	if s.DebuggerPort() == "" {
		return nil, errors.New("the WebDriver session has no CDP address; ask for Chrome or Edge, on a Grid that has CDP switched on")
	}
	return cdp.Dial(ctx, "http://"+net.JoinHostPort(s.server.Hostname(), s.DebuggerPort()))
}

// KeepAlive keeps the server from ending the session as idle, until ctx ends.
func (s *Session) KeepAlive(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(keepAliveInterval):
			command, cancel := context.WithTimeout(ctx, commandTimeout)
			_, _ = send(command, http.MethodGet, s.server.JoinPath("session", s.id, "timeouts"), nil) // if the session is gone, so is its connection
			cancel()
		}
	}
}

// Delete ends the session, and with it the browser. If that fails, the server's own timeout does it.
func (s *Session) Delete() {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	_, _ = send(ctx, http.MethodDelete, s.server.JoinPath("session", s.id), nil)
}

func send(ctx context.Context, method string, address *url.URL, body []byte) (gjson.Result, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, errors.New("the WebDriver server's URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	status, reply, err := cdp.Fetch(request)
	if err == nil && status != http.StatusOK {
		reason, _, _ := strings.Cut(reply.Get("value.message").Str, "\n")
		err = fmt.Errorf("the WebDriver server answered with status %d: %s", status, clip.Text(cmp.Or(reason, http.StatusText(status)), 300))
	}
	return reply.Get("value"), err
}
