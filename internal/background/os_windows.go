package background

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/windows"
)

// isPrivate is true of the temporary folder, which lies in the user's profile.
func isPrivate(fs.FileInfo) bool { return true }

// detached lets a process outlive its terminal.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
