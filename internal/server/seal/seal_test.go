package seal

import (
	"crypto/rand"
	"encoding/json"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/tabs"
)

func sealerThatKnows(t *testing.T, secrets ...string) Sealer {
	engine, err := redact.New(redact.Policy{})
	require.NoError(t, err)
	for _, secret := range secrets {
		engine.Know(secret)
	}
	return Sealer{Engine: engine}
}

func sealed(t *testing.T, s Sealer, value any) string {
	result, err := s.Value(value)
	require.NoError(t, err)
	return result.Text()
}

func TestANameExemptsNothing(t *testing.T) {
	secret := rand.Text()
	s := sealerThatKnows(t, secret)
	type named struct {
		Ref    string `json:"ref"`
		Role   string `json:"role"`
		Cursor string `json:"next_cursor"`
	}
	assert.JSONEq(t, `{"ref":"[REDACTED]","role":"a [REDACTED] b","next_cursor":"[REDACTED]"}`, sealed(t, s, named{secret, "a " + secret + " b", secret}))
	assert.JSONEq(t, `{"data-[REDACTED]":{"ref":"[REDACTED]","class":"wide"}}`,
		sealed(t, s, map[string]map[string]string{"data-" + secret: {"ref": secret, "class": "wide"}}))
	assert.JSONEq(t, `[{"[REDACTED]":["[REDACTED]","kept"]}]`, sealed(t, s, []json.RawMessage{[]byte(`{"` + secret + `":["` + secret + `","kept"]}`)}))
}

func TestATypeIsExemptOnlyInItsOwnForm(t *testing.T) {
	secret := rand.Text()
	s := sealerThatKnows(t, secret, "checkbox", "@ref_a12")
	assert.JSONEq(t, `{"ref":"@ref_a12","role":"checkbox","name":"[REDACTED]"}`, sealed(t, s, a11y.Item{Ref: "@ref_a12", Role: "checkbox", Name: "checkbox"}))
	assert.JSONEq(t, `{"ref":"[REDACTED]","role":"[REDACTED]"}`, sealed(t, s, a11y.Item{Ref: a11y.Ref(secret), Role: a11y.Role(secret)}))
	assert.Equal(t, `["checkbox"]`, sealed(t, s, []Verbatim{Exempt("checkbox")}))
}

func TestWhatWritesItsOwnJSONIsWithheld(t *testing.T) {
	for _, opaque := range []any{[]byte("raw"), time.Now(), map[string]any{"deep": []any{&url.URL{}, time.Now()}}, json.RawMessage("{not json")} {
		result, err := sealerThatKnows(t).Value(struct{ Part any }{opaque})
		assert.ErrorContains(t, err, "withheld", "%T", opaque)
		assert.True(t, result.Failed())
	}
}

func TestAFailureIsSealedToo(t *testing.T) {
	secret := rand.Text()
	result := sealerThatKnows(t, secret).Failure(tabs.Error{Code: tabs.Code(secret), Message: "No " + secret + " here."})
	assert.True(t, result.Failed())
	assert.JSONEq(t, `{"error":{"code":"internal","message":"No [REDACTED] here."}}`, result.Text())
}
