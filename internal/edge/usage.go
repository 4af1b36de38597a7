package edge

import (
	"slices"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

// Usage is what one call did with a session, for its audit line.
type Usage struct {
	Origin     string   // of the page that the call read first
	Secrets    []string // the names of those that it used
	Redactions int
	Reasons    map[string]int // why the last page that was read had its redactions

	tab *browser.Tab // the last that it used
}

// ResetUsage starts the record of a new call.
func (s *Session) ResetUsage() { s.note(func(u *Usage) { *u = Usage{} }) }

// Usage returns what has been done since ResetUsage.
func (s *Session) Usage() Usage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.usage
}

// Site is the raw origin of the page that the call read, or else of the tab that it used.
func (u Usage) Site() string {
	if u.Origin == "" && u.tab != nil {
		return page.OriginOf(u.tab.URL())
	}
	return u.Origin
}

// NotePage records that a page was read.
func (s *Session) NotePage(p *page.Page) {
	s.note(func(u *Usage) {
		if u.Origin == "" {
			u.Origin = p.Origin
		}
		u.Redactions, u.Reasons = p.Redactions, p.Reasons
	})
	if s.OnPage != nil {
		s.OnPage(p)
	}
}

// NoteRedactions adds to the count of values that were replaced.
func (s *Session) NoteRedactions(count int) { s.note(func(u *Usage) { u.Redactions += count }) }

// NoteSecrets records the names of secrets that were used.
func (s *Session) NoteSecrets(names []string) {
	s.note(func(u *Usage) {
		for _, name := range names {
			if !slices.Contains(u.Secrets, name) {
				u.Secrets = append(u.Secrets, name)
			}
		}
	})
}

func (s *Session) note(change func(*Usage)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.usage)
}
