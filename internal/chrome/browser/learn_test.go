package browser

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

const jsonType = "application/json"

// newToken returns a secret, and a response that holds it.
func newToken() (secret, body string) {
	text := rand.Text()
	secret = "k7" + text[:10] + strings.ToLower(text[10:20]) + "4Q"
	return secret, fmt.Sprintf(`{"access_token":%q}`, secret)
}

func TestAFloodOfImagesPushesOutNoData(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		secret, body := newToken()
		b.request("A", "me", "Fetch")
		for i := range maxOpenRequests + 10 {
			b.request("A", strconv.Itoa(i), "Image")
		}
		b.respond("A", "me", jsonType, "")
		b.piece("A", "me", body)
		assert.True(t, b.knows(secret))

		inHeader, _ := newToken()
		b.respond("A", "0", "image/png", `"X-Auth-Token":"`+inHeader+`"`)
		assert.True(t, b.knows(inHeader), "a dropped request's headers are still learned")
		assert.NoError(t, b.withheld(siteA))
		assert.Less(t, len(b.network.requests.byID), maxOpenRequests)
	})
}

func TestAFloodOfDataWithholdsOnlyItsOrigin(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		secret, body := newToken()
		b.request("B", "me", "Fetch")
		for i := range maxOpenRequests {
			b.request("A", strconv.Itoa(i), "Other")
		}
		b.piece("B", "me", body)
		assert.True(t, b.knows(secret))
		assert.NoError(t, b.withheld(siteB))
		assert.Equal(t, errUninspected, b.withheld(siteA))
	})
}

func TestALateBodyWithholdsItsOriginUntilItComes(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		secret, body := newToken()
		b.reply("Network.getResponseBody", noAnswer)
		b.request("A", "me", "XHR")
		b.respond("A", "me", jsonType, "")
		b.buffered("A", "me", len(body))
		b.finish("A", "me")

		began := time.Now()
		assert.Equal(t, errOverdue, b.withheld(siteA))
		assert.NoError(t, b.withheld(siteB))
		assert.InDelta(t, learnTimeout, time.Since(began), float64(time.Second), "only the first read waits")

		time.Sleep(time.Hour)
		b.reply("Network.getResponseBody", `{"result":{"body":%q}}`, body)
		assert.NoError(t, b.withheld(siteA))
		assert.True(t, b.knows(secret))
	})
}

func TestAMissingBody(t *testing.T) {
	for name, c := range map[string]struct {
		kind, mimeType string
		size, traffic  int
		want           error
	}{
		"too large for the browser": {"XHR", jsonType, bufferEach + 1, 0, errUninspected},
		"a large document":          {"Document", "text/html", bufferEach + 1, 0, errUninspected},
		"pushed out by others":      {"Fetch", jsonType, 100, bufferTotal, errUninspected},
		"gone with its page":        {"Fetch", jsonType, 100, 1 << 20, nil},
		"a video":                   {"Fetch", "video/mp4", bufferTotal, 0, nil},
		"a prefetch":                {"Other", "text/html", bufferTotal, 0, nil},
		"empty":                     {"Fetch", jsonType, 0, bufferTotal, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
				b.request("A", "me", c.kind)
				b.respond("A", "me", c.mimeType, "")
				b.buffered("A", "me", c.size)
				b.buffered("A", "another", c.traffic)
				b.finish("A", "me")
				b.navigate("A", siteB)
				assert.Equal(t, c.want, b.withheld(siteA))
				assert.NoError(t, b.withheld(siteB))
			})
		})
	}
}

func TestAMissingRequestBody(t *testing.T) {
	for contentType, want := range map[string]error{jsonType: errUninspected, "multipart/form-data": nil, "video/mp4": nil} {
		withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
			b.event("A", "Network.requestWillBeSent", `{"requestId":"me","type":"XHR","request":{"url":"https://api.test/","hasPostData":true,"headers":{"Content-Type":%q}}}`, contentType)
			b.event("A", "Network.requestWillBeSentExtraInfo", `{"requestId":"me","headers":{"Content-Length":"%d"}}`, bufferEach+1)
			assert.Equal(t, want, b.withheld(siteA), contentType)
		})
	}
}

func TestALargeBodyIsInspectedFromStartToEnd(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		first, head := newToken()
		split, middle := newToken()
		b.reply("Network.streamResourceContent", `{"result":{"bufferedData":%q}}`, base64.StdEncoding.EncodeToString([]byte(head)))
		b.request("A", "me", "Fetch")
		b.respond("A", "me", jsonType, "")
		b.buffered("A", "me", len(head))
		b.piece("A", "me", strings.Repeat(" ", MaxBody)+middle[:25])
		b.piece("A", "me", middle[25:])
		b.navigate("A", siteA)
		assert.True(t, b.knows(first))
		assert.True(t, b.knows(split))

		b.event("A", "Network.loadingFailed", `{"requestId":"me","errorText":"net::ERR_ABORTED"}`)
		assert.NoError(t, b.withheld(siteA))
	})
}

func TestAnOpenStreamIsLearnedWhereverAReadCutsIt(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		b.request("A", "me", "Fetch")
		b.respond("A", "me", "application/x-ndjson", "")
		for shift := range 3 {
			secret, body := newToken()
			b.piece("A", "me", strings.Repeat("語", scanOverlap/2)+strings.Repeat(" ", shift)+body[:20])
			assert.False(t, b.knows(secret))
			b.piece("A", "me", body[20:])
			assert.True(t, b.knows(secret), shift)
		}
	})
}

func TestLargeScriptsAreReadUnlessEveryoneGetsTheSame(t *testing.T) {
	for headers, reads := range map[string]int{
		``: 2, `"Cache-Control":"max-age=0"`: 2, `"Cache-Control":"private, max-age=600"`: 2,
		`"ETag":"v1"`: 1, `"Cache-Control":"max-age=600"`: 0, `"Cache-Control":"public, immutable"`: 0,
	} {
		withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
			b.reply("Network.getResponseBody", `{"result":{"body":"run()"}}`)
			for _, id := range []string{"first", "second"} {
				b.request("A", id, "Script")
				b.respond("A", id, "text/javascript", headers)
				b.buffered("A", id, maxSmallScript+1)
				b.finish("A", id)
			}
			assert.Len(t, b.sent("Network.getResponseBody"), reads, headers)
		})
	}
}

func TestLongMessagesAreLearned(t *testing.T) {
	for method, params := range map[string]string{
		"Runtime.consoleAPICalled":           `{"args":[{"type":"string","value":%q}]}`,
		"Network.webSocketFrameReceived":     `{"response":{"opcode":1,"payloadData":%q}}`,
		"Network.eventSourceMessageReceived": `{"data":%q}`,
		"DOMStorage.domStorageItemAdded":     `{"key":"state","newValue":%q}`,
	} {
		withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
			secret, body := newToken()
			b.event("A", method, params, body+strings.Repeat(" ", maxInlineScan))
			assert.True(t, b.knows(secret), method)
		})
	}
}

func TestAFullQueueScansAtOnce(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		proceed, scanned := make(chan struct{}), false
		b.update(func() {
			b.learning.scan(siteA, maxQueuedBytes, func(redact.Learner) { <-proceed })
			b.learning.scan(siteA, maxInlineScan+1, func(redact.Learner) { scanned = true })
			assert.True(t, scanned)
		})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		assert.ErrorIs(t, b.CatchUp(ctx, ""), context.DeadlineExceeded, "a read never overtakes a scan")
		close(proceed)
		assert.NoError(t, b.withheld(siteA))
		assert.Zero(t, b.learning.queuedBytes)
	})
}

func TestAPanicFailsOneReadAndWithholdsOneOrigin(t *testing.T) {
	for name, cause := range map[string]func(*fakeBrowser){
		"in a task": func(b *fakeBrowser) {
			b.update(func() { b.learning.start(learnTask{origin: siteA}, func(context.Context) { panic("bug") }) })
		},
		"in a handler": func(b *fakeBrowser) {
			b.update(func() { b.tabs.open[0].main.worlds = nil })
			b.event("A", "Runtime.executionContextCreated", `{"context":{"name":%q}}`, worldName)
		},
	} {
		withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
			cause(b)
			assert.ErrorAs(t, b.CatchUp(t.Context(), ""), new(*fault.Panic), name)
			assert.Equal(t, errUninspected, b.withheld(siteA), name)
			assert.NoError(t, b.withheld(siteB), name)
			assert.Equal(t, 2, b.TabCount(), name)
		})
	}
}

func TestOnlyChangedObjectStoresAreReadAgain(t *testing.T) {
	withTabs(t, Options{}, func(t *testing.T, b *fakeBrowser) {
		const site = "https://c.test"
		storesRead := func() (all []string) {
			for _, call := range b.sent("Runtime.callFunctionOn") {
				if call.Get("arguments.0.value").Str == site {
					all = append(all, call.Get("arguments.1.value.#.name").Raw)
				}
			}
			return all
		}
		change := func() {
			b.event("A", "Storage.indexedDBContentUpdated", `{"origin":%q,"databaseName":"app","objectStoreName":"auth"}`, site)
		}
		b.reply("Storage.getStorageKeyForFrame", `{"result":{"storageKey":"%s/"}}`, site)
		b.navigate("A", site)
		require.Equal(t, []string{""}, storesRead(), "all of them, once")
		b.navigate("A", site)
		require.NoError(t, b.Current().CatchUp(t.Context(), site, Lookahead{}))
		calls := b.sent("Runtime.callFunctionOn")
		require.Len(t, calls, 2, "a site with no database costs a read only the check of its web storage")
		assert.Contains(t, calls[1].Get("functionDeclaration").Str, "reportStorage")

		change()
		assert.Equal(t, []string{"", `["auth"]`}, storesRead())

		b.reply("Runtime.callFunctionOn", noAnswer)
		change()
		assert.Equal(t, errOverdue, b.withheld(site))
		b.reply("Runtime.callFunctionOn", `{"result":{}}`)
		assert.NoError(t, b.withheld(site))
		assert.Len(t, storesRead(), 3)
	})
}

func TestADownloadIsNamedAfterEarlierBodiesAreLearned(t *testing.T) {
	dir := t.TempDir()
	withTabs(t, Options{DownloadDir: dir}, func(t *testing.T, b *fakeBrowser) {
		secret, body := newToken()
		b.reply("Network.getResponseBody", noAnswer)
		b.request("A", "me", "XHR")
		b.respond("A", "me", jsonType, "")
		b.finish("A", "me")
		require.NoError(t, os.WriteFile(filepath.Join(dir, "id"), nil, 0o600))
		b.event("", "Browser.downloadWillBegin", `{"guid":"id","frameId":"A","suggestedFilename":"report-%s.csv"}`, secret)
		b.event("", "Browser.downloadProgress", `{"guid":"id","state":"completed"}`)
		b.reply("Network.getResponseBody", `{"result":{"body":%q}}`, body)
		require.NoError(t, b.CatchUp(t.Context(), ""))
		assert.FileExists(t, filepath.Join(dir, "report-[REDACTED].csv"))
		assert.Equal(t, "saved", b.TakeUnreported().Redacted()[0].Outcome)
	})
}
