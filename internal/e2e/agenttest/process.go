package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/launch"
)

// Tracked is a browser whose processes a test can find, so that it ends only what it started.
type Tracked struct {
	// Path is what to launch in the browser's place.
	Path string

	t    testing.TB
	pids string
}

// Track wraps the machine's browser in a script that notes each start.
func Track(t testing.TB) *Tracked {
	browser, err := launch.Find(BrowserPath())
	require.NoError(t, err)
	dir := t.TempDir()
	b := &Tracked{Path: filepath.Join(dir, "browser"), t: t, pids: filepath.Join(dir, "pids")}
	require.NoError(t, os.WriteFile(b.Path, fmt.Appendf(nil, "#!/bin/sh\necho $$ >>%q\nexec %q \"$@\"\n", b.pids, browser), 0o700))
	return b
}

// Started returns the id of each browser launched so far.
func (b *Tracked) Started() (pids []int) {
	noted, _ := os.ReadFile(b.pids) // none before the first start
	for word := range strings.FieldsSeq(string(noted)) {
		pid, err := strconv.Atoi(word)
		require.NoError(b.t, err)
		pids = append(pids, pid)
	}
	return pids
}

// Processes returns the command line, by id, of every live process of those browsers.
func (b *Tracked) Processes() map[int]string {
	table, err := exec.Command("ps", "-axww", "-o", "pid=,pgid=,stat=,args=").Output()
	require.NoError(b.t, err)
	found := map[int]string{}
	for _, leader := range b.Started() {
		for line := range strings.Lines(string(table)) {
			if f := strings.Fields(line); len(f) > 3 && f[1] == strconv.Itoa(leader) && !strings.HasPrefix(f[2], "Z") {
				pid, _ := strconv.Atoi(f[0])
				found[pid] = strings.Join(f[3:], " ")
			}
		}
	}
	return found
}

// Kill kills the processes whose command line has the text, of which there must be one.
func (b *Tracked) Kill(text string) {
	killed := 0
	for pid, command := range b.Processes() {
		if process, err := os.FindProcess(pid); err == nil && strings.Contains(command, text) && process.Kill() == nil {
			killed++
		}
	}
	require.Positive(b.t, killed)
}
