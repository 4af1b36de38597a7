package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

type member struct {
	name  string
	value any // whatever encoding/json takes
}

func (c Client) addToJSON(text []byte, launch Launch) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{\n}\n")
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	members, envKey := []member{{"command", launch.Command}, {"args", launch.Args}}, "env"
	switch c.Name {
	case "claude-code", "vscode":
		members = slices.Insert(members, 0, member{"type", "stdio"})
	case "opencode":
		members, envKey = []member{{"type", "local"}, {"command", append([]string{launch.Command}, launch.Args...)}}, "environment"
	}
	file := editor{unit: "  "}
	if found := firstIndent.FindSubmatch(text); found != nil {
		file.unit = string(found[1])
	}
	entry := []string{c.section, "seawall"}
	for _, m := range members {
		err = cmp.Or(err, file.set(&root, 1, append(entry[:2:2], m.name), m.value))
	}
	for _, name := range launch.Env {
		// A value that the user has written there stays.
		if path := append(entry[:2:2], envKey, name); c.PassesVariables() && root.Find("/"+strings.Join(path, "/")) == nil {
			err = cmp.Or(err, file.set(&root, 1, path, fmt.Sprintf(c.reference, name)))
		}
	}
	return root.Pack(), err
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// editor changes a JSON file in that file's own indentation.
type editor struct{ unit string }

// set puts a value at a path of names, and makes the objects on the way.
func (e editor) set(in *hujson.Value, depth int, path []string, value any) error {
	if len(path) == 0 {
		text, err := json.Marshal(value)
		parsed, _ := hujson.Parse(text)
		in.Value = parsed.Value
		return err
	}
	if literal, ok := in.Value.(hujson.Literal); ok && literal.Kind() == 'n' {
		in.Value = &hujson.Object{}
	}
	object, ok := in.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("what should hold %q is not a JSON object", path[0])
	}
	i := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == path[0] })
	if i < 0 {
		// A comment after the last member stays with it.
		comment, closing := bytes.TrimRight(object.AfterExtra, " \t\r\n"), "\n"+strings.Repeat(e.unit, depth-1)
		i, object.AfterExtra = len(object.Members), hujson.Extra(closing)
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: hujson.Extra(string(comment) + closing + e.unit), Value: hujson.String(path[0])},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
		})
	}
	return e.set(&object.Members[i].Value, depth+1, path[1:], value)
}
