package review

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/webui"
)

//go:embed page
var pageFiles embed.FS

// Server is a review page that is being served.
type Server struct {
	// URL opens the page. The credential is in its fragment, which a browser sends nowhere.
	URL string

	http    *http.Server
	serving fault.Tasks
}

// Start reads and redacts the file, and then serves its page on loopback. Close it.
func Start(ctx context.Context, config Config) (*Server, error) {
	r, err := open(ctx, config)
	if err != nil {
		return nil, err
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	site, _ := webui.NewSite(netip.MustParseAddrPort(listener.Addr().String()), "", "") // only a certificate can fail
	token := rand.Text() + rand.Text()
	s := &Server{URL: site.Origin + "/#" + token, http: &http.Server{
		Handler: site.Handler(pageFiles, r.routes(token)), ReadHeaderTimeout: 5 * time.Second,
		ErrorLog: log.New(io.Discard, "", 0), // net/http would print panics, which have not passed the firewall
	}}
	s.serving.Go(func() { _ = s.http.Serve(listener) }, nil)
	return s, nil
}

// Close stops serving. Every decision has been saved already.
func (s *Server) Close() error {
	defer s.serving.Wait()
	return s.http.Close()
}

// valueAt names a value of the raw file by its location, or else by its text.
type valueAt struct {
	Entry int
	harfile.Location
	Text string
}

func (r *review) routes(token string) *http.ServeMux {
	api := api{http.NewServeMux(), r, token}
	route(api, "state", func(context.Context, struct{}) (state, error) { return r.state(), nil })
	route(api, "entries", func(_ context.Context, f filter) (rowPage, error) { return r.view.list(f) })
	route(api, "entry", func(_ context.Context, at valueAt) (entryView, error) { return r.view.entry(at.Entry) })
	route(api, "reveal", func(_ context.Context, at valueAt) (string, error) {
		return harfile.Original(r.raw, at.Entry, at.Location)
	})
	route(api, "locate", func(_ context.Context, at valueAt) (harfile.Location, error) {
		return harfile.Locate(r.raw, at.Entry, at.Text)
	})
	route(api, "export", func(ctx context.Context, _ struct{}) (exported, error) { return r.export(ctx) })
	for name, change := range map[string]func(context.Context, harfile.Decision) error{"decide": r.decide, "undo": r.undo} {
		route(api, name, func(ctx context.Context, d harfile.Decision) (state, error) {
			err := change(ctx, d)
			return r.state(), err
		})
	}
	return api.ServeMux
}

type api struct {
	*http.ServeMux
	review *review
	token  string
}

// route serves a request of the page, one at a time, and only with the credential.
func route[In, Out any](a api, name string, answer func(context.Context, In) (Out, error)) {
	a.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, request *http.Request) {
		if subtle.ConstantTimeCompare([]byte(request.Header.Get("Authorization")), []byte("Bearer "+a.token)) != 1 {
			http.Error(w, "This address has no valid credential. Open the one that `seawall har review` gave.", http.StatusUnauthorized)
			return
		}
		var in In
		if json.NewDecoder(http.MaxBytesReader(w, request.Body, 1<<20)).Decode(&in) != nil {
			http.Error(w, "The request is not understood.", http.StatusBadRequest)
			return
		}
		a.review.mu.Lock()
		defer a.review.mu.Unlock()
		out, err := answer(request.Context(), in)
		if err != nil {
			http.Error(w, "Not done: "+err.Error()+".", http.StatusConflict)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // the page may have closed
	})
}
