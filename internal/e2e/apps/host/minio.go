//go:build apps

package host

import (
	"fmt"
	"testing"
)

// MinIO starts the object store, with its data in the app's folder "data". The app's URL is that of its console.
func MinIO(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "minio")
	app.fromConda("minio-server=2025.01.20.14.49.07")
	app.env = append(app.env, "MINIO_ROOT_USER="+User, "MINIO_ROOT_PASSWORD="+app.Password,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER_LOGIN_ANIMATION=off")
	app.serve("/api/v1/login", "minio", "server", "data",
		"--address", fmt.Sprintf("127.0.0.1:%d", FreePort(t)), "--console-address", fmt.Sprintf("127.0.0.1:%d", app.Port))
	return app
}
