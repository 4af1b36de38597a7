package firewall_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
)

// knows reports whether the firewall redacts a value that has no name or shape.
func knows(fw *firewall.Firewall, value string) bool {
	return fw.Text("saw "+value+" today") == "saw "+firewall.Marker+" today"
}

func serve(t *testing.T, handler http.HandlerFunc) (fw *firewall.Firewall, client *http.Client, address string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	fw = newFirewall(t)
	return fw, &http.Client{Transport: fw.Transport(server.Client().Transport)}, server.URL
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestTransportLearnsAndChangesNothing(t *testing.T) {
	secret := func(n int) string { return fmt.Sprintf("%s%dx", token, n) }
	sent := "order=" + order + "&client_secret=" + secret(0) + "&password=plain+old+words"
	answer := `{"order":"` + order + `","access_token":"` + secret(1) + `"}`
	fw, client, address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, sent, string(body))
		assert.EqualValues(t, len(sent), r.ContentLength)
		assert.Equal(t, "Bearer "+secret(2), r.Header.Get("Authorization"))
		if r.URL.Path != "/next" {
			http.Redirect(w, r, "/next?code="+secret(3)+"&state=1", http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Set-Cookie", "sid="+secret(4))
		w.Header().Set("Trailer", "X-Auth-Token")
		fmt.Fprint(w, answer)
		w.Header().Set("X-Auth-Token", secret(5))
	})
	req, err := http.NewRequest(http.MethodPost, address+"/?api_key="+secret(6), strings.NewReader(sent))
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer "+secret(2))
	req.AddCookie(&http.Cookie{Name: "visit", Value: secret(7)})
	original := req.Body
	resp, err := client.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)

	assert.Equal(t, answer, string(body))
	assert.True(t, original == req.Body, "the caller's request is left alone")
	for n := range 8 {
		assert.True(t, knows(fw, secret(n)), n)
	}
	assert.True(t, knows(fw, "plain old words"))
	assert.False(t, knows(fw, order))
}

func TestTransportLetsStreamsFlowBothWays(t *testing.T) {
	fw, client, address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		assert.NoError(t, control.EnableFullDuplex())
		assert.NoError(t, control.Flush())
		for lines := bufio.NewScanner(r.Body); lines.Scan(); {
			fmt.Fprintf(w, "data: {\"token\":\"%s%s\"}\n", token, lines.Text())
			assert.NoError(t, control.Flush())
		}
	})
	questions, ask := io.Pipe()
	defer ask.Close()
	resp, err := client.Post(address, "text/plain", questions)
	require.NoError(t, err)
	defer resp.Body.Close()
	answers := bufio.NewScanner(resp.Body)
	for _, question := range []string{"a1", "b2"} {
		fmt.Fprintln(ask, question)
		require.True(t, answers.Scan())
		assert.True(t, knows(fw, token+question), "learned by the time that it is read")
	}
}

func TestTransportLearnsFromABodyInAnyPieces(t *testing.T) {
	filler := strings.Repeat(`{"note":"nothing here"},`, 100_000)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, `{"token":"`+token+`"}`)
	require.NoError(t, zipper.Close())
	for name, c := range map[string]struct {
		body     io.Reader
		encoding string
	}{
		"JSON by the byte": {body: iotest.OneByteReader(strings.NewReader(`{"token":"` + token + `"}`))},
		"form by the byte": {body: iotest.OneByteReader(strings.NewReader("a=1&token=" + token))},
		"past the buffer":  {body: strings.NewReader("[" + filler + `{"token":"` + token + `"},` + filler + "1]")},
		"gzip":             {body: iotest.OneByteReader(&zipped), encoding: "gzip"},
	} {
		fw := newFirewall(t)
		req := httptest.NewRequest(http.MethodGet, "http://shop.example/", nil)
		resp, err := fw.Transport(roundTripFunc(func(*http.Request) (*http.Response, error) {
			return &http.Response{Header: http.Header{"Content-Encoding": {c.encoding}}, Body: io.NopCloser(c.body), ContentLength: -1}, nil
		})).RoundTrip(req)
		require.NoError(t, err)
		_, err = io.Copy(io.Discard, resp.Body)
		require.NoError(t, err)
		assert.True(t, knows(fw, token), name)
		assert.False(t, knows(fw, token[:12]), "%s: a piece of the token is not learned", name)
		require.NoError(t, resp.Body.Close())
	}
}

func TestTransportKeepsAnUpgradedConnectionWritable(t *testing.T) {
	_, client, address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "Upgrade")
		w.Header().Set("Upgrade", "echo")
		w.WriteHeader(http.StatusSwitchingProtocols)
	})
	req, err := http.NewRequest(http.MethodGet, address, nil)
	require.NoError(t, err)
	req.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
	resp, err := client.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	assert.Implements(t, (*io.Writer)(nil), resp.Body)
}

func TestTransportPassesOnErrors(t *testing.T) {
	fw := newFirewall(t)
	client := &http.Client{Transport: fw.Transport(roundTripFunc(func(*http.Request) (*http.Response, error) { return nil, io.ErrClosedPipe }))}
	_, err := client.Get("http://shop.example/?token=" + token) //nolint:bodyclose // there is no response
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	assert.True(t, knows(fw, token))
}
