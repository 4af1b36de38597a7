package gate

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var shortTimeouts = timeouts{header: 300 * time.Millisecond, request: 300 * time.Millisecond, response: time.Minute, shutdown: time.Minute}

// start serves h on loopback. stop begins the shutdown and waits for its result.
func start(t *testing.T, h http.Handler, limits timeouts, certFile, keyFile string) (addr string, stop func() error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- serve(ctx, listener, h, certFile, keyFile, limits) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-done
	})
	t.Cleanup(func() { _ = stop() })
	return listener.Addr().String(), stop
}

func post(client *http.Client, url string, body io.Reader) string {
	response, err := client.Post(url+"/mcp", "application/json", body)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(text))
}

// certificate writes out httptest's certificate, and returns a client that trusts it.
func certificate(t *testing.T) (certFile, keyFile string, client *http.Client) {
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	t.Cleanup(donor.Close)
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))
	require.NoError(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certFile, keyFile, donor.Client()
}

func TestBodyLimit(t *testing.T) {
	addr, _ := start(t, mustNew(t, Options{}), defaultTimeouts, "", "")
	for size, want := range map[int]string{maxBodyBytes: "200 key= bytes=4194304", maxBodyBytes + 1: "413", 3 * maxBodyBytes: "413"} {
		body := strings.Repeat("x", size)
		assert.Regexp(t, "^"+want, post(http.DefaultClient, "http://"+addr, strings.NewReader(body)))
		assert.Regexp(t, "^"+want, post(http.DefaultClient, "http://"+addr, io.MultiReader(strings.NewReader(body))), "chunked")
	}
}

func TestStalledClientsAreDropped(t *testing.T) {
	addr, _ := start(t, mustNew(t, Options{}), shortTimeouts, "", "")
	const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\n"
	var all sync.WaitGroup
	for sent, want := range map[string]string{
		"":                                   "^$",
		head:                                 "^$",
		head + "Content-Length: 9\r\n\r\n{":  "^HTTP/1.1 408",
		head + "Content-Length: 9999999\n\n": "^HTTP/1.1 413",
	} {
		conn, err := net.Dial("tcp", addr)
		require.NoError(t, err)
		all.Go(func() {
			defer conn.Close()
			fmt.Fprint(conn, sent)
			answer, _ := io.ReadAll(conn)
			assert.Regexp(t, want, string(answer))
		})
	}
	all.Wait()
}

func TestShutdownFinishesALongCall(t *testing.T) {
	certFile, keyFile, client := certificate(t)
	for scheme, files := range map[string][2]string{"http": {}, "https": {certFile, keyFile}} {
		running := make(chan struct{})
		h, err := New(Options{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			close(running)
			time.Sleep(2 * shortTimeouts.request)
			fmt.Fprint(w, r.Context().Err())
		}))
		require.NoError(t, err)
		addr, stop := start(t, h, shortTimeouts, files[0], files[1])
		answer := make(chan string)
		go func() { answer <- post(client, scheme+"://"+addr, strings.NewReader("{}")) }()
		select {
		case <-running:
		case early := <-answer:
			require.Fail(t, "the call never ran", early)
		}
		require.NoError(t, stop())
		assert.Equal(t, "200 <nil>", <-answer)
	}
}

func TestTLSErrors(t *testing.T) {
	certFile, keyFile, _ := certificate(t)
	assert.NoError(t, CheckTLS(certFile, keyFile))
	assert.ErrorContains(t, CheckTLS(keyFile, certFile), "load the TLS certificate")
	_, stop := start(t, echo, defaultTimeouts, certFile, "")
	assert.ErrorContains(t, stop(), "both --tls-cert and --tls-key")
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func TestTheKeyReachesAnMCPTool(t *testing.T) {
	ring, _, token := newRing(t)
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"}, func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		key, _ := KeyFrom(ctx)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: key.Name}}}, nil, nil
	})
	h, err := New(Options{Keys: ring}, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	require.NoError(t, err)
	addr, _ := start(t, h, defaultTimeouts, "", "")
	defer http.DefaultClient.CloseIdleConnections()

	transport := &mcp.StreamableClientTransport{Endpoint: "http://" + addr + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "whoami"})
	require.NoError(t, err)
	assert.Equal(t, "ada", result.Content[0].(*mcp.TextContent).Text)
}

func TestCheckListen(t *testing.T) {
	for _, addr := range []string{"127.0.0.1:0", "localhost:8080", "[::1]:8080"} {
		assert.NoError(t, CheckListen(addr, false), addr)
	}
	for _, addr := range []string{":8080", "0.0.0.0:8080", "[::]:8080", "192.0.2.1:80", "localhost.example:80"} {
		assert.ErrorContains(t, CheckListen(addr, false), "needs keys", addr)
		assert.NoError(t, CheckListen(addr, true), addr)
	}
	for _, addr := range []string{"", "8080", "localhost", "localhost:99999", "http://localhost:80"} {
		assert.ErrorContains(t, CheckListen(addr, true), "host:port", addr)
	}
}
