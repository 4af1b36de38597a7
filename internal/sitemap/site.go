package sitemap

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

const (
	formatVersion = 1
	maxPages      = 40
	maxFileBytes  = 1 << 20
)

// Site is a file's content.
type Site struct {
	Version int    `json:"version"`
	Origin  string `json:"origin"`
	// Pages has the one that was met or changed last at its start.
	Pages []Page `json:"pages"`
}

// ErrNewer means that a file is of a later format, and must be left alone.
var ErrNewer = errors.New("it was written by a newer seawall; upgrade seawall")

// Parse reads a site's file.
func Parse(in io.Reader) (*Site, error) {
	text, err := io.ReadAll(io.LimitReader(in, maxFileBytes))
	if err != nil {
		return nil, err
	}
	s := &Site{}
	if err = json.Unmarshal(text, s); s.Version > formatVersion {
		return nil, ErrNewer
	}
	return s, err
}

// Write writes the site's file.
func (s *Site) Write(w io.Writer) error {
	s.Version = formatVersion
	return json.NewEncoder(w).Encode(s)
}

// Add merges what was seen of a page into the site, and reports whether that was news.
func (s *Site) Add(seen Page) bool {
	i := slices.IndexFunc(s.Pages, func(known Page) bool { return Matches(known.URL, seen.URL) })
	if i < 0 {
		i = slices.IndexFunc(s.Pages, func(known Page) bool { return commonPattern(known, seen) != "" })
	}
	if i >= 0 {
		known := s.Pages[i]
		seen.URL = cmp.Or(commonPattern(known, seen), known.URL)
		if len(seen.Forms) == 0 {
			seen.Forms = known.Forms
		}
		if seen.Controls = appendNew(seen.Controls, maxControls, known.Controls...); isSubset(seen.Controls, known.Controls) {
			seen.Controls = known.Controls
		}
		if seen.Leads = appendNew(seen.Leads, maxLeads, known.Leads...); isSubset(seen.Leads, known.Leads) {
			seen.Leads = known.Leads
		}
		if reflect.DeepEqual(seen, known) {
			return false
		}
		s.Pages = slices.Delete(s.Pages, i, i+1)
	}
	s.Pages = slices.Insert(s.Pages[:min(len(s.Pages), maxPages-1)], 0, seen)
	return true
}

func isSubset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(value T) bool { return !slices.Contains(all, value) })
}

// commonPattern returns the pattern of two pages that have the same controls and differ in one inner segment of the path, or "".
func commonPattern(a, b Page) string {
	first, second := strings.Split(a.URL, "/"), strings.Split(b.URL, "/")
	hasOwnControls := len(a.Forms) > 0 || slices.ContainsFunc(a.Controls, func(control string) bool { return !strings.HasPrefix(control, "link") })
	if len(first) != len(second) || len(first) < 3 || !hasOwnControls || !reflect.DeepEqual(a.Forms, b.Forms) || !slices.Equal(a.Controls, b.Controls) {
		return ""
	}
	differences := 0
	for i := range first {
		if first[i] != second[i] {
			first[i], differences = "*", differences+1
		}
	}
	if differences != 1 || !strings.ContainsFunc(strings.Join(first, ""), unicode.IsLetter) {
		return ""
	}
	return strings.Join(first, "/")
}
