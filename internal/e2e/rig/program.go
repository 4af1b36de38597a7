package rig

import (
	"net"
	"os/exec"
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
