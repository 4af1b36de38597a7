package secrets_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

type storeFunc func(value string) error

func (f storeFunc) StoreSecret(_ context.Context, value string) error { return f(value) }

func generated(store protocol.SecretStore, origins ...string) protocol.Secret {
	return protocol.Secret{Name: "new", Generate: &protocol.SecretGenerator{}, Store: store, Origins: origins}
}

func TestAPasswordIsRotatedAfterARefusal(t *testing.T) {
	t.Parallel()
	site, path, old := agenttest.NewSite(t), filepath.Join(t.TempDir(), "shop"), password()
	require.NoError(t, os.WriteFile(path, []byte(old+"\n"), 0o600))
	var mu sync.Mutex
	current, tries := old, 0
	site.Handle("/change", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		answer := "Refused"
		if tries++; tries > 1 && r.FormValue("old") == current && r.FormValue("new") == r.FormValue("again") {
			current, answer = r.FormValue("new"), "Changed"
		}
		agenttest.Page("<h1>"+answer+"</h1><p>You sent "+r.FormValue("new"))(w, r)
	})
	form := site.Page("/", `<form action=/change method=post><input type=password name=old aria-label=Old>
		<input type=password name=new aria-label=New><input type=password name=again aria-label=Again><button>Save</button></form>`)
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{
		{Name: "shop", Source: protocol.FileSecret(path), Origins: []string{site.URL}}, generated(tabs.FileStore(path), site.URL),
	}})
	change := func(oldName string) string {
		a.Open(form)
		return a.Call("browser_act", `{"steps":[{"type":"fill_secret","label":"Old","name":%q},{"type":"fill_secret","label":"New","name":"new"},
			{"type":"fill_secret","label":"Again","name":"new","submit":true}]}`, oldName).Raw
	}
	assert.Contains(t, change("shop"), "Refused")
	assert.Equal(t, old, readFile(t, path+".old-1"))
	assert.Contains(t, a.Call("browser_list_secrets", `{}`).Get(`secrets.#(name=="shop").note`).Str, "shop.previous")
	assert.Contains(t, change("shop.previous"), "Changed")

	mu.Lock()
	defer mu.Unlock()
	assert.Len(t, current, 24)
	assert.Equal(t, current, readFile(t, path))
	assert.NoFileExists(t, path+".old-2")
	assert.Contains(t, a.Text(), "You sent [REDACTED]")
	assert.NotContains(t, a.Heard(), current)
	assertUntold(t, a.Heard(), old)
}

func TestANewPasswordIsStoredBeforeItIsTyped(t *testing.T) {
	t.Parallel()
	site, stranger := agenttest.NewSite(t), agenttest.NewSite(t)
	var offered []string
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{generated(storeFunc(func(value string) error {
		assert.Empty(t, site.Received("/typed"))
		if offered = append(offered, value); len(offered) == 1 {
			return errors.New("no room for " + value) // a careless store
		}
		return nil
	}), site.URL)}})
	const page = `<meta name=case content=new>` + witness + `<input type=password aria-label=Field><input type=password aria-label=Short maxlength=16><input aria-label=Plain>`

	a.Open(stranger.Page("/", page))
	assert.Equal(t, "blocked", fill(a, "Field", "new").Code())
	a.Open(site.Page("/", page))
	assert.Equal(t, "blocked", fill(a, "Plain", "new").Code())
	assert.Contains(t, fill(a, "Short", "new").Raw, "generate.length")
	assert.Empty(t, offered, "a refused step replaces no stored password")

	assert.Contains(t, a.Fail("unavailable", "browser_fill_secret", `{"ref":%q,"name":"new"}`, a.Ref("Field")), "no room for [REDACTED]")
	require.False(t, fill(a, "Field", "new").Failed)
	require.Len(t, offered, 2)
	assert.Equal(t, offered[:1], typed(site, "new"))
	assert.Equal(t, offered[0], offered[1])
	assert.NotContains(t, a.Heard(), offered[0])
}

func TestAStoreMayNotLieWhereTheBrowserReadsOrWrites(t *testing.T) {
	t.Parallel()
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(dir, link))
	for _, config := range []protocol.Config{{UploadDir: dir}, {DownloadDir: dir}} {
		for _, path := range []string{filepath.Join(dir, "pw"), filepath.Join(link, "deeper", "pw")} {
			config.Secrets = []protocol.Secret{generated(tabs.FileStore(path), "https://shop.example.com")}
			_, err := protocol.New(config)
			assert.ErrorContains(t, err, "may not lie in --upload-dir or --download-dir")
		}
	}
}

func TestAChangedFileIsReadAgain(t *testing.T) {
	t.Parallel()
	site, path, values := agenttest.NewSite(t), filepath.Join(t.TempDir(), "pw"), []string{password(), password()}
	require.NoError(t, os.WriteFile(path, []byte(password()), 0o600))
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{{Name: "pw", Source: protocol.FileSecret(path), Origins: []string{site.URL}}}})
	a.Open(site.Page("/", `<meta name=case content=pw>`+witness+`<input type=password aria-label=Field>`))
	for _, value := range values {
		require.NoError(t, os.WriteFile(path, []byte(value), 0o600))
		require.False(t, fill(a, "Field", "pw").Failed)
	}
	assert.Equal(t, values, typed(site, "pw"))
}

func TestASecretGoesIntoADateField(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{
		secret("born", protocol.SecretText, "1984-03-17", site.URL), secret("expires", protocol.SecretText, "2031-07", site.URL),
		secret("at", protocol.SecretText, "09:41", site.URL), secret("pw", protocol.SecretPassword, "1984-03-17", site.URL),
		secret("otp", protocol.SecretTOTP, seed, site.URL),
	}})
	a.Open(site.Page("/", `<form action=/sent><input type=date name=d aria-label=Day><input type=month name=m aria-label=Month>
		<input type=time name=t aria-label=Time><input type=date name=o aria-label=Other value=2020-01-02><button>Send</button></form>`))
	assert.Contains(t, a.Fail("not_actionable", "browser_fill_secret", `{"ref":%q,"name":"expires"}`, a.Ref("Day")), "YYYY-MM-DD")
	assert.Equal(t, "blocked", fill(a, "Day", "pw").Code())
	assert.Equal(t, "blocked", fill(a, "Day", "otp").Code())
	for field, name := range map[string]string{"Day": "born", "Month": "expires", "Time": "at"} {
		require.False(t, fill(a, field, name).Failed)
		assert.Equal(t, "[REDACTED]", a.Node(field).Get("value").Str)
		assert.True(t, a.Node(field).Get("sensitive").Bool(), field)
		edit := a.Try("browser_act", `{"steps":[{"type":"press","label":%q,"key":"ArrowUp"}]}`, field)
		assert.Equal(t, "blocked", edit.Get("steps.0.error.code").Str, edit.Raw)
	}
	assert.Equal(t, "2020-01-02", a.Node("Other").Get("value").Str)
	assert.EqualValues(t, 3, a.Call("browser_screenshot_full", `{}`).Get("masked").Int())
	a.Click("Send")
	require.Len(t, site.Received("/sent"), 1)
	assert.Equal(t, "d=1984-03-17&m=2031-07&t=09%3A41&o=2020-01-02", site.Received("/sent")[0].Query)
	for _, part := range []string{"1984", "2031", "09:41", "09%3A41"} {
		assert.NotContains(t, a.Heard(), "="+part)
		assert.NotContains(t, a.Heard(), `"`+part)
	}
}
