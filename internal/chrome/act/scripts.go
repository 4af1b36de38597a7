package act

import (
	"context"
	"embed"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

//go:embed scripts/*.js
var scripts embed.FS

func script(name string) string { return browser.ReadScript(scripts, name) }

// callOn runs a script with the node as this. Its result is raw.
func callOn(ctx context.Context, n *page.Node, function string, args ...*proto.RuntimeCallArgument) (gjson.Result, error) {
	return browser.Of(n.Doc).CallOn(ctx, n.ID(), function, args...)
}
