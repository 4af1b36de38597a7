// Package address lets `seawall console` find the consoles that run for this user.
// An address holds a credential, so it is passed in a private file, and never on a command line or in a log.
package address

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// The file is a page that leads to the console, so that a browser can open it. It lasts as long as its server.
const pageFormat = `<!doctype html><title>seawall</title><meta name="seawall-console" content="1"><meta http-equiv="refresh" content="0;url=%s">`

var pageURL = regexp.MustCompile(`content="0;url=([^"]+)"`)

// Console is a running console.
type Console struct{ URL, path string }

func folder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "seawall", "console"), err
}

// Publish records a console's address until withdraw is called.
func Publish(address string) (withdraw func() error, err error) {
	dir, err := folder()
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	path := filepath.Join(dir, time.Now().UTC().Format("20060102-150405.000-")+rand.Text()[:6]+".html")
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(nil, pageFormat, html.EscapeString(address)), 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("record the console's address: %w", err)
	}
	return func() error { return os.RemoveAll(path) }, nil
}

// Running returns the consoles that answer, newest first, and forgets those of servers that were killed.
func Running(ctx context.Context) (running []Console, err error) {
	dir, err := folder()
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	for _, file := range slices.Backward(files) {
		path := filepath.Join(dir, file.Name())
		page, _ := os.ReadFile(path) // its server may just have ended
		match := pageURL.FindSubmatch(page)
		if match == nil {
			continue
		}
		if address := html.UnescapeString(string(match[1])); answers(ctx, address) {
			running = append(running, Console{address, path})
		} else if ctx.Err() == nil {
			_ = os.Remove(path)
		}
	}
	return running, ctx.Err()
}

func answers(ctx context.Context, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	connection, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(ctx, "tcp", u.Host)
	return err == nil && connection.Close() == nil
}

// Show opens any address that holds a credential in the user's own browser. Call forget when it is no longer valid, even after an error.
func Show(address string) (forget func(), err error) {
	file, err := os.CreateTemp("", "seawall-*.html")
	if err != nil {
		return func() {}, err
	}
	_, err = fmt.Fprintf(file, pageFormat, html.EscapeString(address))
	if err = errors.Join(err, file.Close()); err == nil {
		err = Console{address, file.Name()}.Open()
	}
	return func() { _ = os.Remove(file.Name()) }, err
}

// Open shows the console in the user's own browser.
func (c Console) Open() error {
	opener := exec.Command("xdg-open", c.path)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", c.path)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", c.path)
	}
	ended := make(chan error, 1)
	fault.Go(func() { ended <- opener.Run() }, nil)
	select {
	case err := <-ended:
		return err
	case <-time.After(3 * time.Second): // on some desktops it runs for as long as the browser does
		return nil
	}
}
