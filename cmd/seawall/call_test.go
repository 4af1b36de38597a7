package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParseCall(f *testing.F) {
	f.Add("kinds=error", "kinds=dialog")
	f.Add("limit=3", "tab-id=t1")
	f.Fuzz(func(t *testing.T, first, second string) {
		if _, arguments, err := parseCall("observe", []string{first, second}, nil); err == nil {
			require.True(t, json.Valid(arguments))
		}
	})
}
