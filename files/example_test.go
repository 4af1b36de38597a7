package files_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/seawall/seawall/files"
	"github.com/seawall/seawall/tabs"
)

func ExampleRead() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=staff.csv")
		fmt.Fprint(w, "user;password\nada;sunflower\n")
	}))
	defer site.Close()
	if err := readExport(context.Background(), site.URL); err != nil {
		log.Print(err)
	}
	// Output:
	// user,password
	// ada,[REDACTED]
}

func readExport(ctx context.Context, address string) error {
	browser, err := tabs.New(tabs.Options{})
	if err != nil {
		return err
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err != nil {
		return err
	}
	if err := tab.Navigate(ctx, address); err != nil {
		return err
	}
	content, err := files.Read(ctx, browser, "staff.csv", files.Options{})
	fmt.Print(content.Text)
	return err
}
