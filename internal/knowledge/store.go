// Package knowledge remembers sites as a session uses them, records what it does, and replays that as flows.
// Like packages tabs and a11y it is part of the firewall's edge: all that it returns or stores is redacted.
package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/sitemap"
)

const maxSites, maxFlows = 200, 500

// Store is a knowledge folder. Several processes may use one: each file is replaced whole, and a site's under a lock.
type Store struct {
	dir string

	mu        sync.Mutex
	summaries map[string]cachedFlow // by name
}

type cachedFlow struct {
	FlowSummary
	file fs.FileInfo
}

// FlowSummary describes a flow.
type FlowSummary struct {
	Name        string   `json:"name"`
	Site        string   `json:"site,omitempty"`
	Description string   `json:"description,omitempty"`
	Inputs      []string `json:"inputs,omitempty"`
	// Error says why its file cannot be used.
	Error string `json:"error,omitempty"`
}

// NewStore returns the store in a folder, or with a key's name that key's own part of it. It makes nothing until it has to.
func NewStore(dir, key string) *Store {
	if key != "" {
		dir = filepath.Join(dir, "keys", fileName(key))
	}
	return &Store{dir: dir, summaries: map[string]cachedFlow{}}
}

// fileName spells any text so that no two are alike, even to a file system that ignores case.
func fileName(text string) string {
	var name strings.Builder
	for i, c := range []byte(text) {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '.' && i > 0 {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "_%02x", c)
		}
	}
	return name.String()
}

// FlowPath returns where a flow's file is, whether or not there is one.
func (s *Store) FlowPath(name string) (string, error) {
	if !flow.IsName(name) {
		return "", fault.New(fault.InvalidArguments, "A flow needs a name of %s.", flow.NameRule)
	}
	return filepath.Join(s.dir, "flows", name+".yaml"), nil
}

var errNoFlow = fault.New(fault.NotFound, "No flow has that name. browser_knowledge lookup lists those of a site, and `seawall flow list` all.")

// Flow reads a flow.
func (s *Store) Flow(name string) (*flow.Flow, error) {
	path, err := s.FlowPath(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoFlow
	} else if err != nil {
		return nil, unavailable(err)
	}
	defer file.Close()
	f, err := flow.Parse(file)
	if err != nil {
		return nil, fault.New(fault.InvalidArguments, "flows/%s.yaml: %v. Nothing was done. Correct the file, or save the flow again.", name, err)
	}
	return f, nil
}

func unavailable(err error) error {
	return edge.WithCause(fault.New(fault.Unavailable, "The knowledge folder cannot be used. Ask the operator to check it."), err)
}

// Flows lists the flows by name.
func (s *Store) Flows() []FlowSummary {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, present := []FlowSummary{}, map[string]cachedFlow{}
	for _, file := range s.files("flows", ".yaml") {
		name := strings.TrimSuffix(file.Name(), ".yaml")
		cached, ok := s.summaries[name]
		if !ok || !os.SameFile(cached.file, file) || !cached.file.ModTime().Equal(file.ModTime()) || cached.file.Size() != file.Size() {
			cached = cachedFlow{FlowSummary{Name: name}, file}
			if f, err := s.Flow(name); err != nil {
				cached.Error = err.Error()
			} else {
				cached.Site, cached.Description, cached.Inputs = strings.TrimSuffix(f.Site, "/"), clip.Text(f.Description, 200), f.Inputs
			}
		}
		all, present[name] = append(all, cached.FlowSummary), cached
	}
	s.summaries = present
	return all
}

// files lists those with a suffix in a folder, which need not exist yet.
func (s *Store) files(folder, suffix string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(filepath.Join(s.dir, folder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), suffix) && entry.Name()[0] != '.' {
			files = append(files, info)
		}
	}
	return files
}

func (s *Store) saveFlow(name string, text []byte) error {
	path, err := s.FlowPath(name)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil && len(s.files("flows", ".yaml")) >= maxFlows {
		return fault.New(fault.Limit, "There are %d flows already. Forget one first.", maxFlows)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	if err != nil {
		return unavailable(err)
	}
	return nil
}

func (s *Store) sitePath(origin string) string {
	return filepath.Join(s.dir, "sites", fileName(strings.NewReplacer("://", "-", ":", "--").Replace(origin))+".json")
}

func readSite(path string) (*sitemap.Site, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return sitemap.Parse(file)
}

// site returns what is known of an origin. A file that is missing or damaged holds nothing, and is written anew.
func (s *Store) site(origin string) (*sitemap.Site, error) {
	site, err := readSite(s.sitePath(origin))
	switch {
	case errors.Is(err, sitemap.ErrNewer):
		return nil, fault.New(fault.Unavailable, "This site's file in the knowledge folder cannot be read: %v.", err)
	case err != nil || site.Origin != origin:
		return &sitemap.Site{Origin: origin}, nil //nolint:nilerr // see above
	}
	return site, nil
}

// addPage merges a page into its site's file.
func (s *Store) addPage(origin string, seen sitemap.Page) error {
	if site, err := s.site(origin); err != nil || !site.Add(seen) {
		return err
	}
	return s.locked(func() error {
		site, err := s.site(origin)
		if err != nil {
			return err
		}
		if files := s.files("sites", ".json"); len(site.Pages) == 0 && len(files) >= maxSites {
			oldest := slices.MinFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
			_ = os.Remove(filepath.Join(s.dir, "sites", oldest.Name())) // the next new site tries again
		}
		site.Add(seen)
		return atomicfile.Write(s.sitePath(origin), site.Write)
	})
}

// locked runs change while no other process changes a site.
func (s *Store) locked(change func() error) error {
	dir := filepath.Join(s.dir, "sites")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	unfinished, _ := fs.Glob(os.DirFS(dir), ".seawall-*.tmp") // by a process that was killed
	for _, name := range unfinished {
		_ = os.Remove(filepath.Join(dir, name))
	}
	return change()
}
