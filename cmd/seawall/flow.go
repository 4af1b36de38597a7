package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/knowledge"
	"github.com/seawall/seawall/internal/scrub"
	"github.com/seawall/seawall/protocol"
)

type flowCmd struct {
	List flowListCmd `cmd:"" help:"List the saved flows."`
	Show flowShowCmd `cmd:"" help:"Check a flow's file, and print it."`
	Run  flowRunCmd  `cmd:"" help:"Replay a flow, and print the result as JSON. The status is 0 if it ran to its end, 1 if it stopped, and 2 if nothing was done."`
}

type knowledgeFlag struct {
	KnowledgeDir pathFlag `env:"SEAWALL_KNOWLEDGE_DIR" required:"" placeholder:"DIR" help:"The folder that has the flows."`
}

func (f knowledgeFlag) store() (*knowledge.Store, error) {
	if _, err := os.Stat(string(f.KnowledgeDir)); err != nil {
		return nil, fmt.Errorf("--knowledge-dir: %w", err)
	}
	return knowledge.NewStore(string(f.KnowledgeDir), ""), nil
}

type flowListCmd struct {
	knowledgeFlag
	JSON bool `name:"json" help:"Print JSON."`
}

func (c *flowListCmd) Run(app *app) error {
	store, err := c.store()
	if err != nil {
		return err
	}
	flows := store.Flows()
	if c.JSON {
		scrub.Walker{Clean: printable}.Walk(&flows)
		return json.NewEncoder(app.stdout).Encode(flows)
	}
	table := tabwriter.NewWriter(app.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSITE\tINPUTS\tDESCRIPTION")
	for _, f := range flows {
		about := strings.Join(strings.Fields(cmp.Or(f.Error, f.Description)), " ")
		fmt.Fprintln(table, printable(strings.Join([]string{f.Name, cmp.Or(f.Site, "-"), cmp.Or(strings.Join(f.Inputs, ","), "-"), about}, "\t")))
	}
	return table.Flush()
}

type flowShowCmd struct {
	knowledgeFlag
	Name string `arg:"" help:"The flow's name."`
}

func (c *flowShowCmd) Run(app *app) error {
	store, err := c.store()
	if err != nil {
		return err
	}
	f, err := store.Flow(c.Name)
	if err != nil {
		return err
	}
	f.Redact(printable)
	text, err := f.Marshal()
	if err == nil {
		_, err = app.stdout.Write(text)
	}
	return err
}

type flowRunCmd struct {
	localFlags
	consoleFlags
	Name  string   `arg:"" help:"The flow's name."`
	Input []string `sep:"none" placeholder:"NAME=VALUE" help:"The value of an input. Repeatable."`
}

func (c *flowRunCmd) Run(app *app) error {
	if c.KnowledgeDir == "" {
		return errors.New("flow run needs --knowledge-dir, the folder that has the flows")
	}
	inputs := []flow.Input{}
	for _, input := range c.Input {
		name, value, ok := strings.Cut(input, "=")
		if !ok {
			return errors.New("--input takes NAME=VALUE")
		}
		inputs = append(inputs, flow.Input{Name: name, Value: value})
	}
	arguments, _ := json.Marshal(struct {
		Name   string       `json:"name"`
		Inputs []flow.Input `json:"inputs"`
	}{c.Name, inputs})
	config, err := c.config(app)
	if err != nil {
		return err
	}
	server, stop, err := c.start(app, config, protocol.Console{})
	if err != nil {
		return err
	}
	result, err := server.Call(app.ctx, "browser_run_flow", arguments)
	for err == nil && gjson.Get(result.Text(), "error.code").Str == "pending" { // it goes on where it waits
		result, err = server.Call(app.ctx, "browser_run_flow", arguments)
	}
	if err != nil {
		return errors.Join(errors.New("flow run needs the wave knowledge among --waves"), stop())
	}
	if err = printResult(app.stdout, result.Text(), result.IsError()); result.IsError() {
		err = errors.New(gjson.Get(result.Text(), "error.message").Str)
	}
	return errors.Join(err, stop())
}
