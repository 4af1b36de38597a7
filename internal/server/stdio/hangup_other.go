//go:build !unix

package stdio

import "os"

// hungUp reports whether the other end of a pipe has been closed. On Windows even a write of no bytes then fails.
func hungUp(file *os.File) bool {
	_, err := file.Write(nil)
	return err != nil
}
