package protocol_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/protocol"
)

func shop() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Shop</title><label>Password <input type="password" value="quiet walnut bicycle"></label>`)
	}))
}

func Example() {
	site := shop()
	defer site.Close()

	server, err := protocol.New(protocol.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	// Give server.Tools() and server.Instructions() to the model, and run the calls that it makes.
	result, err := server.Call(context.Background(), "browser_navigate", json.RawMessage(`{"url":"`+site.URL+`"}`))
	if err != nil {
		log.Fatal(err)
	}
	var page struct{ Tree json.RawMessage }
	if err := json.Unmarshal([]byte(result.Text()), &page); err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(page.Tree))
	// Output: [{"ref":"@ref_a1","role":"textbox","name":"Password","sensitive":true,"value":"[REDACTED]"}]
}

func ExampleNewTool() {
	site := shop()
	defer site.Close()

	type query struct {
		Selector string `json:"selector" jsonschema:"A CSS selector"`
	}
	type count struct {
		Matches int `json:"matches"`
	}
	tool := protocol.NewTool("count_elements", "Counts the elements that match a selector.",
		func(ctx context.Context, request *protocol.Request, in query) (count, error) {
			tab, err := request.Tab(ctx)
			if err != nil {
				return count{}, err
			}
			document, err := a11y.Read(ctx, tab)
			if err != nil {
				return count{}, err
			}
			_, total, err := document.Query(ctx, in.Selector, a11y.QueryOptions{})
			return count{total}, err
		})
	tool.ReadOnly = true
	server, err := protocol.New(protocol.Config{StartURL: site.URL, ExtraWaves: []protocol.Wave{{Name: "shop", Tools: []protocol.CustomTool{tool}}}})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	// The second selector finds nothing, since the page is redacted before it is searched.
	for _, arguments := range []string{`{"selector":"input"}`, `{"selector":"[value^=quiet]"}`} {
		result, err := server.Call(context.Background(), "count_elements", json.RawMessage(arguments))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Text())
	}
	// Output:
	// {"matches":1}
	// {"matches":0}
}

func ExampleWave() {
	site := shop()
	defer site.Close()

	debug := protocol.CustomTool{
		Name: "shop_debug", Description: "The page's title and the shop's last log line.", ReadOnly: true,
		Handler: func(ctx context.Context, request *protocol.Request) (any, error) {
			tab, err := request.Tab(ctx)
			if err != nil {
				return nil, err
			}
			page, err := a11y.Snapshot(ctx, tab)
			if err != nil {
				return nil, err
			}
			return map[string]string{"title": page.Title, "log": "ada tried quiet walnut bicycle"}, nil
		},
	}
	server, err := protocol.New(protocol.Config{StartURL: site.URL, ExtraWaves: []protocol.Wave{{Name: "shop", Tools: []protocol.CustomTool{debug}}}})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	result, err := server.Call(context.Background(), "shop_debug", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"log":"ada tried [REDACTED]","title":"Shop"}
}
