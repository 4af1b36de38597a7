package redact

import (
	"mime/quotedprintable"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASecretIsFoundWhereverAMailBreaksItsLine(t *testing.T) {
	known := newEngine(t, Policy{})
	known.Learner("").Value(secret)
	for lead, engine := range map[string]*Engine{
		" https://app.test/recover?code=":      newEngine(t, Policy{}),
		` <a href="https://app.test/in?token=`: newEngine(t, Policy{}),
		" Schöne Grüße ":                       known,
	} {
		for padding := range 80 {
			var mail strings.Builder
			encoder := quotedprintable.NewWriter(&mail)
			_, err := encoder.Write([]byte(strings.Repeat(".", padding) + lead + secret + "\nOrder 20310412\n"))
			require.NoError(t, err)
			require.NoError(t, encoder.Close())

			clean := engine.Pass(Options{}).Text(mail.String())
			assert.True(t, strings.HasSuffix(clean, Marker+"\r\nOrder 20310412\r\n"), clean)
			assert.NotContains(t, strings.ReplaceAll(clean, "=\r\n", ""), secret[:3], clean)
		}
	}
}
