package act

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
)

func FuzzParseKey(f *testing.F) {
	for _, name := range []string{"Enter", "Control+a", "Shift++", "+", "é", "Ctrl+Shift+F12", "Hyper+x", "\x00", "\xff", ""} {
		f.Add(name)
	}
	for c := ' '; c <= '~'; c++ {
		f.Add(string(c))
	}
	f.Fuzz(func(t *testing.T, name string) {
		k, _, err := parseKey(name, nil)
		if err != nil {
			require.True(t, fault.Is(err, fault.InvalidArguments))
			return
		}
		require.NotEmpty(t, k.name)
	})
}
