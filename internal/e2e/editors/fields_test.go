package editors_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInputMasks(t *testing.T) {
	t.Parallel()
	u := open(t, "masks", "")
	fill := func(phone, date, amount string) {
		u.do(`{"type":"fill","label":"Masked Input","text":%[1]q},{"type":"fill","label":"IMask","text":%[1]q},
			{"type":"fill","label":"Inputmask","text":%q},{"type":"fill","label":"Amount","text":%q}`, phone, date, amount)
	}
	fill("2025550143", "12/31/2027", "1234.5")
	assert.Equal(t, "2025550143 12025550143 12312027 1234.50", u.saved())
	fill("(303) 555-0199", "01022028", "80")
	assert.Equal(t, "3035550199 13035550199 01022028 80.00", u.saved())

	u.do(`{"type":"replace","label":"Inputmask","find":"2028","text":"2029"}`)
	assert.Contains(t, u.saved(), " 01022029 ")
	for _, label := range []string{"Masked Input", "IMask", "Inputmask", "Amount"} {
		u.refused("not_applied", `{"type":"fill","label":%q,"text":"call me"}`, label)
	}
}

func TestSelect2(t *testing.T) {
	t.Parallel()
	u := open(t, "select2", "")
	assert.Equal(t, "Bergen", u.Node("Port").Get("value").Str)
	u.do(`{"type":"select","label":"Port","value":"Tromsø"},{"type":"select","label":"Days","values":["Monday","Friday"]},
		{"type":"select","label":"Ship","value":"Nordkapp"}`)
	assert.Equal(t, "Tromsø Monday,Friday Nordkapp", u.saved())
	u.do(`{"type":"select","selector":"#port","value":"Oslo"},{"type":"select","label":"Days","values":["Friday","Tuesday"]},
		{"type":"select","selector":"#ship","value":"Polarlys"}`)
	assert.Equal(t, "Oslo Tuesday,Friday Polarlys", u.saved())
}
