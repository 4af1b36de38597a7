package rig

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FreePort returns a loopback port that was free a moment ago.
func FreePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// Serve runs a program until the test ends, and returns once it listens on a loopback port.
func Serve(t testing.TB, port string, program *exec.Cmd) {
	require.NoError(t, program.Start(), "run make fixtures")
	t.Cleanup(func() {
		_ = program.Process.Kill()
		_ = program.Wait()
	})
	Eventually(t, program.Path+" listens", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
}

// Display runs an X server until the test ends, and returns the variable that names it.
func Display(t testing.TB) string {
	x := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24")
	said, err := x.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, x.Start(), "this test needs Xvfb")
	t.Cleanup(func() {
		_ = x.Process.Signal(os.Interrupt) // so that it removes its socket
		_ = x.Wait()
	})
	number, err := bufio.NewReader(said).ReadString('\n')
	require.NoError(t, err)
	return "DISPLAY=:" + strings.TrimSpace(number)
}
