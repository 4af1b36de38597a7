package redact

import (
	"database/sql"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type goLogin struct {
	User     string
	Password string
	Order    string
}

type goEnvVar struct{ Name, Value string }

// goValues returns values that hold the secret under a sensitive name, and the witness beside it.
func goValues(s string) []any {
	return []any{
		http.Header{"X-Api-Key": {s}, "X-Order": {witness}},
		http.Header{"Accept": {witness, "*/*"}, "X-Api-Key": {s}},
		http.Header{"Authorization": {"Bearer " + s}, "X-Order": {witness}},
		url.Values{"password": {s}, "user": {witness}},
		&url.Values{"order": {witness}, "password": {s, s}},
		map[string]string{"password": s, "user": witness},
		map[string]any{"db": map[string]any{"order": witness, "password": s, "port": 5432}},
		map[string]any{"order": witness, "password": []any{s}},
		[]map[string]string{{"password": s}, {"order": witness}},
		goLogin{"ada", s, witness},
		&goLogin{"", s, witness},
		[]any{struct{ Password string }{s}, witness},
		struct{ Password, Order string }{s, witness},
		struct{ order, password string }{witness, s},
		struct {
			Logins []goLogin
			Header http.Header
		}{[]goLogin{{"ada", s, witness}}, http.Header{"X-Api-Key": {s}}},
		struct {
			Password struct{ Old, New string }
			Order    string
		}{struct{ Old, New string }{s, s}, witness},
		struct {
			Password sql.NullString
			Order    string
		}{sql.NullString{String: s, Valid: true}, witness},
		[]goEnvVar{{"DB_PASSWORD", s}, {"ORDER", witness}},
	}
}

func goPrinted(v any) []string {
	var line strings.Builder
	slog.New(slog.NewTextHandler(&line, nil)).Info("sent", "v", v, "n", 1)
	return []string{fmt.Sprintf("%+v", v), fmt.Sprintf("sent %+v, then left", v), fmt.Sprintf("sent %#v\n", v), line.String()}
}

func TestGoValuesLoseOnlyTheirSecrets(t *testing.T) {
	p := plainPass(t)
	for _, s := range []string{secret, "marlinfish", "quiet7 walnut bicycle", "Zq]w}Xv[9{Kp!", `Zq"w,Xv;9(Kp`} {
		for _, v := range goValues(s) {
			for _, text := range goPrinted(v) {
				if strings.Contains(s, " ") && containsAny(text, "X-Api-Key", "Bearer") {
					continue // words under the name of a token are a message, as in JSON
				}
				clean := p.Text(text)
				assert.Contains(t, clean, witness, text)
				for _, part := range []string{s[:3], s[len(s)-3:]} {
					assert.NotContains(t, clean, part, text)
				}
				assert.Equal(t, clean, p.Text(clean), "a second pass changes nothing")
			}
		}
	}
}

var goPlaces = []string{
	`map[Accept:[*/*] Authorization:[Bearer <S>] X-Api-Key:[<S> <S>] X-Order:[<K>]]`,
	`map[Cookie:[theme=«dark»; sid=<S>] User-Agent:[Go-http-client/1.1]]`,
	`map[Set-Cookie:[a=«1»; Path=/; Expires=Wed, 21 Oct 2037 07:28:00 GMT b=<S>; HttpOnly] Vary:[Cookie]]`,
	`http.Header{"Cookie":[]string{"theme=«dark»; sid=<S>"}, "X-Order":[]string{"<K>"}}`,
	`{Name:visit Value:«abc» Quoted:false Path:/ Domain:}`,
	`&http.Cookie{Name:"visit", Value:"«abc»", Quoted:false, Path:"/"}`,
	`{User:ada Password:«two words» Port:5432}`,
	`{User:ada Password:[«104 117 110 116»] PIN:«4821» Port:5432}`,
	`main.Login{User:"ada", Password:[]uint8{«0x68, 0x75»}, PIN:«4821», Token:"«abc»", Port:5432}`,
	`{Credentials:{User:ada DB:<S>} Order:<K>}`,
	`map[order:<K> secrets:map[stripe:<S>]]`,
	`{Tokens:[{ID:<K> Value:<S>}] Order:<K>}`,
	`map[password:[«cut off`,
	`map[key:[<S>] sort:[name]]`,

	`{User:ada Password: Host:db1.example.com Token:<nil> Secret:0xc000012345 MaxTokens:4096 Tokens:12 HasPassword:true}`,
	`main.Login{Password:"", Token:(*string)(0xc000012345), Secret:[]uint8(nil), Order:"<K>"}`,
	`map[password:[is required] token:[] user:[ada]]`,
	`map[key:color value:blue]`,
	`f({password:e,user:t});x={token:accessToken};y={password:n.password};return{Password:t}`,
	`x={password:e.target.value,token:function(a){return a}}`,
	`a = {user:name, password:newPassword}`,
}

func TestGoPlaces(t *testing.T) {
	p := plainPass(t)
	for _, template := range goPlaces {
		in, want := planted(template)
		assert.Equal(t, want, p.Text(in))
	}
}

func TestGoValuesTeachTheLearner(t *testing.T) {
	for _, v := range goValues(secret) {
		for _, text := range goPrinted(v) {
			e := newEngine(t, Policy{})
			e.Learner("").Text(text)
			assert.True(t, knows(e, secret), text)
			assert.False(t, knows(e, witness), text)
		}
	}
}

// FuzzGoValues checks that a key goes from a printed header, whatever the other headers hold.
func FuzzGoValues(f *testing.F) {
	for _, template := range goPlaces {
		in, _ := planted(template)
		f.Add(in)
	}
	p := plainPass(f)
	f.Fuzz(func(t *testing.T, other string) {
		if strings.Contains(other, secret) {
			t.Skip()
		}
		p.Text(other)
		for _, verb := range []string{"%v", "%#v"} {
			require.NotContains(t, p.Text(fmt.Sprintf(verb, http.Header{"X-Api-Key": {secret}, "X-Other": {other}})), secret)
		}
	})
}
