package policy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// certify makes a certificate for localhost, which signs itself if it has no issuer.
func certify(t *testing.T, isAuthority bool, issuer *tls.Certificate) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, DNSNames: []string{"localhost"}, IsCA: isAuthority, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	require.NoError(t, err)
	leaf, err := x509.ParseCertificate(der)
	require.NoError(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func serveTLS(t *testing.T, certificate *tls.Certificate) string {
	server := httptest.NewUnstartedServer(agenttest.Page("<p>Secure</p>"))
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{*certificate}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func caFile(t *testing.T, certificates ...*tls.Certificate) string {
	text := "\ufeff"
	for _, c := range certificates {
		text += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw}))
	}
	path := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	return path
}

func TestCAFile(t *testing.T) {
	t.Parallel()
	authority, selfSigned := certify(t, true, nil), certify(t, false, nil)
	a := agenttest.New(t, protocol.Config{BrowserPath: agenttest.FullBrowser(t), CAFile: caFile(t, authority, selfSigned)})
	issued := serveTLS(t, certify(t, false, authority))
	for _, address := range []string{issued, serveTLS(t, selfSigned)} {
		a.Open(address)
		assert.Equal(t, "Secure", a.Text())
	}
	assert.Contains(t, a.Fail("navigation_failed", "browser_navigate", `{"url":%q}`, serveTLS(t, certify(t, false, nil))), "--ca-file")
	assert.Contains(t, a.Fail("navigation_failed", "browser_navigate", `{"url":%q}`, strings.Replace(issued, "localhost", "127.0.0.1", 1)), "COMMON_NAME")

	_, err := protocol.New(protocol.Config{CAFile: caFile(t)})
	assert.ErrorContains(t, err, "--ca-file: it holds no certificate")
}

// tinyproxy starts that proxy, which wants a password, and sends intranet.test on to a proxy of the test's that serves the site.
func tinyproxy(t *testing.T, password string, intranet *agenttest.Site) (address string, asked func() string) {
	dir, port := t.TempDir(), rig.FreePort(t)
	settings := fmt.Sprintf("Port %s\nListen 127.0.0.1\nBasicAuth ada %s\nLogLevel Connect\nLogFile %q\nUpstream http %s \"intranet.test\"\n",
		port, password, filepath.Join(dir, "log"), rig.Host(intranet.URL))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "settings"), []byte(settings), 0o600))
	rig.Serve(t, port, exec.Command("tinyproxy", "-d", "-c", filepath.Join(dir, "settings")))
	return "http://ada:" + password + "@127.0.0.1:" + port, func() string {
		text, _ := os.ReadFile(filepath.Join(dir, "log"))
		return string(text)
	}
}

func TestBehindACompanyProxy(t *testing.T) {
	site, password, certificate := agenttest.NewSite(t), agenttest.Token(), certify(t, false, nil)
	proxy, asked := tinyproxy(t, password, site)
	site.Page("/*", "<p>The proxy takes "+password+" today</p>")
	throughProxy := func(a *agenttest.Agent, address string) bool {
		before := len(asked())
		a.Open(address)
		return strings.Contains(asked()[before:], strings.TrimPrefix(address, "https://"))
	}

	t.Setenv("HTTP_PROXY", proxy)
	t.Setenv("NO_PROXY", "<local>, .example.com")
	a := agenttest.New(t, protocol.Config{ProxyFromEnvironment: true, AllowHosts: []string{"intranet.test", "127.0.0.1"}})
	assert.True(t, throughProxy(a, "http://intranet.test/wiki"))
	assert.Equal(t, "The proxy takes [REDACTED] today", a.Text())
	assert.False(t, throughProxy(a, site.URL+"/local"), "a proxy from the environment is not for loopback")
	a.Fail("blocked", "browser_navigate", `{"url":%q}`, site.Other)

	t.Setenv("NO_PROXY", "127.0.0.0/8")
	a = agenttest.New(t, protocol.Config{Proxy: proxy, ProxyFromEnvironment: true, CAFile: caFile(t, certificate)})
	assert.False(t, throughProxy(a, site.URL+"/listed"))
	assert.True(t, throughProxy(a, site.Other+"/unlisted"))
	assert.True(t, throughProxy(a, serveTLS(t, certificate)))

	a = agenttest.New(t, protocol.Config{Proxy: proxy, ProxyBypass: []string{".localhost"}, DenyHosts: []string{"admin.localhost"}})
	assert.True(t, throughProxy(a, site.URL+"/unlisted"))
	assert.False(t, throughProxy(a, strings.Replace(site.Other, "localhost", "app.localhost", 1)+"/listed"))
	a.Fail("blocked", "browser_navigate", `{"url":%q}`, strings.Replace(site.Other, "localhost", "admin.localhost", 1))
}
