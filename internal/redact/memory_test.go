package redact

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const shop = "https://shop.example"

func basic(userAndPassword string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(userAndPassword))
}

func TestWhatIsLearned(t *testing.T) {
	jwt := fakeJWT(seeded())
	for _, c := range []struct {
		name, value string
		teach       func(Learner)
		learned     bool
	}{
		{"bearer token", secret, func(l Learner) { l.Header("Authorization", "Bearer "+secret) }, true},
		{"basic password", "plain words", func(l Learner) { l.Header("Authorization", basic("ada:plain words")) }, true},
		{"basic user as key", secret, func(l Learner) { l.Header("Authorization", basic(secret+":")) }, true},
		{"cookie", secret, func(l Learner) { l.Header("Cookie", "a=1; visit="+secret) }, true},
		{"encoded cookie", "k7Tm/a4Rf+e8Ln=", func(l Learner) { l.Cookie("visit", "k7Tm%2Fa4Rf%2Be8Ln%3D") }, true},
		{"signed cookie", secret, func(l Learner) { l.Header("Set-Cookie", "connect.sid=s%3A"+secret+".c2ln; Path=/") }, true},
		{"JSON in a cookie", secret, func(l Learner) { l.Cookie("app", "%7B%22token%22%3A%22"+secret+"%22%7D") }, true},
		{"URL", secret, func(l Learner) { l.URL("/a?access_token=" + secret) }, true},
		{"storage", secret, func(l Learner) { l.Pair("authToken", `"`+secret+`"`) }, true},
		{"object in storage", secret, func(l Learner) { l.Pair("token", `{"value":"`+secret+`"}`) }, true},
		{"state in storage", secret, func(l Learner) { l.Pair("persist:root", `{"auth":"{\"jwt\":\"`+secret+`\"}"}`) }, true},
		{"JWT's signature", jwt[len(jwt)-43:], func(l Learner) { l.Text(jwt) }, true},
		{"request password", "quiet walnut bicycle", func(l Learner) { l.RequestBody("", "password=quiet+walnut+bicycle") }, true},
		{"sure words", "quiet walnut bicycle", func(l Learner) { l.Secret("quiet walnut bicycle") }, true},
		{"value", secret, func(l Learner) { l.Value(" " + secret) }, true},

		{"plain cookie", "midnight", func(l Learner) { l.Cookie("theme", "midnight") }, false},
		{"variant cookie", "checkout-v2", func(l Learner) { l.Cookie("variant", "checkout-v2") }, false},
		{"time cookie", "1700000000000", func(l Learner) { l.Cookie("seen", "1700000000000") }, false},
		{"basic user", "administrator", func(l Learner) { l.Header("Authorization", basic("administrator:"+secret)) }, false},
		{"response words", "quiet walnut", func(l Learner) { l.ResponseBody("", `{"password":"quiet walnut"}`) }, false},
		{"reported message", "is required", func(l Learner) { l.RequestBody("", `{"password":"is required"}`) }, false},
		{"short value", "k7Tma4R", func(l Learner) { l.URL("/?token=k7Tma4R") }, false},
		{"cut-off value", secret[:12], func(l Learner) { l.ResponseBody("", `{"token":"`+secret[:12]) }, false},
		{"start of a value", secret[:12], func(l Learner) { l.URL("/?token=" + secret[:12] + "%26" + secret[12:]) }, false},
		{"plain value", "Production", func(l Learner) { l.Value("Production") }, false},
	} {
		e := newEngine(t, Policy{})
		c.teach(e.Learner(shop))
		assert.Equal(t, c.learned, knows(e, c.value), c.name)
	}
}

func TestLearnedValuesGoHoweverTheyAreCut(t *testing.T) {
	e := newEngine(t, Policy{})
	e.Know(secret)
	a, b := secret[:10], secret[10:]
	wrapped := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", 44) + secret))
	for _, template := range []string{
		"«" + a + " " + b + "» <K>",
		"«" + a + "\n\u00a0\u200b" + b + "»",
		"«" + strings.Join(strings.Split(secret, ""), "\n") + "»",
		"x«" + strings.ToUpper(secret) + "»x",
		`{"a":"«` + a + `\n` + b + `»"}`,
		"<p><span>«" + a + "»</span><span class=b>«" + b + "»</span> <K></p>",
		"<p>«" + a + "»<wbr>«" + b + "»</p>",
		wrapped[:58] + "«" + wrapped[58:76] + "\r\n" + wrapped[76:] + "»",
		secret[:23] + " and " + secret[1:],
	} {
		in, want := planted(template)
		assert.Equal(t, want, e.Pass(Options{}).Text(in))
	}
}

func TestHalfTypedPasswordsAreNotKept(t *testing.T) {
	const password = "international-42"
	e := newEngine(t, Policy{})
	check := func(n int) { e.Learner(shop).RequestBody("", `{"password":"`+password[:n]+`"}`) }
	for n := 1; n <= len(password); n++ {
		check(n)
		e.Entered(shop, "p", password[:n])
		check(n - 1)
	}
	assert.True(t, knows(e, password))
	for n := 4; n < len(password); n++ {
		assert.False(t, knows(e, password[:n]), n)
	}
}

func TestEnteredValuesOutliveTheirField(t *testing.T) {
	e := newEngine(t, Policy{})
	e.Learner(shop).Cookie("sid", secret)
	for _, entry := range [][2]string{{"old", "summer day"}, {"new", "summer day"}, {"new", "summer days"}, {"new", "other words"}, {"new", ""}, {"x", secret + "!"}} {
		e.Entered(shop, entry[0], entry[1])
	}
	for _, value := range []string{"summer day", "summer days", "other words", secret} {
		assert.True(t, knows(e, value), value)
	}
}

func TestShortCodes(t *testing.T) {
	e, now := newEngine(t, Policy{}), time.Now()
	e.rules.now = func() time.Time { return now }
	e.Know("s3cr")
	e.Entered(shop, "otp", "482193")
	e.Entered(shop, "cvc", "123")
	here, elsewhere := e.Pass(Options{Origin: shop}), e.Pass(Options{Origin: "https://other.example"})

	in, want := planted("«482193», «482 193», «s3cr»; not 9482193, 1.482193, s3crs or 123")
	assert.Equal(t, want, here.Text(in))
	assert.Equal(t, want, e.Pass(Options{}).Text(in))
	assert.Equal(t, "482193 "+Marker, elsewhere.Text("482193 s3cr"))
	now = now.Add(codeLifetime)
	assert.Equal(t, "482193 "+Marker, here.Text("482193 s3cr"))
	e.Entered(shop, "otp", "482193")
	assert.Equal(t, Marker, here.Text("482193"), "a code that is still in its field")
}

func TestAFloodOverflowsOnlyItsOrigin(t *testing.T) {
	const flooder = "https://flood.example"
	e, r := newEngine(t, Policy{}), seeded()
	e.Entered(flooder, "p", "typed before")
	for range originQuota {
		e.Learner(flooder).Value("a1" + randomText(r, alnumChars, 14))
	}
	assert.False(t, e.Overflowed(flooder))
	e.Learner(flooder).Value(witness)
	assert.True(t, e.Overflowed(flooder))

	e.Entered(flooder, "q", "typed after")
	e.Learner(shop).Value(secret)
	assert.False(t, e.Overflowed(shop))
	for _, value := range []string{"typed before", "typed after", secret} {
		assert.True(t, knows(e, value), value)
	}
}

func TestAFloodOfFieldsOverflows(t *testing.T) {
	e := newEngine(t, Policy{})
	for n := range codeQuota + 1 {
		assert.False(t, e.Overflowed(shop))
		e.Entered(shop, fmt.Sprint(n), fmt.Sprint(10000+n))
	}
	assert.True(t, e.Overflowed(shop))
	assert.True(t, knows(e, "10000"))
}

func TestChildren(t *testing.T) {
	parent := newEngine(t, Policy{})
	child, sibling := parent.Child(), parent.Child()
	parent.Know("configured later")
	child.Learner(shop).Value(secret)
	assert.True(t, knows(child, "configured later"))
	assert.True(t, knows(child, secret))
	assert.False(t, knows(parent, secret))
	assert.False(t, knows(sibling, secret))
}

func TestAVeryLongSecretIsKnown(t *testing.T) {
	e, long := newEngine(t, Policy{}), randomText(seeded(), alnumChars, 40_000)
	e.Know(long)
	assert.Empty(t, strings.ReplaceAll(e.Pass(Options{}).Text(long), Marker, ""))
}

func TestConcurrentUse(t *testing.T) {
	e := newEngine(t, Policy{})
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for n := range 300 {
				value := fmt.Sprintf("%s%d-%d!", secret, worker, n)
				e.Learner(shop).Header("X-Api-Key", value)
				e.Entered(shop, value, fmt.Sprint(7000+n))
				assert.True(t, knows(e, value))
			}
		})
	}
	wg.Wait()
}
