package shell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var commands = map[string][]string{
	"cd a && run 'b c' -p \"d\\\"e\" | cat": {"run", "b c", "-p", `d\"e`},
	"one\nrun \\\r\n  -p a\\ b\ntwo":        {"run", "-p", `a\ b`},
	`{"cmd":"run -p a","b":"c"}`:            {"run", "-p", "a"},
	"<code>run -u <user> -p a</code>":       {"run", "-u", "<user>", "-p", "a"},
	"Type `run -p a`, then wait":            {"run", "-p", "a"},
	`run -p \"a\"`:                          {"run", "-p"},
	"$(run -p'a b')":                        {"$(run", "-p'a b'"},
}

func TestCommand(t *testing.T) {
	for in, want := range commands {
		words, _ := Command(nil, in, 0, strings.Index(in, " -p"))
		var got []string
		for _, word := range words {
			got = append(got, in[word.Start:word.End])
		}
		assert.Equal(t, want, got)
	}
}

func TestLookup(t *testing.T) {
	assert.Equal(t, Attached, Lookup(Name(`C:\bin\mysql.exe`))["-p"])
	assert.Equal(t, Password, LookupSubcommand("gh", "secret")["--body"])
	assert.Nil(t, LookupSubcommand("gh", "issue"))
}

// FuzzCommand checks that words lie in order within the text that was read.
func FuzzCommand(f *testing.F) {
	for in := range commands {
		f.Add(in, uint(strings.Index(in, " -p")))
	}
	f.Fuzz(func(t *testing.T, s string, offset uint) {
		i := int(offset % uint(len(s)+1))
		words, end := Command(nil, s, i/4, i)
		last := i / 4
		for _, word := range words {
			word = word.From(s, 0)
			require.True(t, last <= word.Start && word.Start <= word.End, "%v", words)
			last = word.End
		}
		require.True(t, last <= end && end <= len(s))
	})
}
