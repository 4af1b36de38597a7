package shot

import (
	"image"
	"regexp"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// codeField matches the names and labels of fields that ask for a one-time code.
var codeField = regexp.MustCompile(`(?i)otp|digit code|(verif|auth)\w*[ _-]?code|认证码|验证码|驗證碼|(認証|確認)コード|인증 ?(번호|코드)`)

func showsOTPSetup(p *page.Page) bool {
	candidate := false
	for n := range p.Nodes() {
		candidate = candidate || (n.Visible() && mayBeQRCode(n))
	}
	if !candidate {
		return false
	}
	flow := page.Flow{Whole: true}
	flow.Add(p.Root.Root)
	for n := range p.Nodes() {
		if n.Attr("autocomplete") == "one-time-code" || n.Sensitive() && n.IsField() && (n.IsCodeBox() || codeField.MatchString(n.FieldID()+" "+n.Name())) {
			return true
		}
		for _, name := range []string{"alt", "aria-label", "title", "href", "src", "placeholder"} {
			flow.Break('\n')
			flow.Write(n, n.Attr(name))
		}
	}
	return redact.MentionsOTPSetup(p.Title + "\n" + flow.String())
}

// mayBeQRCode reports whether an element has room for a QR code, and is a picture or about square.
func mayBeQRCode(n *page.Node) bool {
	side := min(n.Box.W, n.Box.H)
	if n.IsText() && n.Tag == "" || n.Parent == nil || n.Tag == "html" || n.Tag == "body" || side < 25 {
		return false
	}
	return isGraphic(n) || isSquare(n.Box) || n.First == nil && side >= 50
}

func isGraphic(n *page.Node) bool {
	switch n.Tag {
	case "img", "canvas", "svg", "pre", "table", "object", "embed":
		return true
	}
	return false
}

func isSquare(r page.Rect) bool { return max(r.W, r.H) < 1.3*min(r.W, r.H) }

func isSquareGraphic(n *page.Node) bool {
	return isSquare(n.Box) && n.Box.W >= 60 && (isGraphic(n) || n.First == nil)
}

// looksLikeQRCode reports whether a part of an image has a QR code in it, whole or cut off.
//
// It decodes nothing, since half a code in each of two screenshots is a code.
// It looks for what any strip of one has: row after row of short dark and light runs.
func looksLikeQRCode(canvas *image.RGBA, r image.Rectangle) bool {
	light := func(x, y int) int {
		p := canvas.Pix[canvas.PixOffset(x, y):]
		return (3*int(p[0]) + 6*int(p[1]) + int(p[2])) / 10
	}
	low, high := 255, 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			low, high = min(low, light(x, y)), max(high, light(x, y))
		}
	}
	if high-low < 60 {
		return false
	}
	dark := func(x, y int) bool { return light(x, y) < (low+high)/2 }
	busy := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		if !isModuleRow(r.Min.X, r.Max.X, func(x int) bool { return dark(x, y) }) {
			busy = max(0, busy-3)
			continue
		}
		// A line of text is as busy, but then comes the gap before the next one.
		if busy++; busy >= min(20, r.Dy()/2) && busy > 3 {
			return true
		}
	}
	return false
}

// isModuleRow reports whether a row of pixels has a stretch of dark and light runs
// that are of like lengths, and in which each tone has about half.
func isModuleRow(from, to int, dark func(x int) bool) bool {
	const window = 7
	var runs []int
	for x, start := from+1, from; x <= to; x++ {
		if x == to || dark(x) != dark(start) {
			runs, start = append(runs, x-start), x
		}
	}
	for i := 1; i+window < len(runs); i++ { // the first and the last are the margin
		var tone [2]int
		shortest, longest := to-from, 0
		for j, run := range runs[i : i+window] {
			tone[j%2] += run
			shortest, longest = min(shortest, run), max(longest, run)
		}
		if longest <= 9*shortest && 2*min(tone[0], tone[1]) >= max(tone[0], tone[1]) {
			return true
		}
	}
	return false
}
