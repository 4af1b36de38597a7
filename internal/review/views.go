package review

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/seawall/seawall/internal/harfile"
)

// How much of a list the page gets at once.
const maxGroups, maxRows = 1000, 100

// state is all that the page shows but the entries.
type state struct {
	File      string          `json:"file"`
	Counts    harfile.Summary `json:"counts"`
	Overruled int             `json:"overruled"`
	Remaining []harfile.Group `json:"remaining"`
	Removed   []harfile.Group `json:"removed"`
	// MoreGroups counts those that were left out.
	MoreGroups int       `json:"more_groups"`
	Decisions  []decided `json:"decisions"`
	Hosts      []string  `json:"hosts"`
	Types      []string  `json:"types"`
}

type decided struct {
	Decision harfile.Decision `json:"decision"`
	Text     string           `json:"text"`
	// Applies is false for a decision about a value or an entry of another recording.
	Applies bool `json:"applies"`
}

func (r *review) state() state {
	v := r.view
	first := func(groups []harfile.Group) []harfile.Group {
		return append([]harfile.Group{}, groups[:min(len(groups), maxGroups)]...)
	}
	s := state{File: filepath.Base(r.config.Input), Counts: v.result.Summary, Remaining: first(v.remaining), Removed: first(v.removed), Decisions: []decided{}}
	s.MoreGroups = len(v.remaining) + len(v.removed) - len(s.Remaining) - len(s.Removed)
	for _, f := range v.result.Overruled {
		s.Overruled += f.Count
	}
	for _, d := range r.job.Decisions {
		s.Decisions = append(s.Decisions, decided{d, d.String(), d.Recording == "" || d.Recording == v.result.Recording})
	}
	distinct := func(of func(harfile.Row) string) []string {
		all := []string{}
		for _, row := range v.rows {
			all = append(all, of(row))
		}
		slices.Sort(all)
		return slices.DeleteFunc(slices.Compact(all), func(text string) bool { return text == "" })
	}
	s.Hosts, s.Types = distinct(func(row harfile.Row) string { return row.Host }), distinct(func(row harfile.Row) string { return row.Type })
	return s
}

type filter struct {
	Text, Host, Type string
	// Show is "redacted", "dropped", or "" for all.
	Show string
	From int
}

type rowPage struct {
	Rows  []harfile.Row `json:"rows"`
	Total int           `json:"total"`
}

// exportedNumbers returns each row's number in the export, or 0 for one that is dropped.
func (v view) exportedNumbers() []int {
	numbers, last := make([]int, len(v.rows)), 0
	for i, row := range v.rows {
		if !row.Dropped {
			last++
			numbers[i] = last
		}
	}
	return numbers
}

// list searches the entries as they will be exported, so a search cannot test a guess at a secret.
func (v view) list(f filter) (page rowPage, err error) {
	var found []int
	if f.Text != "" {
		if found, err = harfile.Search(v.clean, f.Text); err != nil {
			return page, err
		}
	}
	page.Rows = []harfile.Row{}
	for i, number := range v.exportedNumbers() {
		row := v.rows[i]
		_, hasText := slices.BinarySearch(found, number)
		shown := map[string]bool{"": true, "redacted": row.Findings > 0, "dropped": row.Dropped}[f.Show]
		if !shown || f.Text != "" && !hasText || f.Host != "" && f.Host != row.Host || f.Type != "" && f.Type != row.Type {
			continue
		}
		if page.Total++; page.Total > f.From && len(page.Rows) < maxRows {
			page.Rows = append(page.Rows, row)
		}
	}
	return page, nil
}

type entryView struct {
	Row   harfile.Row    `json:"row"`
	Parts []harfile.Part `json:"parts"`
}

func (v view) entry(number int) (e entryView, err error) {
	if number < 1 || number > len(v.rows) {
		return e, errors.New("the file has no such entry")
	}
	if e.Row = v.rows[number-1]; !e.Row.Dropped {
		e.Parts, err = harfile.Parts(v.clean, v.exportedNumbers()[number-1])
	}
	return e, err
}
