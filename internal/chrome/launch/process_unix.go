//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the pipes over as descriptors 3 and 4. The browser gets a
// process group of its own, so that Ctrl-C reaches us first.
func inherit(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
