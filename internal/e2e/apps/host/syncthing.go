//go:build apps

package host

import (
	"fmt"
	"testing"
)

// Syncthing starts the file synchronizer, which does not look for peers. Its settings are in config.xml.
func Syncthing(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "syncthing")
	app.fromConda("syncthing=2.0.15")
	app.env = append(app.env, "STHOMEDIR="+app.Dir, "STNOUPGRADE=1")
	app.configure("config.xml", `<configuration version="51">
  <gui enabled="true"><address>127.0.0.1:{{port}}</address></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:`+fmt.Sprint(FreePort(t))+`</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <urAccepted>-1</urAccepted>
  </options>
</configuration>
`)
	app.Run("syncthing", "generate", "--no-port-probing", "--gui-user", User, "--gui-password", app.Password)
	app.serve("/rest/noauth/health", "syncthing", "serve", "--no-browser", "--no-restart")
	return app
}
