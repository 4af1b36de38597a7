package page

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const smallSnapshot = `{"documents":[{"documentURL":0,"title":-1,"nodes":{"parentIndex":[-1,0,1,1,1],"nodeType":[9,1,1,3,1],"nodeName":[-1,1,2,-1,5],
"nodeValue":[-1,-1,-1,4,-1],"backendNodeId":[1,2,3,4,5],"attributes":[[],[6,7],[],[],[]],"pseudoType":{"index":[2],"value":[3]}},
"layout":{"nodeIndex":[0,1,2,3],"styles":[[],[8],[8],[8]],"bounds":[[0,0,9,9],[1,2.5,3,4],[0,0,1,1],[0,0,1,1]],"text":[-1,-1,3,-1]}}],
"strings":["about:blank","A","::after","!","Go","IMG","href","#","inline"]}`

func parseText(snapshot string) []*Doc {
	return parse(gjson.Parse(snapshot), 1, func(string) Live { return nil })
}

func TestParse(t *testing.T) {
	docs := parseText(smallSnapshot)
	require.Len(t, docs, 1)
	link := docs[0].Root.First
	assert.Equal(t, "link", link.Role())
	assert.Equal(t, "Go!", link.Name(), "::after is listed first, and read last")
	assert.Equal(t, Rect{1, 2.5, 3, 4}, link.Box)
	assert.False(t, link.First.Next.Rendered())
}

// A remote browser is not ours, so its snapshot may be anything.
func FuzzParse(f *testing.F) {
	f.Add(smallSnapshot)
	f.Fuzz(func(t *testing.T, snapshot string) {
		for _, d := range parseText(snapshot) {
			d.index()
			d.markControls()
			reached := 0
			for n := range d.Root.Subtree() {
				reached++
				_, _, _ = n.Name(), n.Value(), n.IsClickable()
			}
			assert.Len(t, d.nodes, reached)
		}
	})
}
