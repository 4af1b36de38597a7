package browser

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// A read learns from the cookies and storage that exist once its snapshot has been taken. Asking for them
// afterwards costs a remote browser a round trip, so there they are asked for with the snapshot, and checked.

const visibleCookiesScript = `function () { globalThis.reportStorage?.(); return document.cookie }`

// Lookahead is what was asked for together with a snapshot. The zero value is nothing.
type Lookahead struct {
	document    *Document
	headersSeen int
	jar         *cdp.Reply // the browser answers this at once, and may do so before the snapshot
	visible     Pending    // the page answers these after the snapshot
	writes      *Pending   // only for an origin whose databases have all been read
}

// LookAhead must be called just after a snapshot has been requested, or the stamp for a kept read.
func (t *Tab) LookAhead(ctx context.Context) (l Lookahead) {
	s := t.session
	if s.can.nearby {
		return l
	}
	var c *connection
	var mayWrite bool
	s.update(func() {
		if c = s.conn; c != nil && t.hasOneDocumentLocked() {
			l.document, l.headersSeen = t.main.documentLocked(t.main.ID), s.network.headersSeen
			w := t.main.databases[l.document.origin]
			mayWrite = w != nil && w.inUse && w.readAll && s.learning.scriptsPaused == 0
		}
	})
	if l.document == nil {
		return l
	}
	l.visible = l.document.Start(ctx, visibleCookiesScript)
	if mayWrite {
		l.writes = new(l.document.Start(ctx, awaitWritesScript))
	}
	l.jar = s.requestCookies(c)
	return l
}

func (t *Tab) hasOneDocumentLocked() bool {
	return len(t.main.documents) <= 1 && len(t.session.targets.frames(t.main)) == 1
}

// usableJar returns the early request for cookies, unless a response or the page's script may have set one after it.
func (l Lookahead) usableJar(ctx context.Context) *cdp.Reply {
	if l.jar == nil {
		return nil
	}
	jar, jarErr := l.jar.Wait(ctx)
	visible, err := l.visible.Wait(ctx)
	t, quiet := l.document.Tab(), false
	t.session.update(func() { quiet = t.session.network.headersSeen == l.headersSeen && t.hasOneDocumentLocked() })
	if jarErr != nil || err != nil || !quiet || !l.document.Current() || !holdsAll(jar.Get("cookies"), visible.Str) {
		return nil
	}
	return l.jar
}

// sawWritesEnd reports whether the IndexedDB writes that were under way at the snapshot have ended.
// The browser has then reported the stores that they changed.
func (l Lookahead) sawWritesEnd(ctx context.Context) bool {
	if l.writes == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	_, err := l.writes.Wait(ctx)
	return err == nil
}

// holdsAll reports whether a jar has every cookie of a document.cookie.
func holdsAll(jar gjson.Result, visible string) bool {
	held := map[string]bool{"": true}
	for _, cookie := range jar.Array() {
		held[strings.TrimPrefix(cookie.Get("name").Str+"="+cookie.Get("value").Str, "=")] = true
	}
	for pair := range strings.SplitSeq(visible, "; ") {
		if !held[pair] {
			return false
		}
	}
	return true
}
