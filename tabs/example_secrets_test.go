package tabs_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/tabs"
)

// A token goes from the site that made it to the site that needs it, and the program never holds it.
func ExampleSecret() {
	const token = "madeUp7Kq2Xw9Zr4Tn8Pv"
	git := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><label>Access token <input readonly value="`+token+`"></label>`)
	}))
	defer git.Close()
	ci := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Println("CI got the token:", r.FormValue("value") == token)
		}
		fmt.Fprint(w, `<!doctype html><form method="post"><label>Value <input name="value"></label></form>`)
	}))
	defer ci.Close()

	ctx := context.Background()
	browser, err := tabs.New(tabs.Options{Secrets: []tabs.Secret{
		{Name: "ci_token", Kind: tabs.SecretText, From: []string{git.URL}, Origins: []string{ci.URL}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err != nil {
		log.Fatal(err)
	}
	visit := func(url string, step a11y.Step) {
		if err := tab.Navigate(ctx, url); err != nil {
			log.Fatal(err)
		}
		if _, err := a11y.Do(ctx, tab, step); err != nil {
			log.Fatal(err)
		}
	}

	visit(git.URL, a11y.Step{Type: a11y.StepKeepSecret, Label: "Access token", Name: "ci_token"})
	visit(ci.URL, a11y.Step{Type: a11y.StepFillSecret, Label: "Value", Name: "ci_token", Submit: true})
	fmt.Println(browser.Redact("Saved " + token))
	// Output:
	// CI got the token: true
	// Saved [REDACTED]
}
