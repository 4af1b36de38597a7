package profile

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/seawall/seawall/internal/atomicfile"
)

// Prepare readies the profile for a browser to start on. Chromium drops its
// session cookies as its last tab closes, unless it is set to continue where it
// left off. So that is set, and the tabs that it would bring back are removed.
func (p *Profile) Prepare() error {
	dir := filepath.Join(p.BrowserDir(), "Default")
	err := errors.Join(os.MkdirAll(dir, 0o700), os.RemoveAll(filepath.Join(dir, "Sessions")), os.RemoveAll(filepath.Join(dir, "Sessions_Encrypted")))
	if err != nil {
		return p.named(err)
	}
	return SetPreference(p.BrowserDir(), "session", json.RawMessage(`{"restore_on_startup":1}`))
}

// SetPreference sets one top-level preference in a browser's data folder, or removes it for nil. The browser must not be running.
func SetPreference(dataDir, name string, value json.RawMessage) error {
	path := filepath.Join(dataDir, "Default", "Preferences")
	var preferences map[string]json.RawMessage
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &preferences) != nil || preferences == nil {
		preferences = map[string]json.RawMessage{} // Chromium would start afresh too
	}
	switch {
	case value != nil:
		preferences[name] = value
	case preferences[name] == nil:
		return nil
	default:
		delete(preferences, name)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(preferences) })
}
