package files_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// The browser reports a write to storage once another process has taken it, which a download can overtake.
func TestATokenStoredJustBeforeADownload(t *testing.T) {
	t.Parallel()
	const page = `<a id="link"></a><script>
		const opening = indexedDB.open('app');
		opening.onupgradeneeded = () => opening.result.createObjectStore('items');
		opening.onsuccess = () => setTimeout(() => {
			const put = %s;
			for (let i = 0; i < 5000; i++) put('note' + i, 'Some text');
			const id = crypto.randomUUID().replaceAll('-', '');
			put('token', id);
			link.download = 'parcel ' + id + '.txt';
			link.href = URL.createObjectURL(new Blob(['Parcel ' + id + ' is here']));
			link.click();
		}, 500);
	</script>`
	for storage, put := range map[string]string{
		"local storage": `(key, value) => localStorage.setItem(key, value)`,
		"IndexedDB":     `((store) => (key, value) => store.put(value, key))(opening.result.transaction('items', 'readwrite').objectStore('items'))`,
	} {
		t.Run(storage, func(t *testing.T) {
			t.Parallel()
			u := visit(agenttest.New(t, protocol.Config{}))
			u.Open(u.site.Page("/", fmt.Sprintf(page, put)))
			var name string
			rig.Eventually(t, "the file has come", func() bool {
				name = u.Call("browser_read_file", `{}`).Get("files.0.name").Str
				return name != ""
			})
			assert.Equal(t, "parcel_[REDACTED].txt", name)
			assert.Equal(t, "Parcel [REDACTED] is here", u.read(name))
		})
	}
}
