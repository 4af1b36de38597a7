package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// maxColumnName is the length of the longest header cell that is classified.
const maxColumnName = 64

// column is what a header says about the cells under it.
type column struct {
	name  string
	class names.Class
}

// header describes a table's columns, in text or in JSON.
type header struct {
	columns   []column
	sensitive bool // some column is
	// A table of settings has a column of names and a column of values. Each is -1 if there is none.
	nameAt, valueAt int
}

func newHeader() header { return header{nameAt: -1, valueAt: -1} }

func (h *header) add(rules *names.Rules, name string) {
	c := column{name: name}
	if len(name) <= maxColumnName {
		c.class = rules.Of(name)
	}
	switch {
	case c.class == names.Contextual && !isKeyName(name):
		c.class = names.Harmless
	case h.valueAt < 0 && isValueKey(name):
		h.valueAt = len(h.columns)
	}
	if h.valueAt < 0 && isNameKey(name) && (h.nameAt < 0 || !isAny(name, "id", "label", "title")) {
		h.nameAt = len(h.columns)
	}
	h.sensitive = h.sensitive || c.class != names.Harmless
	h.columns = append(h.columns, c)
}

func (h *header) holdsSettings() bool { return h.nameAt >= 0 && h.valueAt >= 0 }

func (h *header) matters() bool { return h.sensitive || h.holdsSettings() }

// placeOf returns the place of a row's cell. The row's name is its cell in the column of names.
func (h *header) placeOf(rules *names.Rules, index int, rowName, value string) place {
	if index >= len(h.columns) {
		return place{}
	}
	c := h.columns[index]
	if index == h.valueAt && h.holdsSettings() && !c.class.Telling() && len(rowName) <= maxKey {
		c = column{rowName, rules.Of(rowName)}
	}
	p := place{class: c.class, name: c.name, setting: datum, rule: ruleColumn}
	switch {
	case isAny(value, "yes", "no", "n/a", "y", "n", "-", "–", "—", "0", "1", "✓", "(null)", `\N`, "NaN"):
		return place{}
	case isAmbiguousToken(c.name) && !looksChosen(value), c.class == names.Cookie && !strings.Contains(value, "="):
		return ifGenerated(p, value)
	}
	return p
}
