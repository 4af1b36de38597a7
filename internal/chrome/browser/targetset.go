package browser

import (
	"maps"
	"slices"
)

// targetSet holds the targets that a session is attached to.
type targetSet map[*Target]bool

// frames returns a page and its cross-site frames, parents first, without those that crashed.
func (set targetSet) frames(page *Target) []*Target {
	frames := []*Target{page}
	for i := 0; i < len(frames); i++ {
		for t := range set {
			if t.Parent == frames[i] && t.isFrame() && !t.crashed {
				frames = append(frames, t)
			}
		}
	}
	return frames
}

// byFrame returns the target that a frame is in, or nil.
func (set targetSet) byFrame(id string) *Target {
	for t := range set {
		if t.ID == id || t.documents[id] != nil || t.worlds[id] != 0 {
			return t
		}
	}
	return nil
}

// byRef returns the document and the node that a ref was given to, or nil.
func (set targetSet) byRef(ref string) (*Document, int) {
	for t := range set {
		for _, d := range t.documents {
			if node, ok := d.nodes[ref]; ok {
				return d, node
			}
		}
	}
	return nil, 0
}

// documents returns the document of every frame.
func (set targetSet) documents() (all []*Document) {
	for t := range set {
		if t.isFrame() {
			t.documentLocked(t.ID) // a tab that was open before the session may have none yet
			all = slices.AppendSeq(all, maps.Values(t.documents))
		}
	}
	return all
}
