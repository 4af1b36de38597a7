// Package spec holds seawall's waves as data: each tool's name, effect and
// argument schema. Start with [Waves]. The server registers its tools from here,
// and README.md in this folder states the rules that the schemas cannot.
package spec

import (
	"embed"
	"encoding/json"
	"fmt"
)

//go:embed waves/*.json
var files embed.FS

// Status says whether a wave registers.
type Status string

// The statuses of a wave.
const (
	Shipped Status = "shipped" // its tools register, and it only grows
	Planned Status = "planned" // its tools do not exist yet
)

// Scope says which optional arguments a tool takes beside those of its schema.
type Scope string

// The scopes of a tool.
const (
	SessionScope Scope = "session" // session_id
	TabScope     Scope = "tab"     // session_id and tab_id
)

// Effect says what a tool does to the world.
type Effect string

// The effects of a tool.
const (
	Reads   Effect = "reads"   // nothing; it has the read-only hint
	Changes Effect = "changes" // the browser's own state, such as the page that it shows
	Acts    Effect = "acts"    // anything that a person could do on a site; it has the destructive hint, and a read-only key lacks it
)

// Wave is a named, versioned set of tools.
type Wave struct {
	Name        string `json:"name"`
	Version     int    `json:"version"`
	Status      Status `json:"status"`
	Description string `json:"description"`
	Tools       []Tool `json:"tools"`
}

// Tool describes a tool. Of a planned one only the name is set.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Scope       Scope           `json:"scope"`
	Effect      Effect          `json:"effect"`
	Input       json.RawMessage `json:"input"`  // a JSON Schema
	Result      string          `json:"result"` // the name of a definition in results.json
}

// Waves returns every wave, in order. The caller may change what it gets.
func Waves() []Wave {
	entries, _ := files.ReadDir("waves")
	waves := make([]Wave, len(entries))
	for i, entry := range entries {
		data, _ := files.ReadFile("waves/" + entry.Name())
		if err := json.Unmarshal(data, &waves[i]); err != nil {
			panic(fmt.Sprintf("spec: the embedded %s is broken: %v", entry.Name(), err))
		}
	}
	return waves
}
