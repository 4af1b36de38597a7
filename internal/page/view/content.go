package view

import (
	"context"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// Text returns the visible text under root, or that of its article.
func Text(root *page.Node, reader bool) string {
	var text strings.Builder
	if found := article(root, reader); found.Node != nil && found.RenderText(&text) == nil {
		return text.String()
	}
	flow := page.Flow{Whole: true}
	flow.Add(shownPart(root))
	return flow.String()
}

// shownPart returns the node itself, or for a code editor's input the lines that it draws.
func shownPart(n *page.Node) *page.Node {
	if editor := n.CodeEditor(); editor != nil {
		return editor.Content
	}
	return n
}

// HTML returns the markup under root, or that of its article. Scripts and styles are empty.
func HTML(root *page.Node, reader bool) (string, error) {
	tree := article(root, reader).Node
	if tree == nil {
		tree = root.HTML()
	}
	var out strings.Builder
	err := html.Render(&out, tree)
	return out.String(), err
}

// The converter escapes the marker's brackets.
var restoreMarker = strings.NewReplacer(`\[REDACTED\]`, redact.Marker, `\[REDACTED]`, redact.Marker, `[REDACTED\]`, redact.Marker, "%5BREDACTED%5D", redact.Marker)

// Markdown returns what is visible under root, or its article.
func Markdown(ctx context.Context, root *page.Node, reader bool) (string, error) {
	tree := article(root, reader).Node
	if tree == nil {
		tree = visibleTree(shownPart(root), false)
	}
	return toMarkdown(ctx, tree)
}

// SourceAsMarkdown converts HTML that has been redacted.
func SourceAsMarkdown(ctx context.Context, source string) (string, error) {
	tree, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return source, nil //nolint:nilerr // It nests too deep to parse, and can still be read as it is.
	}
	return toMarkdown(ctx, tree)
}

func toMarkdown(ctx context.Context, tree *html.Node) (string, error) {
	text, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	)).ConvertNode(tree, converter.WithContext(ctx))
	return redact.RespellHandles(restoreMarker.Replace(string(text)), strings.Clone), err
}

// article picks out the main text, under its headline, if that is wanted. Its Node is nil where there is none.
func article(root *page.Node, wanted bool) readability.Article {
	if !wanted {
		return readability.Article{}
	}
	tree := visibleTree(root, true)
	var headline string
	for n := range root.Subtree() {
		if n.Level() == 1 && n.Visible() && (headline == "" || n.Closest(isMain) != nil) {
			if headline = n.Content(maxValue); n.Closest(isMain) != nil {
				break
			}
		}
	}
	appendText(element(element(tree.FirstChild, "head"), "title"), headline) // the library drops a heading that repeats the title
	found, err := readability.FromDocument(tree, nil)
	if err != nil || found.Node == nil {
		return readability.Article{}
	}
	if headline != "" {
		heading := element(found.Node, "h1")
		appendText(heading, headline)
		found.Node.RemoveChild(heading)
		found.Node.InsertBefore(heading, found.Node.FirstChild)
	}
	return found
}

func isMain(n *page.Node) bool { return n.Role() == "main" || n.Role() == "article" }
