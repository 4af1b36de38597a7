// Package tree reads the JSON or YAML around an offset of any text into a tree
// whose nodes point back into the text. It never fails: a document that is cut
// off, or that runs into prose or code, gives the part before.
package tree

import "iter"

// MaxNodes is the size of the largest tree.
const MaxNodes = 1 << 22

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Missing Kind = iota
	Object
	Array
	Quoted // a string in quotes
	Plain  // a YAML scalar without quotes
	Word   // a number, a keyword or a variable in JSON or a script
)

type node struct {
	kind             Kind
	keyStart, keyEnd int32
	start, end       int32 // of a scalar, without its quotes
	parent, next     int32 // next is the first node after the subtree
}

// Tree is a list of documents. The zero value is ready for use, and each read
// reuses its memory.
type Tree struct {
	text  string
	nodes []node // in document order
	open  int32  // the container being read, or -1
}

// Reset empties the tree and lets go of its text.
func (t *Tree) Reset() { t.reset("") }

func (t *Tree) reset(text string) { t.text, t.nodes, t.open = text, t.nodes[:0], -1 }

// Len returns the number of nodes. A tree that has MaxNodes is incomplete.
func (t *Tree) Len() int { return len(t.nodes) }

// All yields every node in document order.
func (t *Tree) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := range t.nodes {
			if !yield(Node{t, int32(i)}) {
				return
			}
		}
	}
}

type span struct{ start, end int }

// add appends a node to the open container. A container becomes the open one.
func (t *Tree) add(kind Kind, key, value span) {
	index := int32(len(t.nodes))
	t.nodes = append(t.nodes, node{kind, int32(key.start), int32(key.end), int32(value.start), int32(value.end), t.open, index + 1})
	if kind == Object || kind == Array {
		t.open = index
	}
}

func (t *Tree) close() {
	n := &t.nodes[t.open]
	n.next, t.open = int32(len(t.nodes)), n.parent
}

func (t *Tree) closeUpTo(container int32) {
	for t.open != container {
		t.close()
	}
}

// Node is a value in a tree. The zero Node is Missing, and has no text, parent or children.
type Node struct {
	tree  *Tree
	index int32
}

func (n Node) data() node {
	if n.tree == nil {
		return node{parent: -1}
	}
	return n.tree.nodes[n.index]
}

// Kind returns the node's type.
func (n Node) Kind() Kind { return n.data().kind }

// IsScalar reports whether the node is a string, a number or a word.
func (n Node) IsScalar() bool { return n.Kind() >= Quoted }

// Key returns the name of an object's member, as written.
func (n Node) Key() string {
	if d := n.data(); d.keyEnd > d.keyStart {
		return n.tree.text[d.keyStart:d.keyEnd]
	}
	return ""
}

// Range returns where a scalar stands in the text, without its quotes.
func (n Node) Range() (start, end int) { return int(n.data().start), int(n.data().end) }

// Text returns a scalar as written, and "" for any other node.
func (n Node) Text() string {
	if !n.IsScalar() {
		return ""
	}
	start, end := n.Range()
	return n.tree.text[start:end]
}

// Parent returns the container that holds the node.
func (n Node) Parent() Node {
	if parent := n.data().parent; parent >= 0 {
		return Node{n.tree, parent}
	}
	return Node{}
}

// First returns a container's first child.
func (n Node) First() Node {
	if n.data().next > n.index+1 {
		return Node{n.tree, n.index + 1}
	}
	return Node{}
}

// Next returns the node's next sibling.
func (n Node) Next() Node {
	if next := n.data().next; next < n.Parent().data().next {
		return Node{n.tree, next}
	}
	return Node{}
}

// Children yields a container's members or elements.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.tree != nil; child = child.Next() {
			if !yield(child) {
				return
			}
		}
	}
}

// Len returns the number of children.
func (n Node) Len() (count int) {
	for range n.Children() {
		count++
	}
	return count
}

// Member returns an object's first member of that name.
func (n Node) Member(key string) Node {
	for child := range n.Children() {
		if child.Key() == key {
			return child
		}
	}
	return Node{}
}
