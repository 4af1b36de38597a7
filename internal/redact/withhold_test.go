package redact

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact/learned"
)

func TestWithholdLastsUntilEveryRelease(t *testing.T) {
	e, err := New(Policy{})
	require.NoError(t, err)
	first, second := e.Withhold("https://a.test"), e.Withhold("https://a.test")
	first()
	first()
	assert.True(t, e.Overflowed("https://a.test"))
	assert.False(t, e.Overflowed("https://b.test"))
	second()
	assert.False(t, e.Overflowed("https://a.test"))
}

func TestAValueTooLongForOneKeyIsLearnedInParts(t *testing.T) {
	e, err := New(Policy{})
	require.NoError(t, err)
	var secret strings.Builder
	for secret.Len() < 5*learned.MaxLen/2 {
		secret.WriteString(rand.Text())
	}
	e.Learner("https://a.test").Secret(secret.String())
	assert.Regexp(t, `^Hello (\[REDACTED\])+ there$`, e.Pass(Options{}).Text("Hello "+secret.String()+" there"))
}
