package a11y_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/tabs"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprintf(w, "You chose %s, with the password %s.", r.FormValue("plan"), r.FormValue("password"))
			return
		}
		fmt.Fprint(w, `<!doctype html><form method="post"><label>Password <input name="password" type="password"></label>
			<label>Plan <select name="plan"><option>Free<option>Pro</select></label><button>Sign up</button></form>`)
	}))
	defer site.Close()

	ctx := context.Background()
	browser, err := tabs.New(tabs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err == nil {
		err = tab.Navigate(ctx, site.URL)
	}
	if err != nil {
		log.Fatal(err)
	}

	page, err := a11y.Snapshot(ctx, tab)
	if err != nil {
		log.Fatal(err)
	}
	password, _ := page.Find("textbox", "Password")
	plan, _ := page.Find("combobox", "Plan")
	button, _ := page.Find("button", "Sign up")
	if err := errors.Join(a11y.Type(ctx, tab, password.Ref, "quiet walnut bicycle"), a11y.Select(ctx, tab, plan.Ref, "Pro"), a11y.Click(ctx, tab, button.Ref)); err != nil {
		log.Fatal(err)
	}

	if page, err = a11y.Snapshot(ctx, tab); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Nodes[0].Name)
	// Output: You chose Pro, with the password [REDACTED].
}

func ExampleDo() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprintf(w, "<h1>Settings</h1><p>The password is now %s.</p>", r.FormValue("password"))
			return
		}
		fmt.Fprint(w, `<!doctype html><form method="post"><label>New password <input name="password" type="password"></label><button>Save</button></form>`)
	}))
	defer site.Close()

	ctx := context.Background()
	browser, err := tabs.New(tabs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	tab, err := browser.NewTab(ctx)
	if err == nil {
		err = tab.Navigate(ctx, site.URL)
	}
	if err != nil {
		log.Fatal(err)
	}

	result, err := a11y.Do(ctx, tab,
		a11y.Step{Type: a11y.StepFill, Label: "New password", Text: new("quiet walnut bicycle")},
		a11y.Step{Type: a11y.StepClick, Label: "Save"},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("navigated:", result.Changes.Navigated)

	document, err := a11y.Read(ctx, tab)
	if err != nil {
		log.Fatal(err)
	}
	markdown, err := document.Markdown(ctx, a11y.ContentOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(markdown)
	// Output:
	// navigated: true
	// # Settings
	//
	// The password is now [REDACTED].
}
