package serve_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// account is a site whose sign-in page does what a person would.
type account struct {
	*agenttest.Site
	session, lasting, stored string
}

func newAccount(t *testing.T, afterwards string) account {
	a := account{agenttest.NewSite(t), agenttest.Token(), agenttest.Token(), agenttest.Token()}
	a.Handle("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: a.session, HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "remember", Value: a.lasting, MaxAge: 3600, Path: "/deep"})
		agenttest.Page(`<script>localStorage.auth_token = "`+a.stored+`"; fetch("/signed-in").then(() => {`+afterwards+`})</script>`)(w, r)
	})
	a.Handle("/home", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != a.session {
			agenttest.Page(`<h1>Signed out</h1>`)(w, r)
			return
		}
		agenttest.Page(`<h1>Ada has `+a.session+` and `+a.lasting+` and <script>document.write(localStorage.auth_token)</script></h1>`)(w, r)
	})
	return a
}

const signedIn = "Ada has [REDACTED] and [REDACTED] and [REDACTED]"

// login runs until the page has signed in. The proxy keeps the window to the site.
func (a account) login(t *testing.T, d *deployment) (*process, io.Writer) {
	d.browser = agenttest.FullBrowser(t) // for the window, and for the profile afterwards
	cmd := d.command("login", "--profile=work", "--proxy="+rig.NewProxy(t, "", a.URL).URL, a.URL+"/login")
	cmd.Env = append(cmd.Env, rig.Display(t))
	keyboard, err := cmd.StdinPipe()
	require.NoError(t, err)
	p := start(t, cmd)
	rig.Eventually(t, "the person has signed in", func() bool { return len(a.Received("/signed-in")) > 0 })
	return p, keyboard
}

func TestLoginEndsInAnyWay(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"window", "enter", "signal"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			d, site := deploy(t), newAccount(t, map[string]string{"window": "window.close()"}[way])
			login, keyboard := site.login(t, d)
			config := protocol.Config{BrowserPath: agenttest.FullBrowser(t), Profile: "work", ProfileDir: filepath.Join(d.dir, "profiles"), AllowHosts: []string{rig.Host(site.URL)}}
			a := agenttest.New(t, config)
			switch way {
			case "enter":
				assert.Contains(t, a.Fail("limit", "browser_tab_list", `{}`), "in use")
				_, _ = io.WriteString(keyboard, "\n")
			case "signal":
				require.NoError(t, login.cmd.Process.Signal(os.Interrupt))
			}
			require.NoError(t, login.wait(), login.said())
			assert.Contains(t, login.said(), "--profile work")
			assert.NotContains(t, site.Received("/login")[0].Header.Get("User-Agent"), "Headless")
			info, err := os.Stat(filepath.Join(config.ProfileDir, "work"))
			require.NoError(t, err)
			assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())

			assert.Equal(t, signedIn, a.Open(site.URL+"/home").Get("tree.0.name").Str)
			assert.Len(t, a.Call("browser_tab_list", `{}`).Get("tabs").Array(), 1, "the person's tabs do not come back")
			assert.Len(t, site.Received("/login"), 1)
			assert.Equal(t, `["remember","sid"]`, a.Call("browser_storage_list", `{}`).Get("cookies.#.name").Raw)
			assert.NotContains(t, a.Call("browser_observe", `{}`).Raw, "blocked", "the browser's own requests share a profile's proxy")
		})
	}
}

func TestAProfileHasOneHolderAndOutlivesACrash(t *testing.T) {
	t.Parallel()
	d, site := deploy(t), newAccount(t, "")
	login, _ := site.login(t, d)
	require.NoError(t, login.stop())
	ada, bob := d.keys("add", "ada", "--profile=work"), d.keys("add", "bob")
	flags := []string{"--keys=keys.json", "--profile=work", "--allow-host=" + rig.Host(site.URL)}
	heading := func(c *client) string {
		return c.call("browser_navigate", `{"url":%q}`, site.URL+"/home").Get("tree.0.name").Str
	}
	d.serve(flags...)
	assert.Equal(t, "Signed out", heading(bob))
	assert.Equal(t, signedIn, heading(ada))
	ada.fail("limit", "browser_session", `{"action":"open","profile":"work"}`)
	ada.call("browser_tab_close", `{"tab_id":"t1"}`)
	assert.Equal(t, signedIn, heading(ada), "closing the last tab does not sign out")
	ada.call("browser_session", `{"action":"close"}`)
	assert.Equal(t, "work", ada.open(`,"profile":"work"`).Get("profile").Str)
	assert.Equal(t, signedIn, heading(ada))

	require.NoError(t, d.cmd.Process.Kill())
	require.Error(t, d.wait())
	d.serve(flags...)
	rig.Eventually(t, "the orphaned browser has let go", func() bool { return ada.try("browser_tab_list", `{}`).Code() != "limit" })
	assert.Equal(t, signedIn, heading(ada))

	ada.call("browser_storage_clear", `{}`)
	ada.call("browser_session", `{"action":"close"}`)
	assert.Equal(t, "Signed out", heading(ada))
}
