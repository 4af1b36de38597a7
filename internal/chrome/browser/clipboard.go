package browser

// Clipboard holds what the agent copied. The system's clipboard is never used.
type Clipboard struct {
	// Text is plain text that the agent can read on the page, so it may be pasted anywhere.
	Text string
	// Data is what the page's own copy handler offered, by media type. The agent has not seen it.
	Data       map[string]string
	Origin     string // of the page that offered Data
	FromEditor bool   // Data was copied from editable text
}
