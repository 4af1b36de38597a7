package protocol

import (
	"slices"

	"github.com/seawall/seawall/internal/server/keyring"
	"github.com/seawall/seawall/spec"
)

// caller is who makes a call. The zero value is the local user.
type caller struct {
	remote   bool         // over HTTP
	key      *keyring.Key // nil if the server has no keys
	admitted func()       // runs once the call has its place in its session's queue
}

// owner names whose sessions the caller sees.
func (c caller) owner() string {
	switch {
	case c.key != nil:
		return c.key.ID()
	case c.remote:
		return "http"
	}
	return ""
}

func (c caller) mayUseSecret(name string) bool {
	return c.key == nil || slices.Contains(c.key.Secrets, name)
}

func (c caller) mayUseProfile(name string) bool {
	return c.key == nil || slices.Contains(c.key.Profiles, name)
}

func (c caller) mayCall(t *tool) bool {
	return c.key == nil || !c.key.ReadOnly || t.Effect != spec.Acts
}

func (c caller) provider() string {
	if c.key == nil {
		return ""
	}
	return c.key.Provider
}
