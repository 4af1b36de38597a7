package sessions

import (
	"slices"

	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/server/keyring"
)

// Caller is who makes a call. The zero value is the local user.
type Caller struct {
	Remote bool         // over HTTP
	Key    *keyring.Key // nil if the server has no keys
	// Admitted, if set, runs once the call has its place in its session's queue, or has been refused one.
	Admitted func()
	// Elicit, if set, asks the user of the caller's client.
	Elicit person.Asker
}

// Owner names whose sessions the caller sees.
func (c Caller) Owner() string {
	switch {
	case c.Key != nil:
		return c.Key.ID()
	case c.Remote:
		return "http"
	}
	return ""
}

// ReadOnly reports whether the caller may not act on a site.
func (c Caller) ReadOnly() bool { return c.Key != nil && c.Key.ReadOnly }

func (c Caller) mayUseSecret(name string) bool {
	return c.Key == nil || slices.Contains(c.Key.Secrets, name)
}

func (c Caller) mayUseProfile(name string) bool {
	return c.Key == nil || slices.Contains(c.Key.Profiles, name)
}

func (c Caller) browser() string {
	if c.Key == nil {
		return ""
	}
	return c.Key.Browser
}

func (c Caller) provider() string {
	if c.Key == nil {
		return ""
	}
	return c.Key.Provider
}
