package agenttest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Site is a loopback web site whose routes a test sets as it goes.
type Site struct {
	// URL is its origin. Other is the same server under a name that the browser takes for another site.
	URL, Other string

	mu       sync.Mutex
	routes   map[string]http.HandlerFunc
	requests []Request
}

// Request is what the site received.
type Request struct {
	Method, Path, Query, Body string
	Header                    http.Header
}

// NewSite starts a site that ends with the test. Unknown paths get an empty page.
func NewSite(t testing.TB) *Site {
	s := &Site{routes: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		_ = server.Config.Close() // handlers that hang on purpose see their contexts end
		server.Close()
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.mu.Lock()
	s.requests = append(s.requests, Request{r.Method, r.URL.Path, r.URL.RawQuery, string(body), r.Header.Clone()})
	handler := s.routes[r.URL.Path]
	if handler == nil {
		handler = s.routes[r.URL.Path[:strings.LastIndex(r.URL.Path, "/")+1]+"*"]
	}
	s.mu.Unlock()
	if handler == nil {
		handler = Reply("text/html", "<title>Nothing</title>")
	}
	w.Header().Set("Cache-Control", "no-store")
	handler(w, r)
}

// Handle sets a path's handler, and returns the path's URL. A last segment of * stands for any.
func (s *Site) Handle(path string, handler http.HandlerFunc) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[path] = handler
	return s.URL + path
}

// Page serves a body as an HTML page titled "Test", and returns its URL.
func (s *Site) Page(path, body string) string { return s.Handle(path, Page(body)) }

// Page answers with a body as an HTML page titled "Test".
func Page(body string) http.HandlerFunc {
	return Reply("text/html; charset=utf-8", `<!doctype html><html lang="en"><title>Test</title><link rel="icon" href="data:,">`+body)
}

// Reply answers with a fixed body.
func Reply(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Received returns the requests for a path, oldest first.
func (s *Site) Received(path string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return r.Path != path })
}

// Forget drops the requests received so far.
func (s *Site) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
}
