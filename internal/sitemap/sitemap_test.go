package sitemap

import (
	"strings"
	"testing"

	"github.com/alecthomas/assert/v2"
	"github.com/stretchr/testify/require"
)

func TestPattern(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example":                           "/",
		"https://a.example/api/v1/orders/17?x=1#top":  "/api/v1/orders/*",
		"https://a.example/wiki/Spring_tides/edit":    "/wiki/*/edit",
		"https://a.example/#/users/ada@example.com?x": "/#/users/*",
		"https://a.example/reset/[REDACTED]":          "/reset/*",
	} {
		pattern := Pattern(address, []string{"spring tides"})
		assert.Equal(t, want, pattern)
		assert.True(t, Matches("https://a.example"+pattern, address))
		assert.False(t, Matches("https://b.example"+pattern, address))
		assert.False(t, Matches(pattern+"/more", address))
	}
}

func TestPagesOfOneKindMerge(t *testing.T) {
	site := &Site{}
	for _, name := range []string{"ada", "grace", "edsger"} {
		site.Add(Page{URL: "/users/" + name, Controls: []string{`button "Follow"`}})
	}
	site.Add(Page{URL: "/docs/intro"})
	site.Add(Page{URL: "/docs/install"})
	require.Len(t, site.Pages, 3)
	assert.Equal(t, "/users/*", site.Pages[2].URL)
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version":1,"origin":"https://a.example","pages":[{"url":"/a/*","forms":[{"fields":["x"]}]}]}`, "/a/b#/c")
	f.Fuzz(func(t *testing.T, text, path string) {
		if site, err := Parse(strings.NewReader(text)); err == nil {
			site.Add(Page{URL: Pattern("https://a.example/"+path, nil)})
			require.NotEmpty(t, site.Pages)
		}
	})
}
