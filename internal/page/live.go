package page

import "github.com/seawall/seawall/internal/fault"

// Live is the browser's document that a Doc is a snapshot of. It remembers
// what must last from one snapshot to the next, by the browser's node id.
type Live interface {
	// Ref returns the node's ref, which it gets when it is first asked for.
	Ref(node int) string
	// Mark remembers something about a node, and Marks returns all that is remembered.
	Mark(node int, mark Mark)
	Marks() map[int]Mark
	// Prune may drop the refs of nodes that are no longer alive. count is how many are.
	Prune(count int, alive func(node int) bool)
}

// Mark is something remembered about a node.
type Mark uint8

// The marks.
const (
	MarkSensitive    Mark = 1 << iota // once a sensitive field, always one
	MarkLearned                       // a script whose text was learned
	MarkFilledSecret                  // a field that was given a named secret
	MarkJudged                        // it has held a credential, known by its context
	MarkDrewSecret                    // the input of a code editor that has drawn a secret
)

// RefLookup finds the node that a ref was given to, or fails with ErrStaleRef.
type RefLookup func(ref string) (Live, int, error)

// ErrStaleRef is the failure of a ref whose node is gone.
var ErrStaleRef = fault.New(fault.StaleRef, "That ref's element is no longer on the page. Take a new snapshot and use its refs.")
