package browser

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// A read learns from the cookies and storage that exist once its snapshot has been taken. Asking for them
// afterwards costs a remote browser a round trip, so there they are asked for with the snapshot, and checked.

var lookAheadScript = script("look-ahead")

// Lookahead is what was asked for together with a snapshot. The zero value is nothing.
type Lookahead struct {
	document    *Document
	headersSeen int
	jar         *cdp.Reply // the browser answers this at once, and may do so before the snapshot
	inPage      Pending    // the page answers this after the snapshot
}

// LookAhead must be called just after a snapshot has been requested, or a kept read is about to be used.
func (t *Tab) LookAhead(ctx context.Context) (l Lookahead) {
	s := t.session
	if s.can.nearby {
		return l
	}
	var c *connection
	var paused bool
	s.update(func() {
		if c, paused = s.conn, s.learning.scriptsPaused > 0; c != nil && t.hasOneDocumentLocked() {
			l.document, l.headersSeen = t.main.documentLocked(t.main.ID), s.network.headersSeen
		}
	})
	if l.document == nil {
		return l
	}
	if !s.can.browserTarget && !paused { // such a browser reports no change of a database
		l.inPage = l.document.Start(ctx, "async "+lookAheadScript, Value(true))
	} else {
		l.inPage = l.document.Start(ctx, lookAheadScript, Value(false))
	}
	l.jar = s.requestCookies(c)
	return l
}

func (t *Tab) hasOneDocumentLocked() bool {
	return len(t.main.documents) <= 1 && len(t.session.targets.frames(t.main)) == 1
}

// wait returns the early request for cookies, unless a response or the page's script may have set one after it.
// With it comes whether the page was seen to have no IndexedDB.
func (l Lookahead) wait(ctx context.Context) (jar *cdp.Reply, noDatabase bool) {
	if l.jar == nil {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	early, jarErr := l.jar.Wait(ctx)
	seen, err := l.inPage.Wait(ctx)
	t, quiet := l.document.Tab(), false
	t.session.update(func() { quiet = t.session.network.headersSeen == l.headersSeen && t.hasOneDocumentLocked() })
	if jarErr != nil || err != nil || !quiet || !l.document.Current() || !holdsAll(early.Get("cookies"), seen.Get("cookies").Str) {
		return nil, false
	}
	return l.jar, seen.Get("databases").Raw == "0"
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
