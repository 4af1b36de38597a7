package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// replay plays the recorded visit to a new session, and captures its traffic.
func replay(t *testing.T) (*fakeBrowser, *Tab) {
	text, err := os.ReadFile(recordingFile)
	require.NoError(t, err)
	var events []string
	replies := map[string]string{}
	for source := range strings.Lines(string(text)) {
		var line recordedLine
		require.NoError(t, json.Unmarshal([]byte(source), &line))
		if line.Event != nil {
			events = append(events, string(line.Event))
		} else {
			replies[line.ReplyTo] = string(line.Reply)
		}
	}
	b := newFakeBrowser(t, Options{}, replies)
	var first *Tab
	for _, event := range events {
		b.push(event)
		synctest.Wait()
		if first == nil && b.Current() != nil {
			first = b.Current()
			first.StartCapture(true, 100)
		}
	}
	return b, first
}

func TestARecordedVisit(t *testing.T) {
	if *record {
		recordSignIn(t)
	}
	for name, check := range map[string]func(*testing.T, *fakeBrowser, *Tab){
		"learning": func(t *testing.T, b *fakeBrowser, _ *Tab) {
			for source, secret := range recordedSecrets {
				assert.True(t, b.knows(secret), source)
			}
			assert.False(t, b.knows("Ada Lovelace"))
			assert.NoError(t, b.withheld(recordedSite))
		},
		"tabs": func(t *testing.T, b *fakeBrowser, tab *Tab) {
			tabs, err := b.Tabs(t.Context())
			require.NoError(t, err)
			require.Len(t, tabs, 2)
			assert.Equal(t, []string{"t1", "t2"}, []string{tabs[0].ID(), tabs[1].ID()})
			assert.Equal(t, recordedSite+"/help", tabs[1].URL())
			assert.Equal(t, 200, tab.Status())
			assert.True(t, tab.Active(), "the agent did not open the popup")
		},
		"events": func(t *testing.T, b *fakeBrowser, _ *Tab) {
			describe := func(found Events) (lines []string) {
				for _, e := range found.Redacted() {
					lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Kind, strings.TrimPrefix(e.URL, recordedSite), e.Text, e.Failed, e.Outcome)), " "))
				}
				return lines
			}
			assert.Equal(t, []string{
				"request /start", "request /app?access_token=[REDACTED]", "request /app.js", "request /login", "request /missing HTTP 404",
				"console token=[REDACTED]", "dialog Stay signed in? dismissed",
			}, describe(b.Events("t1", nil, 50)))
			assert.Equal(t, []string{"dialog Stay signed in? dismissed", "popup /help"}, describe(b.TakeUnreported()))
			assert.Empty(t, describe(b.TakeUnreported()))
		},
		"capture": func(t *testing.T, _ *fakeBrowser, tab *Tab) {
			recording, err := tab.Recording(t.Context())
			require.NoError(t, err)
			require.GreaterOrEqual(t, len(recording.Exchanges), 5)
			start, app, login := recording.Exchanges[0], recording.Exchanges[1], recording.Exchanges[3]
			assert.Equal(t, app.URL, start.RedirectURL)
			assert.EqualValues(t, 302, start.WireResponse.Get("statusCode").Int())
			assert.EqualValues(t, 200, app.WireResponse.Get("statusCode").Int())
			assert.Contains(t, app.Body.Text, "<script")
			assert.Contains(t, login.Post.Text, recordedSecrets["post"])
			assert.Contains(t, login.Body.Text, "Ada Lovelace")
			assert.NotEmpty(t, Header(login.Headers, "content-length"), "the headers are those on the wire")
		},
		"storage": func(t *testing.T, b *fakeBrowser, _ *Tab) {
			assert.Equal(t, []storedItem{{Item: Item{"authToken", recordedSite, "local"}}}, b.storedItems())
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b, tab := replay(t)
				check(t, b, tab)
			})
		})
	}
}
