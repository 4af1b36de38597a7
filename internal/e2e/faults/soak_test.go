package faults_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/seawall/seawall/files/pdfium"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

var soakCalls = flag.Int("calls", 250, "how many calls the soak makes; `make soak` asks for 5000")

var heapProfiles = flag.String("heap-profiles", "", "a folder for a heap profile of each tenth of the soak")

func saveHeapProfile(t *testing.T, tenth int) {
	if *heapProfiles == "" {
		return
	}
	file, err := os.Create(filepath.Join(*heapProfiles, strconv.Itoa(tenth)+".pprof"))
	require.NoError(t, err)
	require.NoError(t, errors.Join(pprof.WriteHeapProfile(file), file.Close()))
}

type usage struct{ heap, goroutines, descriptors int }

func measure(t *testing.T) usage {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, err := os.ReadDir("/dev/fd")
	require.NoError(t, err)
	return usage{int(memory.HeapAlloc), runtime.NumGoroutine(), len(open)}
}

// fillGoroutineCache makes the runtime allocate now the goroutine records that it keeps for reuse: up to 64 for
// each processor. It never frees them, so they would look like growth whenever it first needed them.
func fillGoroutineCache() {
	var all sync.WaitGroup
	release := make(chan struct{})
	for range 64 * (runtime.GOMAXPROCS(0) + 4) {
		all.Go(func() { <-release })
	}
	close(release)
	all.Wait()
}

// TestSoak counts the whole process's memory and goroutines, so it cannot run in parallel.
func TestSoak(t *testing.T) {
	const callsPerRound = 25
	config := protocol.Config{KnowledgeDir: t.TempDir(), OutputDir: t.TempDir(), Console: &protocol.Console{}}
	server, site := agenttest.New(t, config).Server, agenttest.NewSite(t)
	site.Handle("/orders.csv", agenttest.Reply("text/csv", "order,total\n1,12.50\n"))
	site.Page("/frame", `<button>Inner</button>`)
	site.Handle("/api", agenttest.Reply("application/json", `{"ok":true}`))
	home := site.Page("/", `<h1>Shop</h1><label>Password <input type="password"></label><label>Size <select><option>S<option>M</select></label>
		<button onclick="console.log('hi'); fetch('/api').then(r => r.text()); confirm('Sure?')">Buy</button><a href="/orders.csv" download>Export</a><iframe src="`+site.Other+`/frame"></iframe>`)
	round := func(withFiles bool) {
		a := &agenttest.Agent{T: t, Server: server} // a new one, since an agent keeps all that it hears
		a.Open(home)
		label := "Buy"
		if withFiles {
			label = "Export"
		}
		a.Call("browser_act", `{"steps":[{"type":"click","label":%q}]}`, label)
		a.Call("browser_knowledge", `{"action":"save_flow","name":"export"}`)
		a.Call("browser_run_flow", `{"name":"export"}`)
		a.Call("browser_read_file", `{"name":"orders.csv"}`)
		a.Call("browser_pdf", `{"save_as":"shop"}`)
		a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
		a.Type("Password", agenttest.Token())
		a.Click("Buy")
		a.Call("browser_act", `{"steps":[{"type":"select","label":"Size","value":"M"},{"type":"click","label":"Inner"}]}`)
		a.Call("browser_screenshot_full", `{}`)
		a.Call("browser_page_content", `{}`)
		a.Call("browser_search_in_page", `{"pattern":"Shop"}`)
		a.Call("page_query_selector", `{"selector":"button"}`)
		a.Call("browser_observe", `{}`)
		a.Call("browser_network_get_har", `{}`)
		a.Call("browser_network_stop_capture", `{}`)
		a.Fail("stale_ref", "browser_click", `{"ref":"@ref_gone"}`)
		a.Call("browser_tab_close", `{"tab_id":%s}`, a.Call("browser_tab_new", `{}`).Get("tab.id").Raw)
		a.Call("browser_session", `{"action":"close","session_id":%s}`, a.Call("browser_session", `{"action":"open"}`).Get("session_id").Raw)
		a.Call("browser_storage_list", `{}`)
		site.Forget()
	}
	rounds := *soakCalls / callsPerRound
	require.GreaterOrEqual(t, rounds, 10, "-calls is too few for a round in each tenth")
	fillGoroutineCache()
	var early, late usage
	for tenth := 1; tenth <= 10; tenth++ {
		for i := range rounds / 10 {
			round(i%4 == 0) // a session keeps at most 200 downloads
		}
		if late = measure(t); tenth <= 3 {
			early = late
		}
		saveHeapProfile(t, tenth)
		t.Logf("after %d calls: %+v", tenth*(rounds/10)*callsPerRound, late)
	}
	assert.Less(t, late.heap, early.heap+100<<10+rounds*8<<10) // each round teaches a password, which is kept
	assert.LessOrEqual(t, late.goroutines, early.goroutines+12)
	assert.LessOrEqual(t, late.descriptors, early.descriptors+12)
}
