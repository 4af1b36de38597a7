package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// Snapshot is a raw DOMSnapshot.captureSnapshot of one target: a document and the
// frames that share its process. It gives out no node. Redact turns it into a Page.
type Snapshot struct{ docs []*Doc }

// Parse reads the browser's reply, of whose pixels zoom make one CSS pixel. live returns the document that a frame shows.
func Parse(reply gjson.Result, zoom float64, live func(frameID string) Live) Snapshot {
	return Snapshot{parse(reply, zoom, live)}
}

// Empty reports whether the snapshot holds no document.
func (s Snapshot) Empty() bool { return len(s.docs) == 0 }

// Attach makes frame the content of the element with the browser's id owner.
func (s Snapshot) Attach(owner int, frame Snapshot) {
	for _, d := range s.docs {
		if n := d.find(owner); n != nil && n.IsFrame() && !frame.Empty() {
			n.Frame, frame.docs[0].Owner = frame.docs[0], n
		}
	}
}

// Documents lists the live documents that the snapshot is of, the target's own first.
func (s Snapshot) Documents() []Live {
	all := make([]Live, len(s.docs))
	for i, d := range s.docs {
		all[i] = d.Live
	}
	return all
}

// DropFrames leaves out the frames that match, and those that show no web page.
func (s Snapshot) DropFrames(match func(Live) bool) {
	for _, d := range s.docs {
		if d.Owner != nil && (match(d.Live) || !isWebPage(d.url)) {
			d.Owner.Frame = nil
		}
	}
}

func isWebPage(address string) bool {
	scheme, _, _ := strings.Cut(address, ":")
	return slices.Contains([]string{"http", "https", "about", "blob", "data", "chrome-error", ""}, scheme)
}

// Tab is what a snapshot does not say about the tab that it was taken of.
type Tab struct {
	URL    string // raw; it stands in for the address of the browser's error page
	Origin string // for a page that has none of its own, such as about:blank
	Lookup RefLookup
}

func (s Snapshot) address(tab Tab) string {
	if strings.HasPrefix(s.docs[0].url, "chrome-error:") {
		return tab.URL
	}
	return s.docs[0].url
}

// Origin returns the page's origin, or fails if the tab shows no web page.
func (s Snapshot) Origin(tab Tab) (string, error) {
	if address := s.docs[0].url; !isWebPage(address) || strings.HasPrefix(address, "data:") {
		return "", fault.New(fault.Blocked, "This tab shows something other than a web page, which is not read. Navigate to an http or https address.")
	}
	return cmp.Or(OriginOf(s.address(tab)), tab.Origin), nil
}

// Redact teaches the firewall what every frame holds, and then redacts them in place.
// The firewall must already know all that the browser had received when the snapshot was taken.
func (s Snapshot) Redact(engine *redact.Engine, tab Tab) (*Page, error) {
	origin, err := s.Origin(tab)
	if err != nil {
		return nil, err
	}
	p := &Page{Root: s.docs[0], Origin: origin, lookup: tab.Lookup}
	p.Root.Origin = origin
	if err := p.sanitize(engine, s.address(tab)); err != nil {
		return nil, err
	}
	return p, nil
}
