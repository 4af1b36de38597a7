package setup

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

var (
	ownHeader = regexp.MustCompile(`(?m)^[ \t]*\[\s*mcp_servers\s*\.\s*["']?seawall["']?\s*\].*\n`)
	anyHeader = regexp.MustCompile(`(?m)^[ \t]*\[`)
	// ownKeys matches the lines that we write, with a list that may go on over several.
	ownKeys = regexp.MustCompile(`(?m)^[ \t]*(command|args|env_vars)[ \t]*=[ \t]*(\[(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\]"'])*\])?.*\n`)
)

// document is TOML whose shape is the user's.
type document = map[string]any

// addToTOML edits the text, which keeps its comments, and then parses it to make sure that nothing else has changed.
func (c Client) addToTOML(text []byte, launch Launch) ([]byte, error) {
	before, own, err := c.parseTOML(text)
	if err != nil {
		return nil, err
	}
	variables, _ := own["env_vars"].([]any)
	for _, name := range launch.Env {
		if !slices.Contains(variables, any(name)) {
			variables = append(variables, name)
		}
	}
	lines, err := toml.Marshal(struct {
		Command string   `toml:"command"`
		Args    []string `toml:"args"`
		EnvVars []any    `toml:"env_vars,omitempty"`
	}{launch.Command, launch.Args, variables})
	if err != nil {
		return nil, err
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	if !ownHeader.Match(text) {
		if len(text) > 0 {
			text = append(text, '\n')
		}
		text = append(text, "[mcp_servers.seawall]\n"...)
	}
	start, end := ownHeader.FindIndex(text)[1], len(text)
	if next := anyHeader.FindIndex(text[start:]); next != nil {
		end = start + next[0]
	}
	edited := slices.Concat(text[:start], lines, ownKeys.ReplaceAll(text[start:end], nil), text[end:])
	if after, _, err := c.parseTOML(edited); err != nil || fmt.Sprint(before) != fmt.Sprint(after) {
		return nil, errors.New("its mcp_servers are written in a way that cannot be edited safely; leave --write out, and add the entry by hand")
	}
	return edited, nil
}

// parseTOML returns seawall's own table apart from all the rest.
func (c Client) parseTOML(text []byte) (rest, own document, err error) {
	rest = document{}
	if err := toml.Unmarshal(text, &rest); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return nil, nil, fmt.Errorf("line %d is not valid TOML", line)
		}
		return nil, nil, errors.New("it is not valid TOML")
	}
	servers, _ := rest[c.section].(document)
	own, _ = servers["seawall"].(document)
	if delete(servers, "seawall"); len(servers) == 0 {
		delete(rest, c.section)
	}
	return rest, own, nil
}
