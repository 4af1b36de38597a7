package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/tree"
)

// A grid is a table in JSON: a list of column names, and rows that are lists.
// The names are the first row, or stand near the rows under a key of their own:
//
//	[["id", "token"], [1, "..."]]
//	{"columns": ["id", "token"], "rows": [[1, "..."]]}
//	{"schema": {"fields": [{"name": "token"}]}, "rows": [{"f": [{"v": "..."}]}]}

// gridSearch keeps the search for rows linear in a document of many headers.
type gridSearch struct {
	// searched counts the headers that each object was searched for.
	searched map[tree.Node]int
	rowsOf   tree.Node // the list whose first row was the last header
}

const (
	maxGridNesting = 3 // levels between a header and its rows
	maxGridHeaders = 8 // that share the object around their rows
)

// read reads the grid that a list heads, and reports whether the list is part of one.
func (g *gridSearch) read(l *layer, list tree.Node) bool {
	row := list
	if list.Key() != "" && list.Parent().Len() == 1 && list.Parent().Parent().Kind() == tree.Array {
		row = list.Parent()
	}
	rows := row.Parent()
	switch {
	case rows.Kind() == tree.Array && rows == g.rowsOf:
		return true
	case rows.Kind() == tree.Array && rows.First() == row:
		h, ok := l.headerOf(list)
		if !ok || row.Next().Kind() == tree.Missing || isPairList(h) {
			return false
		}
		for next := row.Next(); next.Kind() != tree.Missing; next = next.Next() {
			l.gridRow(&h, cellsOf(next))
		}
		g.rowsOf = rows
		return true
	case !namesColumns(list.Key()):
		return false
	}
	h, ok := l.headerOf(list)
	if !ok {
		return false
	}
	if g.searched == nil {
		g.searched = map[tree.Node]int{}
	}
	inner := list
	for range maxGridNesting {
		outer := inner.Parent()
		if g.searched[outer]++; outer.Kind() != tree.Object || g.searched[outer] > maxGridHeaders || l.findRows(&h, outer, inner, maxGridNesting) {
			break
		}
		inner = outer
	}
	return true
}

// isPairList reports whether a first row is a name and its value: ["password", "..."].
func isPairList(h header) bool {
	if len(h.columns) != 2 || h.holdsSettings() || h.columns[0].class == names.Harmless {
		return false
	}
	second := h.columns[1]
	return hasDigit(second.name) || second.class == names.Harmless && !names.Describes(second.name)
}

func namesColumns(key string) bool {
	return containsAny(strings.ToLower(key), "col", "head", "field", "meta", "schema", "rowtype", "keys", "names", "labels", "titles")
}

// headerOf reads a list of column names, or of objects that describe columns.
func (l *layer) headerOf(list tree.Node) (header, bool) {
	h := newHeader()
	for n := range list.Children() {
		name := n
		if n.Kind() == tree.Object {
			name = columnName(n)
		}
		if name.Kind() != tree.Quoted && name.Kind() != tree.Plain {
			return h, false
		}
		h.add(l.names, name.Text())
	}
	return h, h.matters()
}

func columnName(object tree.Node) tree.Node {
	for _, key := range [...]string{"name", "columnName", "column_name", "field", "key", "text", "label", "title", "id"} {
		for member := range object.Children() {
			if isAny(member.Key(), key) {
				return member
			}
		}
	}
	return cellValue(object)
}

// findRows reads the rows in an object's members other than skip, and reports whether there are any.
func (l *layer) findRows(h *header, object, skip tree.Node, depth int) (found bool) {
	for member := range object.Children() {
		switch {
		case member == skip:
		case member.Kind() == tree.Object && depth > 1:
			found = l.findRows(h, member, skip, depth-1) || found
		case member.Kind() != tree.Array:
		case member.First().IsScalar() && isAny(member.Key(), "row", "values", "data", "record") && member.Len() == len(h.columns):
			l.gridRow(h, member)
			found = true
		case isByColumn(h, member, skip):
			index := 0
			for cells := range member.Children() {
				for cell := range cells.Children() {
					l.scalar(h.placeOf(l.names, index, "", cell.Text()), cell)
				}
				index++
			}
			found = true
		case cellsOf(member.First()).Len() == len(h.columns) || containsAny(strings.ToLower(member.Key()), "row", "data", "values") && cellsOf(member.First()).Len() > 0:
			for row := range member.Children() {
				l.gridRow(h, cellsOf(row))
			}
			found = true
		}
	}
	return found
}

// isByColumn reports whether a list holds one list for each column, as a Grafana data frame does.
func isByColumn(h *header, list, header tree.Node) bool {
	return list.First().Kind() == tree.Array && list.Len() == len(h.columns) &&
		(header.Key() == "schema" && list.Key() == "values" || list.First().Len() > len(h.columns))
}

// cellsOf returns a row's list of cells, which an object may wrap.
func cellsOf(row tree.Node) tree.Node {
	if row.Kind() == tree.Array {
		return row
	}
	for member := range row.Children() {
		if member.Kind() == tree.Array && isAny(member.Key(), "f", "c", "data", "row", "cell", "cells", "values", "columns") {
			return member
		}
	}
	return tree.Node{}
}

// cellValue returns a cell's value, which an object may wrap.
func cellValue(cell tree.Node) tree.Node {
	for member := range cell.Children() {
		if isValueKey(member.Key()) {
			return member
		}
	}
	return cell
}

func (l *layer) gridRow(h *header, cells tree.Node) {
	index, rowName := 0, ""
	for cell := range cells.Children() {
		cell = cellValue(cell)
		if index == h.nameAt {
			rowName = cell.Text()
		}
		if index < len(h.columns) && (h.columns[index].class != names.Harmless || index == h.valueAt) && cell.Text() != h.columns[index].name {
			l.scalar(h.placeOf(l.names, index, rowName, cell.Text()), cell)
		}
		index++
	}
}
