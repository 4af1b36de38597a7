// Package flows_test checks site knowledge, and flows from recording to replay.
package flows_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// user is an agent with a knowledge folder, and a site.
type user struct {
	*agenttest.Agent
	site *agenttest.Site
	dir  string
}

func newUser(t *testing.T, configure func(*protocol.Config, *agenttest.Site)) user {
	u := user{site: agenttest.NewSite(t), dir: t.TempDir()}
	config := protocol.Config{KnowledgeDir: u.dir}
	if configure != nil {
		configure(&config, u.site)
	}
	u.Agent = agenttest.New(t, config)
	return u
}

func (u user) act(steps string) { u.T.Helper(); u.Call("browser_act", `{"steps":[%s]}`, steps) }

// inputs takes pairs of name and value.
func inputs(pairs ...string) string {
	var all []string
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, fmt.Sprintf(`{"name":%q,"value":%s}`, pair[0], agenttest.Q(pair[1])))
	}
	return "[" + strings.Join(all, ",") + "]"
}

// save saves the flow "job". more holds further arguments, each after a comma.
func (u user) save(more string, pairs ...string) {
	u.T.Helper()
	u.Call("browser_knowledge", `{"action":"save_flow","name":"job","inputs":%s%s}`, inputs(pairs...), more)
}

func (u user) run(pairs ...string) agenttest.Result {
	u.T.Helper()
	return u.Try("browser_run_flow", `{"name":"job","inputs":%s}`, inputs(pairs...))
}

func (u user) replays(pairs ...string) agenttest.Result {
	u.T.Helper()
	result := u.run(pairs...)
	require.True(u.T, result.Get("ok").Bool(), "%s\n%s", result.Raw, u.file())
	return result
}

func (u user) file() string {
	text, err := os.ReadFile(filepath.Join(u.dir, "flows", "job.yaml"))
	require.NoError(u.T, err)
	return string(text)
}

func (u user) write(text string) {
	require.NoError(u.T, os.MkdirAll(filepath.Join(u.dir, "flows"), 0o700))
	require.NoError(u.T, os.WriteFile(filepath.Join(u.dir, "flows", "job.yaml"), []byte(text), 0o600))
}

// hurry edits the flow so that no step waits for what is not there.
func (u user) hurry() {
	u.write(strings.ReplaceAll(u.file(), "  - type:", "  - timeout_ms: 1\n    type:"))
}

// stored returns all that the folder holds.
func (u user) stored() (text string) {
	require.NoError(u.T, filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(path)
			text += string(content)
		}
		return err
	}))
	return text
}

type fixed string

func (f fixed) Secret(context.Context) (string, error) { return string(f), nil }
