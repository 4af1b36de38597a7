package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// hit is a secret that the scanner found.
type hit struct {
	Span
	class   names.Class
	secret  string // decoded
	quote   string // goes around the marker, where the secret was a bare JSON number
	partial bool   // the secret is cut off, or is not worth learning
	sure    bool   // the verdict does not rest on how the value looks
	depth   int
}

// scanner holds the state of one call. Scanners are pooled, so that a call
// that finds nothing allocates nothing.
type scanner struct {
	settings
	hits    []hit
	finder  learned.Finder
	layout  layoutBuffers
	buffers [maxDepth][]byte // the decoded text at each depth
}

type settings struct {
	engine   *Engine
	names    *names.Rules
	guesses  *Guesses
	origin   string
	withIPs  bool
	learning bool // known secrets need not be looked for
	data     bool // the input is data, not prose or source code
	config   bool // the input is a file of data, whose lines may be settings
	request  bool // the input is what a client sends
	budget   int  // bytes that may still be decoded
	tooDeep  bool
	// While a body is learned from that may turn out plain, layers gathers what was decoded.
	mayBePlain bool
	layers     []string
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(e *Engine) *scanner {
	sc := scanners.Get().(*scanner)
	sc.settings = settings{engine: e, names: e.rules.names}
	return sc
}

func (sc *scanner) release() {
	const maxPooled = 1 << 20
	clear(sc.hits)
	sc.settings, sc.hits = settings{}, sc.hits[:0]
	if cap(sc.buffers[0]) <= maxPooled && cap(sc.hits) <= maxPooled/128 {
		sc.layout.trim()
		scanners.Put(sc)
	}
}

// sort orders the hits by start, then longest, outermost and most telling first.
func (sc *scanner) sort() {
	rank := func(h *hit) int {
		if h.Kind == KindLearned {
			return maxDepth + 1
		}
		return h.depth
	}
	slices.SortStableFunc(sc.hits, func(a, b hit) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, rank(&a)-rank(&b))
	})
}

// merge sorts the hits and joins those that overlap.
func (sc *scanner) merge() {
	sc.sort()
	merged := sc.hits[:1]
	for _, h := range sc.hits[1:] {
		if last := &merged[len(merged)-1]; h.Start < last.End {
			last.End = max(last.End, h.End)
		} else {
			merged = append(merged, h)
		}
	}
	clear(sc.hits[len(merged):])
	sc.hits = merged
}

// layer is the scan of one text: the input, or a decoded stretch of it.
type layer struct {
	*scanner
	s        string
	depth    int
	table    table
	done     layoutEnds
	pictures pictureScan

	// Where each kind of look-around last ended. None goes over the same text
	// twice, which keeps the scan linear.
	taken, walked, tagEnd, elementEnd, partEnd, parametersEnd int
	runEnd, tokenEnd, escapedEnd, joinedEnd, walkedGo         int
	base64End                                                 [4]int // by alignment
	query                                                     query
	queryEnd                                                  int
}

// add records a hit, unless it is a marker or part of one.
func (l *layer) add(h hit) {
	if h.Start >= h.End {
		return
	}
	if start, end, ok := markerAround(l.s, h.Start); ok {
		if h.End <= end {
			return
		}
		h.Start = start
	}
	if _, end, ok := markerAround(l.s, h.End-1); ok {
		h.End = end
	}
	if h.secret == "" {
		h.secret = l.s[h.Start:h.End]
	}
	h.depth = l.depth
	l.hits = append(l.hits, h)
}

func (l *layer) addMatch(kind Kind, m shapes.Match) {
	l.add(hit{Span: Span{m.Start, m.End, Finding{Kind: kind, Rule: m.Rule}}, partial: kind != KindShape})
}

// scan finds the secrets in l.s.
func (l *layer) scan() {
	table := triggers()
	l.lineStart(0)
	for i, state := 0, table.initial; ; i++ {
		if i, state = table.next(l.s, i, state); i >= len(l.s) {
			break
		}
		if state.values&table.accept.values != 0 {
			l.dispatch(table, state.values, i)
		}
		if state.layouts&table.accept.layouts != 0 {
			l.dispatchLayout(table, state.layouts, i)
		}
		state = positions{state.values &^ table.accept.values, state.layouts &^ table.accept.layouts}
	}
	l.blockArt()
	l.quotedPrintable()
	if !l.learning {
		l.known()
	}
}

// dispatch looks around at the triggers that end at s[i].
func (l *layer) dispatch(t *triggerTable, state uint64, i int) {
	fired := func(which trigger) bool { return state&t.ends[which] != 0 }
	switch {
	case fired(separatorTrigger):
		if m, ok := shapes.PaddedKey(l.s, i); ok {
			l.addMatch(KindShape, m)
		}
		l.pair(i)
		return
	case fired(signTrigger) && l.s[i] == '<':
		l.drawing(i)
		l.tag(i)
		return
	case fired(signTrigger) && l.s[i] == '@':
		l.dsn(i)
		return
	case fired(signTrigger):
		l.escaped(i)
		return
	case fired(wideColonTrigger):
		l.afterLead(i+1-len("："), i+1)
	case fired(isTrigger):
		l.afterLead(i+1-len(" is "), i+1)
	case fired(beginTrigger):
		if m, ok := shapes.PrivateKey(l.s, i+1-len("BEGIN")); ok {
			l.addMatch(KindShape, m)
			l.tokenEnd = m.End
		}
	case fired(markTrigger):
		if m, ok := shapes.Token(l.s, max(i+1-len("whsec_"), l.tokenEnd), i); ok {
			l.addMatch(KindShape, m)
			l.tokenEnd = m.End
		}
	}
	if fired(runTrigger) {
		l.embeddedImage(i + 1 - shapes.MinRun)
		l.run(i + 1 - shapes.MinRun)
	}
	if fired(cardTrigger) {
		l.card(i + 1 - cardTriggerLen)
	}
	if fired(base64Trigger) {
		l.base64(i + 1 - base64TriggerLen)
	}
}

// run looks at the long run of token characters that starts at s[start].
func (l *layer) run(start int) {
	end := shapes.URLSafe.End(l.s, start)
	from := max(leadChars.start(l.s, start, shapes.MaxLead), l.runEnd, l.tokenEnd)
	for from < end {
		m, ok := shapes.Token(l.s, from, end)
		if !ok {
			break
		}
		l.addMatch(KindShape, m)
		from, l.tokenEnd = m.End, m.End
	}
	if l.runEnd = end; end > l.tokenEnd {
		l.hex(start, end)
		if start >= l.taken {
			l.introduced(start, end)
		}
	}
}

// leadChars are those of a token's prefix that can come before its long run.
var leadChars = only(alnumChars + "_-./~+!|")

// card looks for a card number at s[i]. One number in ten passes the Luhn
// check, so one that is named as an id stays.
func (l *layer) card(i int) {
	m, ok := shapes.Card(l.s, i)
	if !ok {
		return
	}
	before := strings.TrimRight(l.s[max(0, i-maxKey):i], " \"':=#/")
	if !digits.all(l.s[m.Start:m.End]) || !namesAnID(before[keyChars.start(before, len(before), maxKey):]) {
		l.addMatch(KindShape, m)
	}
}

func namesAnID(word string) bool {
	lower := strings.ToLower(word)
	if strings.Contains(lower, "card") {
		return false
	}
	if lower == "id" || strings.HasSuffix(lower, "_id") || strings.HasSuffix(word, "Id") || strings.HasSuffix(word, "ID") {
		return true
	}
	for _, suffix := range [...]string{"number", "no", "ref", "s"} {
		lower = strings.TrimRight(strings.TrimSuffix(lower, suffix), "_-")
	}
	return isAny(lower, "order", "tracking", "invoice", "imei", "timestamp")
}

// known finds what the engine was told: learned secrets, short codes, the
// policy's patterns and personal data.
func (l *layer) known() {
	for e := l.engine; e != nil; e = e.parent {
		for _, m := range l.finder.Find(&e.memory.secrets, l.s) {
			l.addMatch(KindLearned, shapes.Match{Start: m.Start, End: m.End, Rule: "learned-value"})
		}
		for _, c := range e.memory.currentCodes() {
			if l.origin == "" || c.origin == "" || c.origin == l.origin {
				l.code(c)
			}
		}
	}
	if l.guesses != nil {
		for _, m := range l.finder.Find(&l.guesses.set, l.s) {
			l.addMatch(KindField, shapes.Match{Start: m.Start, End: m.End, Rule: ruleContext})
		}
		for _, c := range l.guesses.codes {
			l.code(c)
		}
	}
	for _, pattern := range l.engine.rules.patterns {
		for _, m := range pattern.FindAllStringIndex(l.s, -1) {
			l.addMatch(KindPattern, shapes.Match{Start: m[0], End: m[1], Rule: "policy-pattern"})
		}
	}
	if l.engine.rules.policy.PersonalData {
		shapes.Personal(l.s, l.withIPs, func(m shapes.Match) { l.addMatch(KindPersonal, m) })
	}
}

// code finds a short secret as a whole word. Digits may be grouped: 123 456.
func (l *layer) code(c code) {
	s, grouped := l.s, digits.all(c.value)
	joins := func(i, step int) bool {
		next := at(s, i)
		return isAlnum(next) || next == '_' || grouped && next == '.' && isDigit(at(s, i+step))
	}
	for start := 0; ; start++ {
		n := strings.IndexByte(s[start:], c.value[0])
		if n < 0 {
			return
		}
		start += n
		end, matched := start+1, 1
		for ; matched < len(c.value); end, matched = end+1, matched+1 {
			if grouped && oneOf(at(s, end), " -\n") {
				end++
			}
			if end >= len(s) || s[end] != c.value[matched] {
				break
			}
		}
		if matched == len(c.value) && !joins(start-1, -1) && !joins(end, 1) && c.isLive(l.engine.rules.now()) {
			l.addMatch(KindLearned, shapes.Match{Start: start, End: end, Rule: "short-code"})
		}
	}
}
