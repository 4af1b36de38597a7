package console

import (
	"crypto/tls"
	"crypto/x509"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
)

//go:embed page
var pageFiles embed.FS

// The page has no inline code, loads nothing from elsewhere, and cannot turn a string into markup.
const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// site is where the console is served.
type site struct {
	scheme, origin string
	certificate    *x509.Certificate // nil without TLS
}

func newSite(bound netip.AddrPort, options Options) (site, error) {
	s, host := site{scheme: "http"}, bound.Addr().String()
	if bound.Addr().IsUnspecified() {
		host = "127.0.0.1"
	}
	if options.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
		if err != nil {
			return s, err
		}
		s.scheme, s.certificate = "https", pair.Leaf
	}
	s.origin = s.scheme + "://" + net.JoinHostPort(host, strconv.Itoa(int(bound.Port())))
	return s, nil
}

// admits refuses a name that was pointed at this machine by someone else, and a request from another page.
func (s site) admits(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	address, _ := netip.ParseAddr(name)
	known := name == "localhost" || address.IsLoopback() || s.certificate != nil && s.certificate.VerifyHostname(name) == nil
	origin := r.Header.Get("Origin")
	return known && (origin == s.scheme+"://"+r.Host || origin == "" && r.URL.Path != "/socket")
}

// handler serves the page, which holds no data, and the socket, which asks for a credential.
func (c *Console) handler() http.Handler {
	files, _ := fs.Sub(pageFiles, "page") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /socket", c.serveSocket)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": securityPolicy, "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if !c.site.admits(r) {
			http.Error(w, "The console answers only its own page, at its own address.", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})
}
