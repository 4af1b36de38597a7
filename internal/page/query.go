package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// sensitiveSelectors compiles the selectors of a policy.
func sensitiveSelectors(policy redact.Policy) ([]cascadia.Matcher, error) {
	var all []cascadia.Matcher
	for _, selector := range policy.SensitiveSelectors {
		group, err := cascadia.ParseGroup(selector)
		if err != nil {
			return nil, fmt.Errorf("sensitive_selectors: %q is not a CSS selector: %w", selector, err)
		}
		all = append(all, group)
	}
	return all, nil
}

func (d *Doc) tree() (*html.Node, *tree) {
	root, t := &html.Node{Type: html.DocumentNode}, &tree{sources: map[*html.Node]*Node{}}
	t.add(root, d.Root, 0)
	return root, t
}

func (d *Doc) match(selector cascadia.Matcher) (found []*Node) {
	root, t := d.tree()
	for _, element := range cascadia.QueryAll(root, selector) {
		found = append(found, t.sources[element])
	}
	return found
}

// Query returns the elements that match a CSS selector, in every frame and shadow root.
func (p *Page) Query(ctx context.Context, selector string) ([]*Node, error) {
	selector, err := p.quoteHandles(selector)
	if err != nil {
		return nil, err
	}
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, fault.New(fault.InvalidArguments, "selector is not valid CSS. Tags, ids, classes, attributes, combinators, "+
			":not(), :has(), :nth-child(), :checked, :disabled and :contains(\"text\") are allowed; XPath and pseudo-elements are not.")
	}
	var found []*Node
	for _, d := range p.Docs {
		root, t := d.tree()
		if tooCostly(group, t.depth) {
			return nil, fault.New(fault.Limit, "The selector has too many descendant steps for a page this deep. Use fewer, or use > between them.")
		}
		for element := range root.Descendants() {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if element.Type == html.ElementNode && group.Match(element) {
				found = append(found, t.sources[element])
			}
		}
	}
	return found, nil
}

// tooCostly bounds the matcher's backtracking, which cannot be interrupted:
// k descendant steps can be laid on a path of n ancestors in n choose k ways.
func tooCostly(group cascadia.SelectorGroup, depth int) bool {
	return slices.ContainsFunc(group, func(s cascadia.Sel) bool {
		ways, text := 1.0, s.String()
		for step := range strings.Count(text, "   ") + strings.Count(text, " ~ ") + strings.Count(text, ":has(") {
			ways *= max(1, float64(depth-step)/float64(step+1))
		}
		return ways > 1e8
	})
}
