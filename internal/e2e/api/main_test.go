// Package api_test drives a real browser through packages tabs, a11y and capture, as a Go program does.
package api_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/tabs"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

func newBrowser(t *testing.T, options tabs.Options) *tabs.Browser {
	browser, err := tabs.New(options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, browser.Close()) })
	return browser
}

func open(t *testing.T, browser *tabs.Browser, url string) *tabs.Tab {
	tab, err := browser.NewTab(t.Context())
	require.NoError(t, err)
	require.NoError(t, tab.Navigate(t.Context(), url))
	t.Cleanup(func() { _ = tab.Close(context.Background()) }) // a test may have closed it
	return tab
}

func read(t *testing.T, tab *tabs.Tab) *a11y.Document {
	d, err := a11y.Read(t.Context(), tab)
	require.NoError(t, err)
	return d
}

// must returns a result, and fails the test through a panic if there is an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func codeOf(err error) tabs.Code {
	if failure, ok := errors.AsType[*tabs.Error](err); ok {
		return failure.Code
	}
	return ""
}
