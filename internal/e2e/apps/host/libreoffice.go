//go:build apps

package host

import (
	"fmt"
	"testing"
)

// LibreOffice serves the app's folder "out", into which Convert writes.
func LibreOffice(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "libreoffice")
	NeedDebian(t, "libreoffice-calc-nogui", "libreoffice-writer-nogui", "python3")
	app.Write("out/index.html", "Files")
	app.serve("/", debianPython, "-m", "http.server", "--bind", "127.0.0.1", "--directory", "out", fmt.Sprint(app.Port))
	return app
}

// Convert has LibreOffice save a file of the app's folder in another format, as its option --convert-to names one.
func Convert(app *App, name, format string) {
	app.t.Helper()
	app.Run("soffice", "--headless", "--convert-to", format, "--outdir", "out", name)
}
