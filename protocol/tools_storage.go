package protocol

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/redact"
)

type storageResult struct {
	Cookies   []browser.Cookie `json:"cookies"`
	Items     []browser.Item   `json:"items"`
	Truncated bool             `json:"truncated,omitempty"`
}

func listStorage(ctx context.Context, c *call, _ none) (storageResult, error) {
	cookies, items, err := c.browser().Storage(ctx)
	pass := c.engine().Pass(redact.Options{})
	for i := range cookies {
		cookies[i].Name = clip.Text(pass.Text(cookies[i].Name), 200)
	}
	for i := range items {
		items[i].Name = clip.Text(pass.Text(items[i].Name), 200)
	}
	budget := c.budget(defaultBytes, storageResult{Truncated: true})
	result := storageResult{Cookies: cookies[:jsonsize.Fit(cookies, budget/2)]}
	result.Items = items[:jsonsize.Fit(items, budget-jsonsize.Of(result.Cookies))]
	result.Truncated = len(result.Cookies)+len(result.Items) < len(cookies)+len(items)
	return result, err
}

type clearedResult struct {
	Cleared bool `json:"cleared"`
}

func clearStorage(ctx context.Context, c *call, _ none) (clearedResult, error) {
	return clearedResult{true}, c.browser().ClearStorage(ctx)
}
