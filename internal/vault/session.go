package vault

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Session is one browser session's view of a vault. It is safe for concurrent use.
type Session struct {
	*Vault
	learnKept func(value string)

	mu      sync.Mutex
	granted func(name string) bool
	kept    map[string]keptValue
}

// keptValue is a value from a page, and the origin of that page.
type keptValue struct{ value, origin string }

// NewSession returns a session that is granted every secret. learn is told the values that it keeps.
func (v *Vault) NewSession(learn func(value string)) *Session {
	return &Session{Vault: v, learnKept: learn, granted: func(string) bool { return true }, kept: map[string]keptValue{}}
}

// Grant limits the session to the secrets for which granted reports true.
func (s *Session) Grant(granted func(name string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.granted = granted
}

// Granted reports whether the session may use a name. A grant covers the secret's previous value too.
func (s *Session) Granted(name string) bool {
	if s.entry(name) == nil {
		name = strings.TrimSuffix(name, previousSuffix)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.granted(name)
}

func (s *Session) keptUnder(name string) (keptValue, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept, ok := s.kept[name]
	return kept, ok
}

// KeptFrom returns the origin from which the session kept a value under the name, or "".
func (s *Session) KeptFrom(name string) string {
	kept, _ := s.keptUnder(name)
	return kept.origin
}

// IsUnbound reports whether a name has a kept value and no entry, so that only a person can say where it may go.
func (s *Session) IsUnbound(name string) bool { return s.find(name) == nil && s.KeptFrom(name) != "" }

// IsAsked reports whether a person types the secret at each use.
func (v *Vault) IsAsked(name string) bool { return v.entry(name) != nil && v.entry(name).Ask }

// Value is Vault.Value, but a value that the session has kept comes first.
func (s *Session) Value(ctx context.Context, name string) (string, error) {
	switch kept, ok := s.keptUnder(name); {
	case ok && s.entry(name) != nil:
		return s.toType(s.entry(name), kept.value)
	case ok:
		return kept.value, nil
	}
	return s.Vault.Value(ctx, name)
}

// List describes the granted secrets, sorted by name. It is never nil.
func (s *Session) List() []Info {
	s.mu.Lock()
	kept := maps.Clone(s.kept)
	s.mu.Unlock()
	infos := []Info{}
	for _, entry := range s.secrets {
		value, previous := entry.values()
		info := Info{Name: entry.Name, Kind: entry.Kind, Origins: slices.Clone(entry.Origins), From: slices.Clone(entry.From)}
		switch _, isKept := kept[entry.Name]; {
		case value == "" && entry.Generate != nil:
			info.Note = "A new value is made and stored at its first use."
		case value == "" && len(entry.From) > 0 && !isKept:
			info.Note = "It has no value yet. Keep one with browser_keep_secret."
		case previous != "":
			info.Note = "It now holds the newly made value. Until the site has accepted that, use " + entry.Name + previousSuffix + "."
		case entry.Ask:
			info.Note = "A person types it when you use it."
		case entry.Kind == Basic:
			info.Note = "It answers the site's HTTP sign-in by itself. Just navigate."
		}
		delete(kept, entry.Name)
		infos = append(infos, info)
		if previous != "" {
			infos = append(infos, Info{
				Name: entry.Name + previousSuffix, Kind: entry.Kind, Origins: slices.Clone(entry.Origins),
				Note: "The value before the newly made one. It is the right one until the site has accepted the change.",
			})
		}
	}
	for name := range kept {
		infos = append(infos, Info{Name: name, Kind: Text, Origins: []string{}, Note: "It has no entry in the operator's config, so each use needs a person's approval."})
	}
	slices.SortFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(infos, func(info Info) bool { return !s.Granted(info.Name) })
}

// BasicOrigins returns the origins of all secrets of kind basic, without default ports.
func (v *Vault) BasicOrigins() (origins []string) {
	for _, entry := range v.secrets {
		if entry.Kind == Basic {
			for _, sc := range entry.scopes {
				origins = append(origins, sc.origin.String())
			}
		}
	}
	return origins
}

// BasicFor returns the granted secret of kind basic that is bound to a URL, and
// its user name. If several are, the longest path prefix wins.
func (s *Session) BasicFor(url string) (name, username string) {
	longest := -1
	for _, entry := range s.secrets {
		if sc := bestScope(entry.scopes, url); entry.Kind == Basic && sc != nil && len(sc.prefix) > longest && s.Granted(entry.Name) {
			name, username, longest = entry.Name, entry.Username, len(sc.prefix)
		}
	}
	return name, username
}
