// Package webui holds what seawall's pages for people share: their style, and the guard in front of them.
package webui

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
var embedded embed.FS

// Shared has base.css and dom.js, which every page finds beside its own files.
var Shared, _ = fs.Sub(embedded, "page") // the name is valid

// A page has no inline code, loads nothing from elsewhere, and cannot turn a string into markup.
const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Site is where a page is served.
type Site struct {
	Origin      string
	scheme      string
	certificate *x509.Certificate // nil without TLS
}

// NewSite describes a listener. The files are "" for plain HTTP.
func NewSite(bound netip.AddrPort, certFile, keyFile string) (Site, error) {
	s, host := Site{scheme: "http"}, bound.Addr().String()
	if bound.Addr().IsUnspecified() {
		host = "127.0.0.1"
	}
	if certFile != "" {
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return s, err
		}
		s.scheme, s.certificate = "https", pair.Leaf
	}
	s.Origin = s.scheme + "://" + net.JoinHostPort(host, strconv.Itoa(int(bound.Port())))
	return s, nil
}

// admits refuses a name that was pointed at this machine by someone else, and a request from another page.
func (s Site) admits(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	address, _ := netip.ParseAddr(name)
	known := name == "localhost" || address.IsLoopback() || s.certificate != nil && s.certificate.VerifyHostname(name) == nil
	origin := r.Header.Get("Origin")
	return known && (origin == s.scheme+"://"+r.Host || origin == "" && r.Method == http.MethodGet && r.URL.Path != "/socket")
}

// Handler guards routes, and adds to them the files in the folder "page" of own. Those must hold no data:
// it is up to the routes to ask for a credential.
func (s Site) Handler(own fs.FS, routes *http.ServeMux) http.Handler {
	files, _ := fs.Sub(own, "page") // the name is valid
	routes.Handle("GET /", http.FileServerFS(files))
	routes.Handle("GET /base.css", http.FileServerFS(Shared))
	routes.Handle("GET /dom.js", http.FileServerFS(Shared))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": securityPolicy, "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if !s.admits(r) {
			http.Error(w, "seawall answers only its own page, at its own address.", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})
}
