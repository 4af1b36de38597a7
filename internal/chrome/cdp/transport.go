package cdp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

type pipe struct {
	in     io.ReadCloser
	out    io.WriteCloser
	reader *bufio.Reader
}

// Pipe is the transport of --remote-debugging-pipe: messages ended by NUL.
func Pipe(in io.ReadCloser, out io.WriteCloser) Transport {
	return &pipe{in, out, bufio.NewReaderSize(in, 64<<10)}
}

func (p *pipe) Send(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p *pipe) Read() (string, error) {
	message, err := p.reader.ReadString(0)
	if err != nil {
		return "", err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }

type socket struct{ conn *websocket.Conn }

func (s socket) Send(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Read() (string, error) {
	_, message, err := s.conn.Read(context.Background())
	return string(message), err
}

func (s socket) Close() error { return s.conn.CloseNow() }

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
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	if u.Scheme == "http" || u.Scheme == "https" {
		if u.Path, err = socketPath(ctx, client, u); err != nil {
			return nil, withoutURL(err)
		}
	}
	conn, _, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the connection owns it
	if err != nil {
		return nil, withoutURL(err)
	}
	conn.SetReadLimit(-1)
	return socket{conn}, nil
}

// socketPath takes only the path from the browser's answer: behind a gateway
// the host that it knows itself by is of no use to us.
func socketPath(ctx context.Context, client *http.Client, base *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json/version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return "", err
	}
	address, err := url.Parse(gjson.GetBytes(body, "webSocketDebuggerUrl").Str)
	if err != nil || address.Host == "" {
		return "", fmt.Errorf("/json/version (status %d) names no browser", response.StatusCode)
	}
	return address.Path, nil
}

func withoutURL(err error) error {
	var withURL *url.Error
	if errors.As(err, &withURL) {
		return withURL.Err
	}
	return err
}
