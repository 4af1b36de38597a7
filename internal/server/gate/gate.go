// Package gate is the HTTP front of the MCP server: its routes, and the checks
// on Host, Origin, key and size that come before any call.
package gate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seawall/seawall/internal/server/keyring"
)

const (
	maxBodyBytes = 4 << 20
	// lingerTime is how long a refused client may go on sending.
	lingerTime = time.Second

	mcpPath    = "/mcp"
	healthPath = "/health"
	setupPath  = "/mcp/setup.md"
)

// Options configure the front.
type Options struct {
	// Keys are the keys that POST /mcp accepts. With nil it needs none.
	Keys *keyring.Ring
	// Hosts are the Host values answered beside loopback ones, as host or
	// host:port. With keys and no Hosts, every Host is answered.
	Hosts []string
	// Origins are the web origins whose pages may call the server.
	Origins []string
	// PublicURL is where clients reach the server. Its host and origin count as listed.
	PublicURL string
	// OnBadKey, if set, is called for each request that is refused for its key.
	OnBadKey func()
	// AcceptBrowser, if set, serves the extension of the named browser at /b/NAME/extension. It checks the pairing itself.
	AcceptBrowser func(w http.ResponseWriter, r *http.Request, name string)
}

type gate struct {
	keys *keyring.Ring
	site site
	mcp  http.Handler

	acceptBrowser func(w http.ResponseWriter, r *http.Request, name string)
	onBadKey      func()
	running       runningRequests
}

type keyContext struct{}

// New wraps mcp, which then sees only POST requests that passed every check,
// with their body in memory and without their Authorization header.
func New(options Options, mcp http.Handler) (http.Handler, error) {
	s, err := newSite(options)
	if err != nil {
		return nil, err
	}
	return &gate{keys: options.Keys, site: s, mcp: mcp, onBadKey: options.OnBadKey, acceptBrowser: options.AcceptBrowser}, nil
}

// KeyFrom returns the caller's key, if the server has keys.
func KeyFrom(ctx context.Context) (keyring.Key, bool) {
	key, ok := ctx.Value(keyContext{}).(keyring.Key)
	return key, ok
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !g.answersHost(r) {
		refuse(w, r, http.StatusForbidden, "this Host is not answered; the operator can list it with --server-host")
		return
	}
	browser, path := browserOf(r.URL.Path)
	if browser != "" && path == "/extension" && g.acceptBrowser != nil {
		g.acceptBrowser(w, r, browser)
		return
	}
	if origins := r.Header.Values("Origin"); len(origins) > 0 {
		if len(origins) > 1 || !g.site.trustsOrigin(origins[0], r) {
			refuse(w, r, http.StatusForbidden, "this Origin is not allowed; the operator can list it with --server-origin")
			return
		}
		if allowCrossOrigin(w, r) {
			return
		}
	}
	if browser != "" && (g.keys == nil || strings.TrimSuffix(path, "/") != mcpPath) {
		path = ""
	}
	switch path {
	case mcpPath, mcpPath + "/":
		g.serveMCP(w, r)
	case healthPath:
		if allowMethods(w, r, http.MethodGet, http.MethodHead) {
			g.serveHealth(w)
		}
	case setupPath:
		if allowMethods(w, r, http.MethodGet, http.MethodHead) {
			g.serveSetup(w, r)
		}
	default:
		refuse(w, r, http.StatusNotFound, "not found; see "+setupPath)
	}
}

// browserOf splits a path under /b/NAME into the browser's name and the rest. Any other path has no browser.
func browserOf(path string) (browser, rest string) {
	if named, ok := strings.CutPrefix(path, "/b/"); ok && !strings.HasPrefix(named, "/") {
		browser, rest, _ = strings.Cut(named, "/")
		return browser, "/" + rest
	}
	return "", path
}

// answersHost stops DNS rebinding. A key stops that too, so with keys the list
// is optional, and spares health probes, which come by IP address.
func (g *gate) answersHost(r *http.Request) bool {
	return g.site.knowsHost(r.Host) || g.keys != nil && (!g.site.hostsListed || r.URL.Path == healthPath)
}

// allowCrossOrigin lets a trusted origin's page read the response. It reports
// whether the request was a preflight, which it has then answered.
func allowCrossOrigin(w http.ResponseWriter, r *http.Request) bool {
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	header.Set("Access-Control-Expose-Headers", "*")
	header.Add("Vary", "Origin")
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST")
	header.Set("Access-Control-Allow-Headers", "Authorization, *") // the wildcard does not cover Authorization
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

func allowMethods(w http.ResponseWriter, r *http.Request, methods ...string) bool {
	if slices.Contains(methods, r.Method) {
		return true
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	refuse(w, r, http.StatusMethodNotAllowed, "use "+methods[0])
	return false
}

func (g *gate) serveHealth(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if g.keys != nil && g.keys.Err() != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, `{"status":"the key file cannot be read"}`+"\n")
		return
	}
	_, _ = io.WriteString(w, `{"status":"ok"}`+"\n")
}

func (g *gate) serveMCP(w http.ResponseWriter, r *http.Request) {
	// A bad key costs one hash and its connection. Nothing is counted against
	// its sender: tokens cannot be guessed, and a count by address would lock
	// out good keys behind the same reverse proxy.
	if _, ok := g.authenticate(w, r); !ok || !allowMethods(w, r, http.MethodPost) {
		return
	}
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	// The key may have been revoked while the body trickled in.
	ctx, ok := g.authenticate(w, r)
	if !ok {
		return
	}
	ctx, done := g.running.track(ctx, r, body)
	defer done()
	r = r.Clone(ctx)
	r.Header.Del("Authorization")
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	g.mcp.ServeHTTP(w, r)
}

// authenticate returns r's context with the caller's key, or refuses r.
func (g *gate) authenticate(w http.ResponseWriter, r *http.Request) (context.Context, bool) {
	if g.keys == nil {
		return r.Context(), true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if key, ok := g.keys.Authenticate(strings.TrimSpace(token)); ok && !key.Operator && strings.EqualFold(scheme, "Bearer") {
		if browser, _ := browserOf(r.URL.Path); browser != key.Browser {
			refuse(w, r, http.StatusForbidden, "this key is not for this address; a key made with --browser NAME works at /b/NAME/mcp, and any other at /mcp")
			return nil, false
		}
		if paired, _ := g.keys.Browser(key.Browser); key.Browser != "" && paired == "" {
			refuse(w, r, http.StatusForbidden, "this key's browser is not paired, or its pairing was revoked; the operator pairs it with `seawall browsers add`")
			return nil, false
		}
		return context.WithValue(r.Context(), keyContext{}, key), true
	}
	if g.onBadKey != nil {
		g.onBadKey()
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="seawall"`)
	refuse(w, r, http.StatusUnauthorized, "send a valid key in the Authorization header, as a bearer token; see "+setupPath)
	return nil, false
}

func readBody(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	var err error
	if r.ContentLength <= maxBodyBytes {
		body, err = io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	}
	switch {
	case r.ContentLength > maxBodyBytes || len(body) > maxBodyBytes:
		refuse(w, r, http.StatusRequestEntityTooLarge, "the body is larger than 4 MiB")
	case errors.Is(err, os.ErrDeadlineExceeded):
		refuse(w, r, http.StatusRequestTimeout, "the body came too slowly")
	case err != nil:
		refuse(w, r, http.StatusBadRequest, "the body could not be read")
	default:
		return body, true
	}
	return nil, false
}

// refuse answers at once, in words that repeat nothing from the request, and
// ends the connection.
func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	header := w.Header()
	header.Set("Content-Type", "text/plain; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(message)+1))
	if r.ProtoMajor == 1 {
		// Over HTTP/2 the connection may carry other callers' requests.
		header.Set("Connection", "close")
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, message+"\n")

	// Closing on a client that is still sending resets the connection, and it
	// would never read the answer.
	controller := http.NewResponseController(w)
	if r.ProtoMajor == 1 && r.ContentLength != 0 && controller.SetReadDeadline(time.Now().Add(lingerTime)) == nil && controller.Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, 16*maxBodyBytes)
	}
}
