package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/configfile"
	"github.com/seawall/seawall/internal/setup"
)

type setupCmd struct {
	localFlags
	consoleFlags
	Client  string   `arg:"" help:"claude-code, claude-desktop, cursor, vscode, codex, gemini or opencode; or skill, to write the agent skill."`
	Dir     pathFlag `arg:"" optional:"" help:"For skill: a folder of skills, such as ~/.claude/skills."`
	Write   bool     `help:"Add the entry to the client's file, in place of printing it."`
	Project bool     `help:"Use the file of the project in this folder, not your own."`
	File    pathFlag `placeholder:"FILE" help:"Use this file."`
	Env     []string `placeholder:"NAME" help:"Also pass on this variable, such as one that a secret's command needs. Repeatable."`
}

func (c *setupCmd) Run(app *app) error {
	if c.Client == "skill" {
		return c.writeSkill(app)
	}
	client, found := setup.Find(c.Client)
	if !found || c.Dir != "" {
		return errors.New("name one client: claude-code, claude-desktop, cursor, vscode, codex, gemini or opencode")
	}
	launch, err := c.launch(app, client)
	if err != nil {
		return err
	}
	path := string(c.File)
	if path == "" {
		if path, err = client.File(c.Project); err != nil {
			return err
		}
	}
	if len(launch.Env) > 0 && !client.PassesVariables() {
		defer fmt.Fprintf(app.stderr, "%s cannot pass on variables, so seawall will lack %s. Give those secrets a file or a command as their source.\n", client.Name, strings.Join(launch.Env, ", "))
	}
	if !c.Write {
		text, err := client.Add(nil, launch)
		if err == nil {
			_, err = app.stdout.Write(text)
		}
		fmt.Fprintf(app.stderr, "Add this to %s, or run the command again with --write.\n", path)
		return err
	}
	if err := editFile(path, func(text []byte) ([]byte, error) { return client.Add(text, launch) }); err != nil {
		return fmt.Errorf("%s was not changed: %w", path, err)
	}
	_, err = fmt.Fprintf(app.stdout, "Added seawall to %s. Restart the client to use it.\n", path)
	return err
}

// launch returns the command that serves MCP with the flags that were given.
func (c *setupCmd) launch(app *app, client setup.Client) (setup.Launch, error) {
	program, err := os.Executable()
	if err != nil {
		return setup.Launch{}, err
	}
	// The name on the PATH outlasts an upgrade, which may move the file that it links to.
	if found, err := exec.LookPath("seawall"); err == nil && filepath.IsAbs(found) {
		if resolved, _ := filepath.EvalSymlinks(found); resolved == program {
			program = found
		}
	}
	file, err := configfile.Load(app.configPath)
	if err != nil {
		return setup.Launch{}, err
	}
	l := setup.Launch{Command: program, Args: []string{"mcp"}, Env: append(file.Variables(), c.Env...)}
	for _, flag := range app.givenFlags([]string{"write", "project", "file", "env"}) {
		switch value := flag.Target.Interface().(type) {
		case bool:
			if value {
				l.Args = append(l.Args, "--"+flag.Name)
			}
		case []string:
			l.Args = append(l.Args, "--"+flag.Name, strings.Join(value, ","))
		default:
			text := fmt.Sprint(value)
			switch {
			case !slices.Contains(credentialFlags, flag.Name) || !strings.ContainsAny(text, "@?"):
				l.Args = append(l.Args, "--"+flag.Name, text)
			case os.Getenv(flag.Envs[0]) == text:
				l.Env = append(l.Env, flag.Envs[0])
			default:
				return l, fmt.Errorf("--%s holds a credential, which does not belong in a client's file; set %s instead", flag.Name, flag.Envs[0])
			}
		}
	}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"} { // without them there is no window
		if client.Name == "codex" && !c.Headless && os.Getenv(name) != "" {
			l.Env = append(l.Env, name)
		}
	}
	slices.Sort(l.Env)
	l.Env = slices.Compact(l.Env)
	return l, nil
}

// editFile replaces a file whole, keeps its mode, and follows a link to it. The file need not exist.
func editFile(path string, edit func([]byte) ([]byte, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, err = edit(text); err != nil {
		return err
	}
	info, missing := os.Stat(path)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	if err == nil && missing == nil {
		err = os.Chmod(path, info.Mode().Perm())
	}
	return err
}

func (c *setupCmd) writeSkill(app *app) error {
	dir := string(c.Dir)
	if dir == "" {
		return errors.New("setup skill needs a folder, such as ~/.claude/skills")
	}
	if filepath.Base(dir) != "seawall" { // a skill's folder must have its name
		dir = filepath.Join(dir, "seawall")
	}
	path := filepath.Join(dir, "SKILL.md")
	if err := editFile(path, func([]byte) ([]byte, error) { return setup.Skill, nil }); err != nil {
		return err
	}
	_, err := fmt.Fprintln(app.stdout, path)
	return err
}
