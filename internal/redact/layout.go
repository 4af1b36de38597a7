package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/delimited"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
	"github.com/seawall/seawall/internal/redact/shell"
	"github.com/seawall/seawall/internal/redact/tree"
)

// Some secrets have no name right before them, and are known by the layout of
// the text: a table's column (tables.go), a JSON or YAML document
// (documents.go), a command line (commands.go) or a statement (statements.go).
// A cheap test at a trigger decides whether the layout is worth parsing.

const (
	ruleColumn     = "sensitive-column"
	ruleArgument   = "command-argument"
	ruleKubernetes = "kubernetes-secret"
	ruleJWK        = "private-jwk"
)

// layoutEnds holds where each parser last ended, so that none reads a text twice.
type layoutEnds struct{ table, document, yaml, list, command, insert, listing int }

// layoutBuffers is the parsers' working memory.
type layoutBuffers struct {
	tree  tree.Tree
	cells []delimited.Cell
	words []shell.Word
}

// trim lets go of the scanned text, and of memory that few texts need.
func (b *layoutBuffers) trim() {
	const maxKept = 1 << 14
	if b.tree.Len() > maxKept || cap(b.cells) > maxKept || cap(b.words) > maxKept {
		*b = layoutBuffers{}
	}
	b.tree.Reset()
}

// dispatchLayout looks around at the layout triggers that end at s[i].
func (l *layer) dispatchLayout(t *triggerTable, state uint64, i int) {
	fired := func(which trigger) bool { return state&t.ends[which] != 0 }
	switch {
	case fired(listTrigger):
		l.list(i - 1)
	case fired(callTrigger):
		l.call(i - 1)
	case fired(flagTrigger):
		l.flag(i - 1)
	case fired(keywordTrigger):
		l.keyword(i)
	}
	if fired(lineTrigger) {
		l.lineStart(i)
	}
}

// lineStart looks at the line that starts at s[i].
func (l *layer) lineStart(i int) {
	if i >= l.done.table && len(l.s)-i >= len("pw,a\nb") {
		l.tableHeader(i)
	}
}

// listing scans the content of a pre, code or textarea element as a text of its
// own, since it is often a whole file. The tag's name ends at s[i].
func (l *layer) listing(element string, i int) {
	s := l.s
	start := outsideTags.end(s, i) + 1
	if i < l.done.listing || at(s, start-1) != '>' || strings.HasPrefix(s[start:], "<code") {
		return
	}
	n := strings.Index(s[start:], "</"+element)
	if n < 0 {
		l.done.listing = len(s)
		return
	}
	if l.done.listing = start + n; n >= minLearned && strings.ContainsAny(s[start:start+n], " \r\n=,") {
		l.scanUnescaped(start, start+n)
	}
}

// placed is [layer.value] for a parser that reads ahead of the scanner, which
// has yet to look at the text before the value.
func (l *layer) placed(p place, start, end int) bool {
	taken := l.taken
	defer func() { l.taken = taken }()
	if p.class == names.Contextual {
		p.class = resolveAlone(p.name, l.s[start:end])
	}
	return l.value(p, start, end)
}

// ifGenerated narrows a place to the values that could be nothing but a secret.
func ifGenerated(p place, value string) place {
	if p.class != names.Personal && (!shapes.Generated(value) || !looksGenerated(value)) {
		p.class = names.Harmless
	}
	return p
}

// isSensitiveClass reports whether a name of the class can make its value a secret or personal data.
func isSensitiveClass(class names.Class) bool { return class >= names.Weak || class == names.Personal }
