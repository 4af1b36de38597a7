package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/page"
)

// The browser says which IndexedDB object store has changed, but not how. So a
// script reads all of an origin's stores once, and after that each one that changes.
// It does so soon after a change, since the page may leave, and again before a read of the page.

var (
	readStoresScript  = script("read-stores")
	awaitWritesScript = script("await-writes")
)

// idleFactor is how many times longer than a background read the pause after it lasts.
// It keeps a page that writes all the time from being read all the time.
const idleFactor = 10

// objectStore names an IndexedDB object store.
type objectStore struct {
	Database string `json:"database"`
	Name     string `json:"name"`
}

// everyStore is what has changed when a database is made or upgraded: the browser names no store then.
var everyStore objectStore

// databaseWatch follows one origin's IndexedDB in one target.
type databaseWatch struct {
	origin string
	turn   chan struct{} // held by the one goroutine that reads

	tracked bool                // the browser reports changes
	readAll bool                // every store was read after tracking began
	inUse   bool                // the origin has a database
	changes map[objectStore]int // how often each store changed since it was read

	taskQueued       bool      // a task that reads wait for has yet to get its turn
	backgroundQueued bool      // the same for a background read
	idleUntil        time.Time // when the next background read may start
}

func newDatabaseWatch(origin string) *databaseWatch {
	return &databaseWatch{origin: origin, turn: make(chan struct{}, 1), changes: map[objectStore]int{}}
}

func (w *databaseWatch) noteChange(store objectStore) {
	w.inUse = true
	w.changes[store]++
}

// noteRead drops the changes that a read has covered. Those that came during the read stay.
func (w *databaseWatch) noteRead(covered map[objectStore]int) {
	for store, count := range covered {
		if w.changes[store] -= count; w.changes[store] <= 0 {
			delete(w.changes, store)
		}
	}
}

// watchDatabasesLocked returns the watch for an origin, and whether it is new.
func (t *Target) watchDatabasesLocked(origin string) (w *databaseWatch, isNew bool) {
	if w = t.databases[origin]; w != nil {
		return w, false
	}
	w = newDatabaseWatch(strings.Clone(origin))
	t.databases[w.origin] = w
	return w, true
}

func (t *Target) onDatabaseChanged(p gjson.Result) {
	w, _ := t.watchDatabasesLocked(page.OriginOf(p.Get("origin").Str))
	w.noteChange(objectStore{p.Get("databaseName").Str, p.Get("objectStoreName").Str})
	t.readDatabasesSoonLocked(w)
}

// readDatabasesSoonLocked reads in the background. Reads of the page do not wait for it.
func (t *Target) readDatabasesSoonLocked(w *databaseWatch) {
	if w.backgroundQueued {
		return
	}
	w.backgroundQueued = true
	s := t.session
	s.learning.background(w.origin, func(ctx context.Context) {
		var pause time.Duration
		s.update(func() { pause = time.Until(w.idleUntil) })
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		w.takeTurn(ctx, func() {
			s.update(func() { w.backgroundQueued = false })
			began := time.Now()
			if t.readDatabases(ctx, w, false) {
				s.update(func() { w.idleUntil = time.Now().Add(idleFactor * time.Since(began)) })
			}
		})
	})
}

// readDatabasesNowLocked starts a task that reads of the page wait for.
func (t *Target) readDatabasesNowLocked(w *databaseWatch) {
	s := t.session
	if w.taskQueued || s.learning.scriptsPaused > 0 {
		return
	}
	w.taskQueued = true
	task := t.newTask(w.origin)
	task.runsScript = true
	s.learning.start(task, func(ctx context.Context) {
		w.takeTurn(ctx, func() {
			s.update(func() { w.taskQueued = false })
			t.readDatabases(ctx, w, true)
		})
	})
}

// takeTurn runs read when no other read is running. Call it without the lock.
func (w *databaseWatch) takeTurn(ctx context.Context, read func()) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
		read()
	case <-ctx.Done():
	}
}

// syncDatabasesLocked starts to read the databases that the tab's documents may have written to.
func (t *Tab) syncDatabasesLocked() {
	for _, frame := range t.session.targets.frames(t.main) {
		if frame.unresponsive {
			continue // it is left out of the page
		}
		for _, d := range frame.documents {
			if d.origin == "" {
				continue
			}
			if w, _ := frame.watchDatabasesLocked(d.origin); w.inUse || !w.readAll {
				frame.readDatabasesNowLocked(w)
			}
		}
	}
}

// readChangedDatabasesLocked starts to read the stores that are known to have changed, in any tab.
func (s *Session) readChangedDatabasesLocked() {
	for t := range s.targets {
		for _, w := range t.databases {
			if len(w.changes) > 0 && len(t.documentsOfLocked(w.origin)) > 0 {
				t.readDatabasesNowLocked(w)
			}
		}
	}
}

// documentsOfLocked returns the target's documents of an origin, its top one first.
func (t *Target) documentsOfLocked(origin string) (found []*Document) {
	for frame, d := range t.documents {
		switch {
		case d.origin != origin:
		case frame == t.ID:
			found = slices.Insert(found, 0, d)
		default:
			found = append(found, d)
		}
	}
	return found
}

// readDatabases learns from the stores that are unread, and reports whether there were any.
// With awaitWrites, it first lets the writes that are under way commit.
// If no document can read them, they stay unread until the origin's next page.
func (t *Target) readDatabases(ctx context.Context, w *databaseWatch, awaitWrites bool) (readAny bool) {
	var documents []*Document
	t.session.update(func() { documents = t.documentsOfLocked(w.origin) })
	for _, d := range documents {
		// It fails in a document that is sandboxed or has just gone.
		if readAny, err := d.readDatabases(ctx, w, awaitWrites); err == nil {
			return readAny
		}
	}
	return false
}

func (d *Document) readDatabases(ctx context.Context, w *databaseWatch, awaitWrites bool) (readAny bool, err error) {
	s := d.Target.session
	var tracked, readAll, inUse bool
	s.update(func() { tracked, readAll, inUse = w.tracked, w.readAll, w.inUse })
	if !tracked {
		if tracked, err = d.trackDatabases(ctx, w.origin); err != nil {
			return false, err
		}
	}
	if awaitWrites && readAll && inUse {
		if _, err := d.Call(ctx, awaitWritesScript); err != nil {
			return false, err
		}
	}

	var changes map[objectStore]int
	s.update(func() { w.tracked, changes = tracked, maps.Clone(w.changes) })
	var stores []objectStore // nil means all
	if readAll && changes[everyStore] == 0 {
		if stores = slices.Collect(maps.Keys(changes)); len(stores) == 0 {
			return false, nil
		}
	}
	databases, err := d.Call(ctx, readStoresScript, Value(w.origin), Value(stores))
	if err != nil {
		return false, err
	}
	readAny = databases.Int() > 0
	s.update(func() {
		w.noteRead(changes)
		w.inUse = w.inUse || readAny
		w.readAll = tracked // without reports of changes, every read covers every store
	})
	return readAny, nil
}

// trackDatabases asks the browser to report changes to the document's databases, and reports whether it will.
func (d *Document) trackDatabases(ctx context.Context, origin string) (bool, error) {
	found, err := d.Target.Call(ctx, proto.StorageGetStorageKeyForFrame{FrameID: proto.PageFrameID(d.FrameID)})
	if cdp.Refused(err) {
		return false, nil
	}
	key := found.Get("storageKey").Str
	if err != nil || !strings.HasPrefix(key, origin+"/") {
		return false, cmp.Or(err, ErrFrameGone)
	}
	return d.Target.Do(ctx, proto.StorageTrackIndexedDBForStorageKey{StorageKey: key}) == nil, nil
}
