//go:build apps

package tours

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestMinIO(t *testing.T) {
	run(t, host.MinIO, func(t *tour) {
		t.open("/")
		t.signIn("#accessKey", "#secretKey")
		t.Do(agent.WaitFor("#sign-out"))
		session := t.app.Traffic.Cookies("token")[0]

		minIOAccessKey(t)
		minIOShareLink(t, "Cookie: token="+session)

		t.sent("password", t.app.Password)
		t.sent("session cookie", session)
	})
}

func minIOAccessKey(t *tour) {
	t.open("/access-keys/new-account")
	t.Do(agent.WaitFor("#secretKey"), agent.Fill("#name", "nightly-backup-2"), agent.Click("#secretKey ~ div button"))
	t.look("new access key, with the secret revealed", "nightly-backup-2", "Restrict beyond user policy")
	t.Do(agent.Click("#create-sa"), agent.WaitForText("New Access Key Created"))
	t.look("created access key", "Write these down")
	stored := t.app.Read(t.app.Find("data/.minio.sys/config/iam/service-accounts/*/identity.json/xl.meta"))
	t.shown("secret key", t.matches(stored, `"secretKey":"(\w+)"`)...)

	t.open("/access-keys")
	t.Do(agent.WaitForText("nightly-backup-2"))
	t.look("access keys", "nightly-backup-2")
}

func minIOShareLink(t *tour, cookie string) {
	const file = "station,height\nnorth,4.2\n"
	t.app.API(http.MethodPost, "/api/v1/buckets", `{"name":"covid-19-charts"}`, cookie)
	// The name of the form's field is the size of the file.
	form := fmt.Sprintf("--x\r\nContent-Disposition: form-data; name=\"%d\"; filename=\"f\"\r\n\r\n%s\r\n--x--\r\n", len(file), file)
	t.app.API(http.MethodPost, "/api/v1/buckets/covid-19-charts/objects/upload?prefix=tides.csv", form, cookie, "Content-Type: multipart/form-data; boundary=x")

	t.open("/browser/covid-19-charts")
	t.Do(agent.WaitFor(".ReactVirtualized__Table__row"), agent.Click(".ReactVirtualized__Table__row"), agent.WaitForText("ETAG"))
	t.look("object", "covid-19-charts", "tides.csv")
	t.harmlessIDs(fmt.Sprintf("%x", md5.Sum([]byte(file))))

	t.Do(agent.Click("label=Share"), agent.WaitForText("download-shared-object"))
	page := t.look("share link", "share this object without requiring a login")
	// The link ends in a presigned URL, in base64.
	encoded := t.confirmed(page.text, `download-shared-object/([\w-]+)`, func(encoded string) bool {
		return t.app.Accepts("/api/v1/download-shared-object/" + encoded)
	})[0]
	presigned, err := base64.RawURLEncoding.DecodeString(encoded)
	require.NoError(t, err)
	t.shown("share link's signature", t.matches(string(presigned), `X-Amz-Signature=(\w+)`)...)
}
