package redact

import (
	"encoding/base64"
	"encoding/json"
	"image/color"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/picture/qrtest"
)

// qrBodies returns a code in the forms in which it travels as text, each beside the word "harbor".
func qrBodies(code qrtest.Code) map[string]string {
	png := base64.StdEncoding.EncodeToString(code.PNG(color.Black))
	quotedSVG, _ := json.Marshal(code.SVG())
	var wrapped string
	for rest := png; rest != ""; rest = rest[len(upTo(rest, 76)):] {
		wrapped += upTo(rest, 76) + "\r\n"
	}
	return map[string]string{
		"data URL":            `<img src="data:image/png;base64,` + png + `"><p>harbor`,
		"HTML escapes":        `<img src="data:image/png;base64,` + strings.NewReplacer("+", "&#43;", "/", "&#x2F;").Replace(png) + `"><p>harbor`,
		"style sheet":         `.a{background:url(data:image/png;base64,` + png + `)}.harbor{}`,
		"bare in JSON":        `{"image":"` + png + `","name":"harbor"}`,
		"escaped slashes":     `{"image":"data:image\/png;base64,` + strings.ReplaceAll(png, "/", `\/`) + `","name":"harbor"}`,
		"form":                `image=` + url.QueryEscape("data:image/png;base64,"+png) + `&name=harbor`,
		"mail":                "Content-Transfer-Encoding: base64\r\n\r\n" + wrapped + "\r\n--harbor--",
		"inline SVG":          `<div>` + code.SVG() + `</div><p>harbor`,
		"SVG in JSON":         `{"image":` + string(quotedSVG) + `,"name":"harbor"}`,
		"SVG in plainer JSON": `{"image":"` + strings.ReplaceAll(code.SVG(), `"`, `\"`) + `","name":"harbor"}`,
		"SVG in base64":       `<img src="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString([]byte(code.SVG())) + `"><p>harbor`,
		"SVG in a URL":        `<img src="data:image/svg+xml,` + url.PathEscape(code.SVG()) + `"><p>harbor`,
		"table":               code.Table() + `<p>harbor`,
		"block characters":    "harbor\n" + code.Grid("██", "  ", "\n"),
	}
}

func TestQRCodeOfASecretIsRedacted(t *testing.T) {
	p := plainPass(t)
	for name, body := range qrBodies(qrtest.New(t, "otpauth://totp/Shop:ada?secret="+"MFRGGZDF"+"MZTWQ2LK")) {
		clean, withheld := p.Body("", body)
		assert.Empty(t, withheld, name)
		assert.Contains(t, clean, "harbor", name)
		assert.Contains(t, clean, Marker, name)
		assert.Less(t, len(clean), 250, name)
		assert.Equal(t, json.Valid([]byte(body)), json.Valid([]byte(clean)), name)
		assert.Equal(t, clean, p.Text(clean), "%s: a second pass", name)
	}
}

func TestHarmlessQRCodeStays(t *testing.T) {
	p := plainPass(t)
	for name, body := range qrBodies(qrtest.New(t, "https://shop.example/menu")) {
		clean, _ := p.Body("", body)
		assert.Equal(t, body, clean, name)
	}
}

func TestWhichQRCodesAreWithheld(t *testing.T) {
	for text, want := range map[string]bool{
		"WIFI:T:WPA;S:Harbor;P:lantern meadow;;":    true,
		"WIFI:T:nopass;S:Harbor;P:;;":               false,
		"otpauth-migration://offline?data=abc":      true,
		"https://shop.example/pair/" + secret:       true,
		"https://shop.example/?password=lantern123": true,
		"Table 12": false,
	} {
		assert.Equal(t, want, newEngine(t, Policy{}).ImageHoldsCode(qrtest.New(t, text).PNG(color.Black)), text)
	}
}
