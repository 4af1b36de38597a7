package harfile

import (
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/picture/qrtest"
)

func TestKeepBinaryWithholdsQRCodeOfASecret(t *testing.T) {
	image := func(text string) string { return b64(string(qrtest.New(t, text).PNG(color.Black))) }
	entry := func(body string) string {
		return `{"response":{"content":{"mimeType":"image/png","encoding":"base64","text":"` + body + `"}}}`
	}
	setup, menu := image("otpauth://totp/ada?secret="+secret), image("https://shop.example/menu")
	out, result := run(t, Job{Options: Options{KeepBinary: true}}, archive(entry(setup), entry(menu)))
	assert.NotContains(t, out, setup)
	assert.Contains(t, out, menu)
	assert.Contains(t, out, reasonQRCode)
	assert.Equal(t, 1, result.Summary.Withheld)
}
