package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/background"
	"github.com/seawall/seawall/internal/clip"
)

// callServer makes the call on a `seawall serve`, where the key's session stays by itself.
func (c *callCmd) callServer(app *app) error {
	if given := app.givenFlags(append([]string{"output-dir", "browser", "profile-dir"}, callOnly...)); len(given) > 0 {
		return fmt.Errorf("--%s cannot be combined with --server, whose operator sets it", given[0].Name)
	}
	if c.Stop {
		c.Tool, c.Arguments = "session", []string{"action=close"}
	}
	tool, arguments, err := parseCall(c.Tool, c.Arguments, app.stdin)
	if err != nil {
		return err
	}
	params := map[string]json.RawMessage{}
	if err := json.Unmarshal(arguments, &params); err != nil {
		return err
	}
	if c.Session != "" {
		params["session_id"], _ = json.Marshal(c.Session)
	}
	arguments, _ = json.Marshal(params)
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
	address := strings.TrimSuffix(strings.TrimRight(c.Server, "/"), "/mcp") + "/mcp"
	request, err := http.NewRequestWithContext(app.ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil || request.URL.Host == "" {
		return errors.New("--server must be a URL such as https://seawall.example.com:8931")
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if key := strings.TrimSpace(os.Getenv("SEAWALL_KEY")); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 64<<20))
	answer := gjson.ParseBytes(text)
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusUnauthorized:
		return errors.New("the server refused the key; put a valid one in SEAWALL_KEY")
	case !answer.Get("result.content.0.text").Exists():
		return fmt.Errorf("the server answered %s: %s", response.Status, cmp.Or(answer.Get("error.message").Str, clip.Text(string(text), 200)))
	}
	result := answer.Get("result.content.0.text").Str
	if picture := answer.Get(`result.content.#(type=="image")`); picture.Exists() {
		session, err := background.Open("remote")
		image, undecoded := base64.StdEncoding.DecodeString(picture.Get("data").Str)
		if err = cmp.Or(err, undecoded); err == nil {
			result, err = withImagePath(result, image, picture.Get("mimeType").Str, cmp.Or(string(c.OutputDir), session.ImageDir()), c.OutputDir == "")
		}
		if err != nil {
			return err
		}
	}
	return printResult(app.stdout, result, answer.Get("result.isError").Bool())
}
