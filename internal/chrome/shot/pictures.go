package shot

import (
	"strings"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// minPictureSide is the least width and height of a picture, in CSS pixels. Less is a rule or a spacer.
const minPictureSide = 5

// isPicture reports whether a node draws pixels that the page model cannot read.
func isPicture(n *page.Node) bool {
	switch n.Tag {
	case "":
		return false // text has the style of its element
	case "img", "image", "canvas", "video":
		return true
	case "object", "embed":
		return !n.IsFrame()
	}
	return n.InputType() == "image" || n.Style.Image
}

// picture returns the region of a picture, from the corner of its frame.
func (l *layout) picture(n *page.Node, area page.Rect) region {
	whole := l.box(n)
	if n.Tag == "html" || n.Tag == "body" { // their background fills the window
		whole = area
	}
	r := region{Rect: l.clipped(n, whole).Intersect(area), kind: pictureRegion, whole: whole}
	if r.Empty() || min(whole.W, whole.H) < minPictureSide {
		return region{}
	}
	if n.Style.Image && n.IsElement() && hasText(n) {
		r.kind = backgroundRegion
	}
	if l.pictures == redact.PicturesShow {
		return r
	}
	l.foundSecret = true
	if r.kind == pictureRegion {
		r.caption = captionOf(n)
	}
	if l.threaded && whole.W > 100 { // a spinner never stops, and has no room for a secret
		l.findInk(n, nil)
	}
	return r
}

func isText(n *page.Node) bool {
	return n.Visible() && (n.IsField() || n.IsText() && strings.TrimSpace(n.Text) != "")
}

func hasText(n *page.Node) bool {
	for inner := range n.Subtree() {
		if isText(inner) {
			return true
		}
	}
	return false
}

func isOverBackground(n *page.Node) bool {
	return isText(n) && n.Element().Closest(func(a *page.Node) bool { return a.Style.Image }) != nil
}

// captions are the texts that may say what a picture shows.
type captions struct{ name, textBefore string }

func captionOf(n *page.Node) (c captions) {
	if n.IsElement() {
		c.name = n.Name()
	}
	c.textBefore = n.TextBefore()
	return c
}
