package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/spec"
)

// findTool returns the tool of a name, which may lack its prefix and have dashes for underscores.
func findTool(name string) (spec.Tool, bool) {
	name = strings.ReplaceAll(name, "-", "_")
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			if tool.Name == name || tool.Name == "browser_"+name {
				return tool, true
			}
		}
	}
	return spec.Tool{}, false
}

// parseCall turns a command line into a tool's name and its arguments as JSON.
func parseCall(name string, words []string, stdin io.Reader) (string, json.RawMessage, error) {
	tool, found := findTool(name)
	if !found {
		return "", nil, errors.New("there is no such tool; `seawall call` lists them")
	}
	if len(words) == 1 && (words[0] == "-" || strings.HasPrefix(strings.TrimSpace(words[0]), "{")) {
		text := []byte(words[0])
		if words[0] == "-" {
			const maxBytes = 4 << 20
			var err error
			if text, err = io.ReadAll(transform.NewReader(io.LimitReader(stdin, maxBytes+1), unicode.BOMOverride(transform.Nop))); err != nil || len(text) > maxBytes {
				return "", nil, cmp.Or(err, errors.New("the arguments are limited to 4 MiB"))
			}
		}
		if !json.Valid(text) || !gjson.ParseBytes(text).IsObject() {
			return "", nil, errors.New("the arguments are not one JSON object")
		}
		return tool.Name, text, nil
	}
	arguments, lists := map[string]json.RawMessage{}, map[string][]string{}
	for i, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if key = strings.ReplaceAll(key, "-", "_"); !ok {
			return "", nil, fmt.Errorf("argument %d is not NAME=VALUE; see `seawall call %s --help`", i+1, name)
		}
		schema := gjson.GetBytes(tool.Input, "properties."+gjson.Escape(key))
		switch kind := cmp.Or(schema.Get("type").Str, "string"); {
		case schema.Get("items.type").Str == "string" && !strings.HasPrefix(value, "["):
			lists[key] = append(lists[key], value)
			arguments[key], _ = json.Marshal(lists[key])
		case arguments[key] != nil:
			return "", nil, fmt.Errorf("argument %d repeats a name", i+1)
		case kind == "string":
			arguments[key], _ = json.Marshal(value)
		case json.Valid([]byte(value)):
			arguments[key] = json.RawMessage(value)
		default:
			return "", nil, fmt.Errorf("%s must be of type %s, written as in JSON", key, kind)
		}
	}
	text, err := json.Marshal(arguments)
	return tool.Name, text, err
}

// flagOfWave has the flag without which a wave's tools are not there, or cannot work.
var flagOfWave = map[string]string{"script": "--unsafe-evaluate", "person": "--console", "knowledge": "--knowledge-dir", "print": "--output-dir"}

func listTools(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "Usage: seawall call TOOL [NAME=VALUE ... | JSON]\n\n")
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			summary, _, _ := strings.Cut(strings.TrimSuffix(tool.Description, "."), ". ")
			if flag := flagOfWave[wave.Name]; flag != "" {
				summary += " (needs " + flag + ")"
			}
			fmt.Fprintf(table, "  %s\t%s\n", strings.TrimPrefix(tool.Name, "browser_"), summary)
		}
	}
	fmt.Fprint(table, "\n`seawall call TOOL --help` shows a tool's arguments, and `seawall call --help` the flags.\n")
	return table.Flush()
}

// printHelp describes the tool that a call names, or else the command.
func printHelp(options kong.HelpOptions, command *kong.Context) error {
	for _, part := range command.Path {
		if part.Positional != nil && part.Parent != nil && part.Parent.Name == "call" && part.Positional.Name == "tool" {
			if tool, found := findTool(command.Value(part).String()); found {
				return describeTool(command.Stdout, tool)
			}
		}
	}
	return kong.DefaultHelpPrinter(options, command)
}

func describeTool(out io.Writer, tool spec.Tool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Usage: seawall call %s [NAME=VALUE ... | JSON]\n\n%s\n\n", strings.TrimPrefix(tool.Name, "browser_"), tool.Description)
	describeArguments(table, gjson.ParseBytes(tool.Input), "  ")
	if tool.Scope == spec.TabScope {
		fmt.Fprint(table, "  tab_id\tstring\tThe tab; by default the active one\n")
	}
	return table.Flush()
}

func describeArguments(out io.Writer, schema gjson.Result, indent string) {
	for name, argument := range schema.Get("properties").ForEach {
		kind := argument.Get("type").Str
		if schema.Get(`required.#(=="` + name.Str + `")`).Exists() {
			kind += ", required"
		}
		about := argument.Get("description").Str
		if choices := cmp.Or(argument.Get("enum").Raw, argument.Get("items.enum").Raw); choices != "" {
			about = strings.TrimSpace(strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(choices)), " ") + ". " + about)
		}
		fmt.Fprintf(out, "%s%s\t%s\t%s\n", indent, name.Str, kind, about)
		describeArguments(out, argument.Get("items"), indent+"  ")
	}
}
