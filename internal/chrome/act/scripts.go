package act

import (
	"context"
	"embed"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

//go:embed scripts/*.js
var scripts embed.FS

// script returns the function in scripts/NAME.js, without the comment above it.
func script(name string) string {
	source, err := scripts.ReadFile("scripts/" + name + ".js")
	if err != nil {
		panic(err)
	}
	_, function, _ := strings.Cut(string(source), "*/\n")
	return function
}

// callOn runs a script with the node as this. Its result is raw.
func callOn(ctx context.Context, n *page.Node, function string, args ...*proto.RuntimeCallArgument) (gjson.Result, error) {
	return browser.Of(n.Doc).CallOn(ctx, n.ID(), function, args...)
}
