package launch

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheBrowserGetsNoneOfOurSecrets(t *testing.T) {
	kept := environment([]string{"PATH=/bin", "SHOP_PASSWORD=x", "LC_ALL=C", "SEAWALL_CDP_ENDPOINT=x", "SystemRoot=C:", "HTTPS_PROXY=x"})
	assert.Equal(t, []string{"PATH=/bin", "LC_ALL=C", "SystemRoot=C:"}, kept)
	assert.NotNil(t, environment(nil), "a nil environment would be inherited whole")
}

func TestOnlyRootGoesWithoutTheSandbox(t *testing.T) {
	assert.Equal(t, os.Geteuid() == 0, slices.Contains(Options{}.args(), "--no-sandbox"))
}
