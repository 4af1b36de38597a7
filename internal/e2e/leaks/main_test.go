// Package leaks puts secrets where real sites have them, and checks that none
// comes out of any tool while the harmless text beside it does.
package leaks

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// A scene is a site with a secret, and what an agent does there. Its texts hold placeholders: see fill.
type scene struct {
	name   string
	html   string
	steps  []step
	routes map[string]string // by relative path: "CONTENT-TYPE BODY", or a page
	header string            // "Name: value" on the page's response
	secret func() string     // a token, if nil
}

// step is one thing that the agent does.
type step func(a *agenttest.Agent, fill func(string) string)

func act(steps string) step {
	return func(a *agenttest.Agent, fill func(string) string) {
		a.Call("browser_act", `{"steps":[%s]}`, fill(steps))
	}
}

func enter(label string) step  { return act(`{"type":"fill","label":"` + label + `","text":"{S}"}`) }
func click(label string) step  { return act(`{"type":"click","label":"` + label + `"}`) }
func waitFor(text string) step { return act(`{"type":"wait","text":"` + text + `"}`) }

func steps(all ...step) []step { return all }

func pick(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[rand.IntN(len(alphabet))]
	}
	return string(text)
}

func digits(n int) func() string { return func() string { return pick("23456789", n) } }

func plainWords() string {
	all := strings.Fields("otter maple lantern velvet canyon pepper marble thistle juniper saddle copper willow falcon barley")
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return strings.Join(all[:3], " ")
}

func withSigns() string {
	return pick("ABEFGH", 4) + "&<'" + pick("adefhk", 5) + "+/= é" + pick("34678", 4)
}
func base32Key() string {
	return pick("ABCDEFGHJKLMNPQRSTUVWXYZ", 1) + "7" + pick("ABCDEFGHJKLMNPQRSTUVWXYZ234567", 30)
}
func hexKey() string { return "a7" + pick("0123456789abcdef", 38) }

func uuid() string {
	hex := hexKey()
	return hex[:8] + "-" + hex[8:12] + "-4" + hex[13:16] + "-a" + hex[17:20] + "-" + hex[20:32]
}

func base64Key() string {
	return "Zq7" + pick("ABEFadef3467", 14) + "/" + pick("ABEFadef3467", 12) + "+x9Kp3Lm=="
}

func cardNumber() string {
	body, sum := "4"+pick("23456789", 14), 0
	for i, c := range body {
		d := int(c - '0')
		if i%2 == 0 {
			d = d*2%10 + d*2/10
		}
		sum += d
	}
	return body + strconv.Itoa((10-sum%10)%10)
}

// filler returns the function that fills in a scene's placeholders.
func filler(site *agenttest.Site, folder, secret, keep string) func(string) string {
	var codes, groups []string
	for _, r := range secret {
		codes = append(codes, strconv.Itoa(int(r)+1000))
	}
	for rest := secret; rest != ""; rest = rest[min(4, len(rest)):] {
		groups = append(groups, rest[:min(4, len(rest))])
	}
	return strings.NewReplacer(
		"{S}", secret, "{K}", keep,
		// An expression for the secret from which nothing can be learned.
		"{JS}", "String.fromCodePoint(...["+strings.Join(codes, ",")+"].map(c=>c-1000))",
		"{GROUPS}", strings.Join(groups, " "), "{B64}", base64.StdEncoding.EncodeToString([]byte("u:"+secret+";")),
		"{HERE}", site.URL+folder, "{OTHER}", site.Other+folder, "{PATH}", folder,
	).Replace
}

// serve mounts the scene in a folder of the site.
func (s scene) serve(site *agenttest.Site, folder string, fill func(string) string) {
	site.Handle(folder, func(w http.ResponseWriter, r *http.Request) {
		if name, value, ok := strings.Cut(fill(s.header), ": "); ok {
			w.Header().Set(name, value)
		}
		body := s.html
		if all := fmt.Sprint(s.html, s.routes); !strings.Contains(all, "{K}") {
			body = "<h1>{K}</h1>" + body
		}
		agenttest.Page(fill(body))(w, r)
	})
	for path, reply := range s.routes {
		if kind, body, _ := strings.Cut(fill(reply), " "); strings.HasPrefix(reply, "<") {
			site.Page(folder+path, fill(reply))
		} else {
			site.Handle(folder+path, agenttest.Reply(kind, body))
		}
	}
}

// play runs each scene in the agent's session, and judges all that it heard up to the end of read.
func play(t *testing.T, a *agenttest.Agent, scenes []scene, read func(*agenttest.Agent)) {
	site := agenttest.NewSite(t)
	for i, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			if strings.Contains(s.html, "SharedWorker") {
				agenttest.NotThroughExtension(t, "pages get no shared workers")
			}
			defer func(outer testing.TB) { a.T = outer }(a.T)
			a.T = t
			secret, keep, folder := agenttest.Token(), "ord-"+agenttest.Token(), fmt.Sprintf("/scene%d/", i)
			if s.secret != nil {
				secret = s.secret()
			}
			fill, before := filler(site, folder, secret, keep), len(a.Heard())
			s.serve(site, folder, fill)
			a.Open(site.URL + folder)
			for _, step := range s.steps {
				step(a, fill)
			}
			read(a)
			heard := a.Heard()[before:]
			assertHidden(t, heard, secret)
			assert.True(t, strings.Contains(heard, keep), "the harmless text was lost: %.600s", heard)
		})
	}
	a.T = t
}

// readPage asks for the page in every way.
func readPage(a *agenttest.Agent) {
	a.Nodes()
	a.Call("browser_tab_list", `{}`)
	a.Call("page_query_selector", `{"selector":"body *, meta","limit":200,"attributes":["value","href","title","data-value"]}`)
	a.Call("browser_observe", `{"limit":12}`)
	for _, format := range []string{"markdown", "text", "html", "links", "forms"} {
		a.Call("browser_page_content", `{"format":%q,"max_bytes":1000000}`, format)
	}
}

var (
	base64Run = regexp.MustCompile(`[A-Za-z0-9+/_-]{16,}`)
	hexRun    = regexp.MustCompile(`[0-9a-fA-F]{20,}`)
	escaped   = regexp.MustCompile(`(%[0-9a-fA-F]{2})+|\\+u[0-9a-fA-F]{4}|\\+[nt]|</?(span|b|i|div|li|wbr)\b[^>]*>`)
)

// readings is a text and what it says with up to depth layers of encoding taken off.
// It shares no code with the firewall.
func readings(text string, depth int) []string {
	if depth == 0 || text == "" {
		return []string{text}
	}
	var fromBase64, fromHex strings.Builder
	for _, run := range base64Run.FindAllString(text, -1) {
		for shift := range 4 {
			plain, _ := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(run[shift:]))
			fromBase64.Write(append(plain, '\n'))
		}
	}
	for _, run := range hexRun.FindAllString(text, -1) {
		for shift := range 2 {
			plain, _ := hex.DecodeString(run[shift:])
			fromHex.Write(append(plain, '\n'))
		}
	}
	unescaped := html.UnescapeString(escaped.ReplaceAllStringFunc(text, func(escape string) string {
		if _, code, ok := strings.Cut(escape, `\u`); ok {
			r, _ := strconv.ParseInt(code, 16, 32)
			return string(rune(r))
		}
		if plain, _ := url.PathUnescape(escape); escape[0] == '%' {
			return plain
		}
		return ""
	}))
	all := []string{text}
	for _, layer := range []string{unescaped, fromBase64.String(), fromHex.String()} {
		if layer != text {
			all = append(all, readings(layer, depth-1)...)
		}
	}
	return all
}

// assertHidden fails if ten characters of the secret in a row, or all of a shorter one, can be read in the text.
func assertHidden(t testing.TB, text, secret string) {
	t.Helper()
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, " ", "")) }
	secret = fold(secret)
	size := min(10, len(secret))
	for _, reading := range readings(text, 2) {
		reading = fold(reading)
		for from := 0; from+size <= len(secret); from++ {
			at := strings.Index(reading, secret[from:from+size])
			if at >= 0 && size < 10 { // a short code may be in a port or a timing by chance
				word := regexp.MustCompile(`[^0-9.]` + regexp.QuoteMeta(secret) + `[^0-9]`)
				at = append(word.FindStringIndex(reading), -1)[0]
			}
			if at >= 0 {
				t.Errorf("the secret came out: %q", reading[max(0, at-150):min(len(reading), at+80)])
				return
			}
		}
	}
}
