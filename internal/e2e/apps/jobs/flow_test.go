//go:build apps

package jobs

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/flow"
)

// replay lets a job's code serve twice: to record its flow, and to judge that flow's replay with other inputs.
type replay struct {
	name, dir string
	inputs    []flow.Input
	other     bool // inputs have their second value
	pending   bool // the job's steps are left out, and finish runs the flow in their place
}

// input declares a parameter of the job, and returns its value in this run.
func (j *job) input(name, recorded, replayed string) string {
	if j.flow.other {
		recorded = replayed
	}
	j.flow.inputs = append(j.flow.inputs, flow.Input{Name: name, Value: recorded})
	return recorded
}

func (j *job) inputs() []byte {
	text, _ := json.Marshal(j.flow.inputs)
	return text
}

func (j *job) Do(steps ...agent.Step) agent.Result {
	j.Helper()
	if j.flow.pending {
		return agent.Result{}
	}
	return j.Agent.Do(steps...)
}

func (j *job) saveFlow() {
	if saved := j.Try("browser_knowledge", `{"action":"save_flow","name":%q,"inputs":%s}`, j.flow.name, j.inputs()); saved.Failed {
		j.Error(saved.Raw)
	}
}

// finish is called before a job's outcome is judged.
func (j *job) finish() (result agent.Result) {
	j.Helper()
	if j.flow.pending {
		j.flow.pending = false
		result = j.Call("browser_run_flow", `{"name":%q,"inputs":%s}`, j.flow.name, j.inputs())
		file, _ := os.ReadFile(filepath.Join(j.flow.dir, "flows", j.flow.name+".yaml"))
		require.True(j, result.Get("ok").Bool(), "step %s: %s\n%s", result.Get("failed_step"), result.Get("error"), file)
	}
	return result
}
