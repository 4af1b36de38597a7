package keyring

import (
	"context"
	"crypto/subtle"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

const pollInterval = 200 * time.Millisecond

// Ring follows a key file. It is safe for concurrent use.
type Ring struct {
	path    string
	stop    context.CancelFunc
	polling fault.Tasks

	mu      sync.Mutex
	stamp   fs.FileInfo // the file just before it was last read; nil if it was missing
	keys    []storedKey // from the last good read
	err     error       // from the last read
	revoked []string    // IDs that onRevoke has yet to hear of
	closed  bool
}

// Watch reads the key file and follows its changes until Close. onRevoke, which
// may be nil, gets the ID of each key that leaves the file, one call at a time.
//
// While the file is missing or broken no key is accepted, and none counts as
// revoked: a slip in an editor does not end everyone's sessions.
func Watch(path string, onRevoke func(id string)) (*Ring, error) {
	r := &Ring{path: path}
	if r.reload(); r.err != nil {
		return nil, r.err
	}
	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	r.polling.Go(func() { r.poll(ctx, onRevoke) }, nil)
	return r, nil
}

func (r *Ring) poll(ctx context.Context, onRevoke func(id string)) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A panic must not end the polling, or a revoked key would keep working.
		var revoked []string
		_ = fault.Catch(func() { revoked = r.refresh() })
		for _, id := range revoked {
			if onRevoke != nil {
				_ = fault.Catch(func() { onRevoke(id) })
			}
		}
	}
}

// refresh reads the file again if it may have changed, and returns the keys that have left it.
func (r *Ring) refresh() (revoked []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Timestamps are coarse, so a recent one may hide a second change.
	if r.err != nil || r.changed() || time.Since(r.stamp.ModTime()) < 3*time.Second {
		r.reload()
	}
	revoked, r.revoked = r.revoked, nil
	return revoked
}

func (r *Ring) changed() bool {
	now, err := os.Stat(r.path)
	return err != nil || r.stamp == nil || !os.SameFile(now, r.stamp) ||
		!now.ModTime().Equal(r.stamp.ModTime()) || now.Size() != r.stamp.Size() || now.Mode() != r.stamp.Mode()
}

func (r *Ring) reload() {
	r.stamp, _ = os.Stat(r.path)
	var keys []storedKey
	if keys, r.err = load(r.path); r.err != nil {
		return
	}
	kept := make(map[string]bool, len(keys))
	for _, k := range keys {
		kept[k.id] = true
	}
	for _, k := range r.keys {
		if !kept[k.id] {
			r.revoked = append(r.revoked, k.id)
		}
	}
	r.keys = keys
}

// Authenticate returns the key that token stands for. It compares the token's
// hash with every key's in constant time, and looks at the file first, so a key
// works as soon as it is added and not once it is revoked.
func (r *Ring) Authenticate(token string) (Key, bool) {
	keys := r.current()
	hash, match := []byte(hashToken(token)), -1
	for i := range keys {
		match = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(hash, []byte(keys[i].Hash)), i, match)
	}
	if match < 0 || keys[match].IsBrowser {
		return Key{}, false
	}
	key := keys[match].Key
	key.Secrets, key.Profiles = slices.Clone(key.Secrets), slices.Clone(key.Profiles)
	return key, true
}

// Browser returns the ID of a paired browser and the hash of its token, or "" for both.
func (r *Ring) Browser(name string) (id, hash string) {
	keys := r.current()
	if i := indexOf(keys, Key{Name: name, IsBrowser: true}); i >= 0 {
		return keys[i].id, keys[i].Hash
	}
	return "", ""
}

func (r *Ring) current() []storedKey {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed() {
		r.reload()
	}
	if r.closed || r.err != nil {
		return nil
	}
	return r.keys
}

// Err says why the file cannot be used at the moment, or is nil.
func (r *Ring) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Close stops watching; no key is accepted afterwards. It waits for a running
// onRevoke, so that function must not call it.
func (r *Ring) Close() {
	r.stop()
	r.polling.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
}
