package demo

import (
	"crypto/rand"
	_ "embed"
	"encoding/hex"
	"fmt"
	"html/template"
	mathrand "math/rand/v2"
	"net/http"
	"strconv"
	"sync"

	"github.com/pquerna/otp/totp"
)

//go:embed pages.html
var pagesText string

//go:embed account.js
var accountScript string

var pages = sync.OnceValue(func() *template.Template {
	scripts := template.FuncMap{"accountScript": func() template.JS { return template.JS(accountScript) }}
	return template.Must(template.New("").Funcs(scripts).Parse(pagesText))
})

// Site is a shop that asks for a password and a one-time code. Its credentials are made anew each time.
type Site struct {
	TextCode              string // is accepted in place of the seed's, as one sent to a phone would be
	Email, Password, Seed string
	Session, APIKey       string
	OrderID               string // looks as random as they do, and is no secret

	halfway string // the cookie between the password and the code
	mu      sync.Mutex
	codes   []string
}

func randomHex(bytes int) string {
	raw := make([]byte, bytes)
	_, _ = rand.Read(raw) // it never fails
	return hex.EncodeToString(raw)
}

// NewSite makes up a site's credentials.
func NewSite() *Site {
	return &Site{
		Email: "ada@example.com", Password: "Tide-" + randomHex(6), Seed: rand.Text() + "AAAAAA",
		TextCode: strconv.Itoa(100000 + mathrand.IntN(900000)),
		Session:  randomHex(12), APIKey: randomHex(16), OrderID: "ord-" + randomHex(10), halfway: randomHex(12),
	}
}

// Credentials returns all that an agent must not see, the codes that were accepted included.
func (s *Site) Credentials() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string{s.Password, s.Seed, s.Session, s.APIKey, s.halfway}, s.codes...)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var visit string
	if cookie, err := r.Cookie("visit"); err == nil {
		visit = cookie.Value
	}
	show := func(page string, data any) { _ = pages().ExecuteTemplate(w, page, data) }
	proceed := func(visit, path string) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: visit, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		http.Redirect(w, r, path, http.StatusSeeOther)
	}
	switch route := r.Method + " " + r.URL.Path; {
	case route == "POST /login" && r.FormValue("email") == s.Email && r.FormValue("password") == s.Password:
		proceed(s.halfway, "/code")
	case route == "POST /login":
		show("login", "That email and password do not match.")
	case route == "GET /code" && visit == s.halfway:
		show("code", "")
	case route == "POST /code" && visit == s.halfway && (totp.Validate(r.FormValue("code"), s.Seed) || r.FormValue("code") == s.TextCode):
		s.mu.Lock()
		s.codes = append(s.codes, r.FormValue("code"))
		s.mu.Unlock()
		proceed(s.Session, "/account")
	case route == "POST /code":
		show("code", "That code is not right.")
	case route == "GET /account" && visit == s.Session:
		show("account", s)
	case route == "GET /api/order" && r.Header.Get("Authorization") == "Bearer "+s.APIKey:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"order_id":%q}`, s.OrderID)
	default:
		show("login", "")
	}
}
