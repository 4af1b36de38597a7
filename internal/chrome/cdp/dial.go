package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

// client makes the HTTP requests to a browser or its provider.
var client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}

// hostHeaders are tried in order. A gateway routes by the URL's own host, and Chromium answers 500 to any name but localhost.
var hostHeaders = []string{"", "localhost"}

// ParseEndpoint checks the form of a CDP endpoint. The error never holds the URL.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	u, err := url.Parse(endpoint)
	if err == nil && u.Host != "" {
		switch u.Scheme {
		case "ws", "wss", "http", "https":
			return u, nil
		}
	}
	return nil, errors.New("a CDP endpoint is a ws, wss, http or https URL, such as http://127.0.0.1:9222")
}

// Dial connects to a running browser. An http or https endpoint is asked for
// its WebSocket address. Endpoints hold tokens, so errors never repeat them.
func Dial(ctx context.Context, endpoint string) (Transport, error) {
	u, err := ParseEndpoint(endpoint)
	if err != nil {
		return nil, err
	}
	if u.Scheme == "ws" || u.Scheme == "wss" {
		return dialSocket(ctx, u)
	}
	advertised, err := advertisedSocket(ctx, u)
	if err != nil {
		return nil, withoutURL(err)
	}
	return DialVia(ctx, u, advertised)
}

// DialVia connects to a WebSocket that a provider has advertised. The host by which a browser knows itself seldom
// reaches it from here, so the socket's path is asked of the provider: below the provider's own path, and then as it is.
func DialVia(ctx context.Context, provider, advertised *url.URL) (transport Transport, err error) {
	paths := []string{advertised.Path}
	if prefix := strings.TrimSuffix(provider.Path, "/"); prefix != "" && !strings.HasPrefix(advertised.Path+"/", prefix+"/") {
		paths = []string{prefix + advertised.Path, advertised.Path}
	}
	address := *provider
	for name, values := range advertised.Query() {
		if !provider.Query().Has(name) {
			address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+url.Values{name: values}.Encode(), "&")
		}
	}
	for _, path := range paths {
		address.Path, address.RawPath = cmp.Or(path, "/"), ""
		if transport, err = dialSocket(ctx, &address); err == nil {
			break
		}
	}
	return transport, err
}

func dialSocket(ctx context.Context, address *url.URL) (_ Transport, err error) {
	for _, host := range hostHeaders {
		conn, response, failure := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPClient: client, Host: host}) //nolint:bodyclose // the connection owns it
		if failure == nil {
			conn.SetReadLimit(-1)
			return socket{conn}, nil
		}
		if err = cmp.Or(err, withoutURL(failure)); response == nil || response.StatusCode != http.StatusInternalServerError {
			break
		}
	}
	return nil, err
}

func advertisedSocket(ctx context.Context, base *url.URL) (*url.URL, error) {
	var status int
	for _, host := range hostHeaders {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json/version").String(), nil)
		if err != nil {
			return nil, err
		}
		request.Host = host
		var reply gjson.Result
		if status, reply, err = Fetch(request); err != nil {
			return nil, err
		}
		if address, err := url.Parse(reply.Get("webSocketDebuggerUrl").Str); err == nil && address.Host != "" {
			return address, nil
		}
		if status != http.StatusInternalServerError {
			break
		}
	}
	return nil, fmt.Errorf("/json/version (status %d) names no browser; for Selenium Grid or ChromeDriver, give the provider `webdriver: true`", status)
}

// Fetch sends a request to a browser or its provider, and reads the JSON that it answers with.
func Fetch(request *http.Request) (status int, reply gjson.Result, err error) {
	response, err := client.Do(request)
	if err != nil {
		return 0, reply, withoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return response.StatusCode, gjson.ParseBytes(body), err
}

// withoutURL drops the URL from an error of net/http.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}
