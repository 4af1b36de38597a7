package protocol

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page/view"
)

type queryArgs struct {
	Selector   string   `json:"selector"`
	Limit      int      `json:"limit"`
	Attributes []string `json:"attributes"`
}

type queryResult struct {
	Refs  []view.Found `json:"refs"`
	Total int          `json:"total"`
}

func querySelector(ctx context.Context, c *call, args queryArgs) (queryResult, error) {
	p, err := c.read(ctx, "")
	if err != nil {
		return queryResult{}, err
	}
	nodes, err := p.Query(ctx, args.Selector)
	result := queryResult{Refs: []view.Found{}, Total: len(nodes)}
	budget := c.budget(defaultBytes, result)
	for _, n := range nodes[:min(len(nodes), cmp.Or(args.Limit, 50))] {
		result.Refs = append(result.Refs, view.Summarize(n, args.Attributes))
	}
	result.Refs = result.Refs[:jsonsize.Fit(result.Refs, budget)]
	return result, err
}

type searchArgs struct {
	Pattern       string `json:"pattern"`
	CaseSensitive bool   `json:"case_sensitive"`
	MaxMatches    int    `json:"max_matches"`
}

type searchResult struct {
	Matches []view.Match `json:"matches"`
	Total   int          `json:"total_matches"`
}

func search(ctx context.Context, c *call, args searchArgs) (searchResult, error) {
	re, err := view.Compile(args.Pattern, args.CaseSensitive)
	if err != nil {
		return searchResult{}, err
	}
	p, err := c.read(ctx, "")
	if err != nil {
		return searchResult{}, err
	}
	matches, total := view.Search(p, re, cmp.Or(args.MaxMatches, 20))
	return searchResult{matches[:jsonsize.Fit(matches, c.budget(defaultBytes, searchResult{Total: total}))], total}, nil
}
