//go:build apps

package host

import "fmt"

// quietPHP keeps PHP's notices about old code out of pages and output.
const quietPHP = "error_reporting=E_ERROR"

// servePHP serves a folder with PHP's own web server, and waits until it answers for a path.
func (a *App) servePHP(root, path string) {
	a.t.Helper()
	a.env = append(a.env, "PHP_CLI_SERVER_WORKERS=3") // some pages call their own server
	a.serve(path, "php", "-d", quietPHP, "-d", "opcache.enable_cli=1", "-d", "sendmail_path="+a.sendmail(), "-d", "session.save_path="+a.Dir,
		"-S", fmt.Sprintf("127.0.0.1:%d", a.Port), "-t", root)
}
