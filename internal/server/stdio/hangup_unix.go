//go:build unix

package stdio

import (
	"os"

	"golang.org/x/sys/unix"
)

// hungUp reports whether the other end of a pipe or socket has been closed.
func hungUp(file *os.File) (gone bool) {
	conn, err := file.SyscallConn()
	if err != nil {
		return false
	}
	err = conn.Control(func(fd uintptr) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		_, err := unix.Poll(polled, 0)
		gone = err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
	})
	return gone || err != nil
}
