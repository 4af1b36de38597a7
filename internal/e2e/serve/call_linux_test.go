package serve_test

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

// shell runs seawall's commands as a coding agent does.
type shell struct{ *deployment }

func newShell(t *testing.T) shell {
	runtime, err := os.MkdirTemp("", "run") // short enough for a socket
	require.NoError(t, err)
	s := shell{deploy(t)}
	s.env = []string{"XDG_RUNTIME_DIR=" + runtime, "SEAWALL_HEADLESS=1"}
	t.Cleanup(func() {
		s.run("call", "--stop")
		require.NoError(t, os.RemoveAll(runtime))
	})
	return s
}

// run returns the exit status, a space, and all output.
func (s shell) run(args ...string) string {
	cmd := s.command(args...)
	output, _ := cmd.CombinedOutput()
	return fmt.Sprint(cmd.ProcessState.ExitCode(), " ", string(output))
}

func (s shell) socket() string {
	return filepath.Join(strings.TrimPrefix(s.env[0], "XDG_RUNTIME_DIR="), "seawall-call-"+strconv.Itoa(os.Getuid()), "default.sock")
}

// kill ends the background server that this shell started, as a crash would.
func (s shell) kill() {
	conn, err := net.Dial("unix", s.socket())
	require.NoError(s.t, err)
	defer conn.Close()
	raw, err := conn.(*net.UnixConn).SyscallConn()
	require.NoError(s.t, err)
	require.NoError(s.t, raw.Control(func(fd uintptr) {
		peer, err := syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
		require.NoError(s.t, err)
		require.NoError(s.t, syscall.Kill(int(peer.Pid), syscall.SIGKILL))
	}))
	_, _ = io.Copy(io.Discard, conn)
}

func TestASessionStaysBetweenCalls(t *testing.T) {
	t.Parallel()
	s, site := newShell(t), agenttest.NewSite(t)
	page := "url=" + site.Page("/", `<input aria-label="Code">`)
	assert.Regexp(t, `^2 seawall: .*viewport`, s.run("call", "tab_list", "--viewport=huge"))

	var first sync.WaitGroup
	for range 3 {
		first.Go(func() { assert.Regexp(t, `^0 \{"tabs":\[\]\}\n$`, s.run("call", "tab-list", "--allow-host=127.0.0.1")) })
	}
	first.Wait()
	for path, mode := range map[string]fs.FileMode{s.socket(): 0o600, filepath.Dir(s.socket()): 0o700} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm())
	}
	assert.Regexp(t, `^0 .*@ref_a1`, s.run("call", "navigate", page, "snapshot=true"))
	assert.Regexp(t, `^0 `, s.run("call", "browser_type", "ref=@ref_a1", "text=007"))
	assert.Contains(t, s.run("call", "accessibility_snapshot"), `"value":"007"`)
	assert.Regexp(t, `^1 \{"error":\{"code":"stale_ref"`, s.run("call", "click", `{"ref":"@ref_a9"}`))
	assert.Regexp(t, `^2 .*another --strict`, s.run("call", "tab_list", "--strict"))
	assert.Regexp(t, `^2 .*another --headless`, s.run("call", "tab_list", "--headless=false"))
	assert.Regexp(t, `^2 .*max_bytes must be of type integer`, s.run("call", "page_content", "max_bytes=lots"))
	assert.Regexp(t, `(?s)^0 Usage: seawall call click.*ref +string, required`, s.run("call", "click", "--help"))
	assert.Equal(t, "0 {\"tabs\":[]}\n", s.run("call", "--session=other", "tab_list"))
	assert.Equal(t, "0 {\"stopped\":true}\n", s.run("call", "--session=other", "--stop"))

	s.kill()
	assert.Regexp(t, `(?s)^1 .*had ended.*"blocked"`, s.run("call", "navigate", "url="+site.Other), "the new session has the old one's flags")

	s.run("call", "navigate", page)
	newer := s.command("call", "tab_list")
	newer.Path = filepath.Join(s.dir, "newer")
	require.NoError(t, exec.Command("cp", program, newer.Path).Run())
	output, err := newer.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Regexp(t, `(?s)had ended.*"tabs":\[\]`, string(output))

	s.run("call", "--stop")
	assert.Equal(t, "0 {\"stopped\":false}\n", s.run("call", "--stop"))
	assert.Regexp(t, `^0 `, s.run("call", "list_secrets", "--idle=1s"))
	rig.Eventually(t, "the idle session ends", func() bool { _, err := os.Stat(s.socket()); return err != nil })
}

func TestTheSkillsExamplesWork(t *testing.T) {
	t.Parallel()
	s, site, password := newShell(t), agenttest.NewSite(t), agenttest.Token()
	site.Page("/", `<h1>Shop</h1><input aria-label="Item"><select aria-label="Size"><option>Small<option>Large</select><button>Search</button>
		<form action="/in" method="post"><input type="password" name="pw" aria-label="Password"></form>`)
	s.write("seawall.yaml", fmt.Sprintf("secrets: {shop_password: {env: SHOP_PASSWORD, origins: [%q]}}", site.URL))
	s.env = append(s.env, "SEAWALL_CONFIG=seawall.yaml", "SHOP_PASSWORD="+password, "SEAWALL_KNOWLEDGE_DIR=knowledge")
	require.Regexp(t, `^0 `, s.run("setup", "skill", "skills"))
	skill := s.read("skills/seawall/SKILL.md")
	assert.Regexp(t, `^---\nname: seawall\ndescription: [^:\n]{1,1000}\n`, skill)
	examples := regexp.MustCompile(`(?m)^seawall (.*)$`).FindAllStringSubmatch(strings.ReplaceAll(skill, "https://shop.example.com", site.URL), -1)
	require.Greater(t, len(examples), 8)
	for _, example := range examples {
		cmd := s.command()
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", `"$0" ` + example[1], program}
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s: %s", example[0], output)
		assert.NotContains(t, string(output), password)
		if strings.Contains(example[1], "screenshot") {
			assert.FileExists(t, gjson.GetBytes(output, "path").Str)
		}
	}

	assert.Regexp(t, `^0 NAME.*\nsearch +http.* item`, s.run("flow", "list"))
	assert.Contains(t, s.run("flow", "show", "search"), `text: "{{item}}"`)
	assert.Regexp(t, `^0 \{"ok":true`, s.run("flow", "run", "search", "--input", "item=a,b"))
	assert.Len(t, site.Received("/in"), 3)
	assert.Regexp(t, `(?s)^2 .*exactly these inputs`, s.run("flow", "run", "search"))
	site.Handle("/", http.NotFound)
	assert.Regexp(t, `^1 \{"ok":false,"failed_step":1`, s.run("flow", "run", "search", "--input", "item=a"))
}

func TestEachKeyHasItsOwnKnowledge(t *testing.T) {
	t.Parallel()
	s, page := newShell(t), agenttest.NewSite(t).Page("/", `<button>Go</button>`)
	ada, bob := s.keys("add", "ada"), s.keys("add", "bob")
	s.serve("--keys=keys.json", "--allow-host=127.0.0.1", "--knowledge-dir=knowledge")
	s.env = append(s.env[:1], "SEAWALL_SERVER="+s.url, "SEAWALL_KEY="+ada.key)
	assert.Regexp(t, `^0 .*"name":"Go"`, s.run("call", "navigate", "url="+page))
	assert.Regexp(t, `^0 \{"path":`, s.run("call", "screenshot_full"))
	assert.Regexp(t, `^0 `, s.run("call", "knowledge", "action=save_flow", "name=go"))
	assert.Regexp(t, `^2 .*--strict cannot`, s.run("call", "tab_list", "--strict"))

	assert.Equal(t, `[["go"]]`, ada.call("browser_knowledge", `{"action":"sites"}`).Get("sites.#.flows").Raw)
	assert.Equal(t, `[]`, bob.call("browser_knowledge", `{"action":"sites"}`).Get("sites").Raw)
	bob.fail("not_found", "browser_run_flow", `{"name":"go"}`)
}

func TestSetupWritesAClientsFile(t *testing.T) {
	t.Parallel()
	s := shell{deploy(t)}
	s.env, s.browser = []string{"HOME=" + s.dir, "CODEX_HOME=", "DISPLAY="}, ""
	s.write("seawall.yaml", "secrets: {shop: {env: SHOP_PASSWORD, origins: ['https://shop.example.com']}}\nnetwork: {proxies: {eu: 'http://ada:${PROXY_PASSWORD}@proxy.example.com'}}")
	assert.Regexp(t, `^0 Added`, s.run("setup", "codex", "--write", "--config=seawall.yaml", "--strict"))
	assert.Regexp(t, `'--config', '/.*seawall.yaml'.*'--strict'.*\nenv_vars = \['PROXY_PASSWORD', 'SHOP_PASSWORD'\]`, s.read(".codex/config.toml"))
	assert.Regexp(t, `^2 .*set SEAWALL_PROXY`, s.run("setup", "cursor", "--proxy=http://ada:x@proxy.example.com"))
	assert.Contains(t, s.run("setup", "claude-desktop", "--config=seawall.yaml"), "will lack PROXY_PASSWORD, SHOP_PASSWORD")
}
