package capture

import (
	"encoding/json"
	"math"
	"net/http"
	"time"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/harfile"
)

// Entry is a redacted request with its response. The HAR has further detail, such as timings and WebSocket messages.
type Entry struct {
	Started  time.Time
	Duration time.Duration
	// Type is what the page wanted, such as "document", "fetch" or "image".
	Type        string
	Method, URL string
	// Status is 0 if no response came, and Failure then says why.
	Status            int
	Failure           string
	Request, Response Message
}

// Message is one direction of an Entry.
type Message struct {
	Header   http.Header
	MIMEType string
	// Body is empty if there was none, if it was not recorded, or if it was withheld.
	Body string
	// Comment says why a body is missing.
	Comment string
}

// Entries returns every entry, oldest first.
func (a *Archive) Entries() ([]Entry, error) {
	har, _, err := a.HAR("", 0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	s, _ := a.source()
	return edge.Guard(s, "", func() ([]Entry, error) {
		entries := make([]Entry, len(har.redacted.Log.Entries))
		for i, text := range har.redacted.Log.Entries {
			var e harfile.Entry
			if err := json.Unmarshal(text, &e); err != nil {
				return nil, err
			}
			entries[i] = entryOf(e)
		}
		return entries, nil
	})
}

func entryOf(e harfile.Entry) Entry {
	started, _ := time.Parse(time.RFC3339, e.StartedDateTime) // seawall wrote it
	content := e.Response.Content
	entry := Entry{
		Started: started, Duration: time.Duration(e.Time * float64(time.Millisecond)), Type: e.ResourceType,
		Method: e.Request.Method, URL: e.Request.URL, Status: e.Response.Status, Failure: e.Error,
		Request:  Message{Header: headerOf(e.Request.Headers)},
		Response: Message{headerOf(e.Response.Headers), content.MimeType, content.Text, content.Comment},
	}
	if post := e.Request.PostData; post != nil {
		entry.Request = Message{entry.Request.Header, post.MimeType, post.Text, post.Comment}
	}
	return entry
}

func headerOf(pairs []harfile.NameValue) http.Header {
	header := http.Header{}
	for _, pair := range pairs {
		header.Add(pair.Name, pair.Value)
	}
	return header
}
