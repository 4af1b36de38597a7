package tabs_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/seawall/seawall/tabs"
)

func Example() {
	ctx := context.Background()
	browser, err := tabs.New(tabs.Options{AllowHosts: []string{"shop.example"}})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer tab.Close(ctx)

	fmt.Println(tab.Navigate(ctx, "about:blank"))
	fmt.Println(tab.Navigate(ctx, "file:///notes.txt"))
	// Output:
	// <nil>
	// Only http, https and about:blank can be opened.
}

func ExampleError() {
	browser, err := tabs.New(tabs.Options{AllowHosts: []string{"shop.example"}})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()

	err = browser.CheckURL("https://elsewhere.example/")
	if failure, ok := errors.AsType[*tabs.Error](err); ok {
		fmt.Println(failure.Code)
	}
	// Output: blocked
}
