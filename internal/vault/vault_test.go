package vault

import (
	"context"
	"encoding/base32"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const shop = "https://shop.example.com"

type sourceFunc func(context.Context) (string, error)

func (f sourceFunc) Secret(ctx context.Context) (string, error) { return f(ctx) }

func fixed(value string) Source {
	return sourceFunc(func(context.Context) (string, error) { return value, nil })
}

func sourced(name string, kind Kind, origins []string, source Source) Entry {
	return Entry{Name: name, Kind: kind, Origins: origins, Source: source}
}

// single returns a vault with one secret named "it", and what the vault has taught.
func single(t *testing.T, kind Kind, source Source, origins ...string) (*Vault, *[]string) {
	t.Helper()
	learned := new([]string)
	v, err := New([]Entry{sourced("it", kind, append(origins, shop), source)}, func(value string) { *learned = append(*learned, value) })
	require.NoError(t, err)
	return v, learned
}

func TestNewNamesBadEntries(t *testing.T) {
	good := sourced("good", Text, []string{shop}, fixed("x"))
	at := func(origin string) Entry { return sourced("bad", Password, []string{shop, origin}, fixed("x")) }
	for _, c := range []struct {
		entry Entry
		want  string
	}{
		{good, `secret "good": the name is used twice`},
		{sourced(" ", Text, good.Origins, good.Source), "printable name"},
		{sourced("bad", "pin", good.Origins, good.Source), `secret "bad": its kind must be`},
		{sourced("bad", Text, good.Origins, nil), "needs a source"},
		{sourced("bad", Text, nil, good.Source), "at least one origin"},
		{at("shop.example.com"), `secret "bad": origin 2: write it as https://host`},
		{at("ftp://shop.example.com"), "write it as"},
		{at("https://shop.example.com:70000"), "write it as"},
		{at("http://shop.example.com"), "loopback only"},
		{at("http://127.0.0.1.example.com"), "loopback only"},
		{at("https://*.example.com"), "wildcards"},
		{at("https://u:hunter2@shop.example.com"), "no user name"},
		{at("https://shop.example.com/?t=hunter2"), "query"},
	} {
		_, err := New([]Entry{good, c.entry}, nil)
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestBinding(t *testing.T) {
	v, _ := single(t, Password, fixed("x"), "HTTPS://ID.example.com:443/login/", "http://localhost:3000", "http://[0::1]", "https://bücher.example/café")
	for url, want := range map[string][2]bool{ // Allows, AllowsOrigin
		shop:                            {true, true},
		shop + ":443/100%/x?y=%#%":      {true, true},
		"https://ada@SHOP.example.com/": {true, true},
		"http://localhost:3000/":        {true, true},
		"http://[::1]:80/":              {true, true},
		"https://xn--bcher-kva.example/caf%C3%A9/1":  {true, true},
		"https://id.example.com/login":               {true, true},
		"https://id.example.com/login/2?next=../..":  {true, true},
		"https://id.example.com/x/../%6Cogin":        {true, true},
		"https://id.example.com/login2":              {false, true},
		"https://id.example.com/LOGIN":               {false, true},
		"https://id.example.com/?/login":             {false, true},
		"https://id.example.com//login":              {false, true},
		"https://id.example.com/login%2Fx":           {false, true},
		"https://id.example.com/login/../blog":       {false, true},
		"https://id.example.com/login/%2e%2E/blog":   {false, true},
		`https://id.example.com/login\..\blog`:       {false, true},
		"https://id.example.com/login/..%2Fblog":     {false, true},
		"https://id.example.com/login/%2e%2e%2fb%":   {false, true},
		"https://id.example.com/login/..;/blog":      {false, true},
		"http://shop.example.com":                    {},
		"http://shop.example.com:443":                {},
		"http://localhost:3001":                      {},
		"http://127.0.0.1:3000":                      {},
		"https://a.shop.example.com":                 {},
		"https://shop.example.com.evil.example":      {},
		"https://shop.example.com@evil.example":      {},
		`https://evil.example\@shop.example.com`:     {},
		"https://evil.example#@shop.example.com":     {},
		"blob:https://shop.example.com/1":            {},
		"javascript:'https://shop.example.com/page'": {},
		"about:blank": {},
		"":            {},
	} {
		assert.Equal(t, want, [2]bool{v.Allows("it", url), v.AllowsOrigin("it", url)}, url)
	}
	assert.False(t, v.Allows("other", shop) || v.AllowsOrigin("other", shop))
}

func TestLoadCachesSuccessesAndRetriesFailures(t *testing.T) {
	var bothRunning sync.WaitGroup
	bothRunning.Add(2)
	var steadyCalls, flakyCalls int
	var learned []string
	v, err := New([]Entry{
		sourced("steady", Password, []string{shop}, sourceFunc(func(context.Context) (string, error) {
			steadyCalls++
			bothRunning.Done()
			bothRunning.Wait()
			return "first value", nil
		})),
		sourced("flaky", Text, []string{shop}, sourceFunc(func(context.Context) (string, error) {
			if flakyCalls++; flakyCalls > 1 {
				return "second value", nil
			}
			bothRunning.Done()
			bothRunning.Wait()
			return "", errors.New("locked")
		})),
	}, func(value string) { learned = append(learned, value) })
	require.NoError(t, err)

	assert.EqualError(t, v.Load(t.Context()), `secret "flaky": locked`)
	value, err := v.Value(t.Context(), "flaky")
	require.NoError(t, err)
	assert.Equal(t, "second value", value)
	require.NoError(t, v.Load(t.Context()))
	assert.Equal(t, []string{"first value", "second value"}, learned)
	assert.Equal(t, []int{1, 2}, []int{steadyCalls, flakyCalls})

	assert.Equal(t, []Info{{Name: "flaky", Kind: Text, Origins: []string{shop}}, {Name: "steady", Kind: Password, Origins: []string{shop}}}, v.NewSession(nil).List())
	kind, ok := v.Kind("steady")
	assert.True(t, ok && kind == Password)
	_, err = v.Value(t.Context(), "absent")
	assert.ErrorIs(t, err, ErrUnknown)
}

// rfcSeed is the test key of RFC 6238, appendix B, for a hash of n bytes.
func rfcSeed(n int) string {
	return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:n]))
}

func TestTOTP(t *testing.T) {
	plain := rfcSeed(20)
	for text, want := range map[string]string{
		plain: "287082",
		strings.ToLower(" " + plain[:4] + " " + plain[4:8] + "\u00a0" + plain[8:12] + "-" + plain[12:]): "287082",
		"otpauth://totp/100% Shop:ada?issuer=100%&secret=" + plain:                                      "287082",
		"otpauth://totp/x?secret=" + plain + "&amp;digits=8":                                            "94287082",
		"otpauth://totp/x?period=60&secret=" + plain:                                                    "755224",
		"OTPAUTH://TOTP/x?digits=8&algorithm=sha256&secret=" + rfcSeed(32):                              "46119246",
		"otpauth://totp/x?digits=8&algorithm=SHA512&secret=" + rfcSeed(64):                              "90693936",
	} {
		v, learned := single(t, TOTP, fixed(text))
		v.now = func() time.Time { return time.Unix(59, 0) }
		code, err := v.Value(t.Context(), "it")
		require.NoError(t, err, text)
		assert.Equal(t, want, code, text)
		assert.Equal(t, text, (*learned)[0])
		assert.Regexp(t, "^"+plain+"[A-Z2-7]*$", (*learned)[1])
	}
}

func TestUnusableValues(t *testing.T) {
	uri := "otpauth://totp/x?secret=" + rfcSeed(20)
	for _, c := range []struct {
		kind        Kind
		value, want string
	}{
		{Text, " \n", "empty"},
		{Text, "caf\xe9 noir", "not UTF-8"},
		{Password, "ada\nhunter2", "several lines"},
		{TOTP, "234 567", "is a one-time code"},
		{TOTP, "hunter2 0189!", "not a base32 seed"},
		{TOTP, "otpauth://totp/x", "not a base32 seed"},
		{TOTP, strings.Replace(uri, "totp", "hotp", 1), "must start with"},
		{TOTP, uri + "&period=0", "period"},
		{TOTP, uri + "&digits=99", "digits"},
		{TOTP, uri + "&algorithm=MD5", "algorithm"},
		{TOTP, uri + "&encoder=steam", "encoder"},
	} {
		v, _ := single(t, c.kind, fixed(c.value))
		err := v.Load(t.Context())
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), c.value)
	}
}

func FuzzSeed(f *testing.F) {
	f.Add(rfcSeed(20))
	f.Add("otpauth://totp/x?digits=8&period=15&secret=" + rfcSeed(32))
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := parseSeed(text); err == nil {
			code, err := s.code(time.Unix(1e9, 0))
			require.NoError(t, err)
			assert.Regexp(t, `^[0-9]{6,9}$`, code)
		}
	})
}

func FuzzScope(f *testing.F) {
	f.Add("https://bücher.example:8443/a/../b%2Fc/")
	f.Add("http://[::1]/login")
	f.Fuzz(func(t *testing.T, text string) {
		sc, err := parseScope(text)
		if err != nil {
			return
		}
		assert.True(t, sc.origin.scheme == "https" || isLoopback(sc.origin.host))
		_, path, _ := splitURL(strings.TrimSpace(text))
		escape := path + strings.Repeat("/..", len(path)+2)
		assert.Equal(t, len(sc.prefix) == 0, sc.covers(escape))
	})
}

func TestAnEntryWithNoKindIsAPassword(t *testing.T) {
	v, _ := single(t, "", fixed("quiet walnut bicycle"))
	assert.Equal(t, Password, v.NewSession(nil).List()[0].Kind)
}
