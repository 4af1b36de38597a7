package firewall_test

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/seawall/seawall/firewall"
)

func Example() {
	fw, err := firewall.New(firewall.Policy{SensitiveKeys: []string{"member_no"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fw.URL("https://shop.example/api?page=2&memberNo=7&access_token=made-up-42"))
	// The token has been seen as one, so it goes without its name too.
	fmt.Println(fw.Text("could not parse made-up-42"))
	// Output:
	// https://shop.example/api?page=2&memberNo=[REDACTED]&access_token=[REDACTED]
	// could not parse [REDACTED]
}

func ExampleFirewall_Header() {
	fw, _ := firewall.New(firewall.Policy{})
	clean := fw.Header(http.Header{
		"Authorization": {"Bearer made-up-42"},
		"Set-Cookie":    {"sid=abc; Path=/; HttpOnly"},
	})
	fmt.Println(clean.Get("Authorization"))
	fmt.Println(clean.Get("Set-Cookie"))
	// Output:
	// Bearer [REDACTED]
	// sid=[REDACTED]; Path=/; HttpOnly
}

func ExampleFirewall_Body() {
	fw, _ := firewall.New(firewall.Policy{})
	clean, _ := fw.Body("application/json", []byte(`{"token_type": "Bearer", "token": "abc", "pin": 4821}`))
	fmt.Println(string(clean))
	_, err := fw.Body("image/png", []byte("\x89PNG"))
	fmt.Println(err)
	// Output:
	// {"token_type": "Bearer", "token": "[REDACTED]", "pin": "[REDACTED]"}
	// firewall: body withheld: binary
}

func ExampleFirewall_Writer() {
	fw, _ := firewall.New(firewall.Policy{})
	fw.Learn("quiet walnut bicycle")
	logs := fw.Writer(os.Stdout)
	defer logs.Close()
	log.New(logs, "", 0).Print("GET /search?q=quiet%20walnut%20bicycle failed")
	// Output: GET /search?q=[REDACTED] failed
}

func ExampleFirewall_Writer_goValues() {
	fw, _ := firewall.New(firewall.Policy{})
	logs := fw.Writer(os.Stdout)
	defer logs.Close()
	fmt.Fprintf(logs, "%+v\n", struct{ User, Password string }{"ada", "quiet walnut"})
	fmt.Fprintf(logs, "%v\n", http.Header{"Accept": {"*/*"}, "X-Api-Key": {"made-up-42"}})
	// Output:
	// {User:ada Password:[REDACTED]}
	// map[Accept:[*/*] X-Api-Key:[[REDACTED]]]
}

func ExampleFirewall_LogHandler() {
	fw, _ := firewall.New(firewall.Policy{})
	logger := slog.New(fw.LogHandler(slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Key == slog.TimeKey {
				return slog.Attr{} // only to keep this example's output the same
			}
			return attr
		},
	})))
	logger.Info("signing in", "login", struct{ User, Password string }{"ada", "quiet walnut"}, "attempt", 2)
	// Output: {"level":"INFO","msg":"signing in","login":{"User":"ada","Password":"[REDACTED]"},"attempt":2}
}

func ExampleFirewall_Transport() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"access_token": "made-up-42"}`)
	}))
	defer server.Close()

	fw, _ := firewall.New(firewall.Policy{})
	client := &http.Client{Transport: fw.Transport(nil)}
	resp, err := client.Get(server.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	fmt.Println("the program reads", string(body))
	fmt.Println(fw.Text("the log says made-up-42 has expired"))
	// Output:
	// the program reads {"access_token": "made-up-42"}
	// the log says [REDACTED] has expired
}
