package shot

import (
	"image"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/ocr"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// word is a word in a picture.
type word struct {
	ocr.Word
	startsLine bool
	secret     bool
}

// secretWords returns the boxes of the words to mask.
func (c *canvas) secretWords(lines [][]ocr.Word, pictures []region) (masks []image.Rectangle) {
	var words []*word
	for _, line := range lines {
		for i, w := range line {
			words = append(words, &word{Word: w, startsLine: i == 0})
		}
	}
	markRedacted(c.plan.pass, "", words)
	markGenerated(words)
	for _, p := range pictures {
		r := c.pixels(p.Rect)
		inside := slices.DeleteFunc(slices.Clone(words), func(w *word) bool { return !w.Bounds.Overlaps(r) })
		for _, caption := range [...]string{p.caption.name, p.caption.textBefore} {
			if caption = strings.TrimRight(caption, ": "); caption != "" && len(inside) > 0 {
				markRedacted(c.plan.pass, caption+": ", inside)
			}
		}
		// A word that runs out of view may be the start or the end of a secret.
		cutLeft, cutRight := p.X > p.whole.X+1, p.X+p.W < p.whole.X+p.whole.W-1
		for _, w := range inside {
			if reach := w.Bounds.Dy(); cutLeft && w.Bounds.Min.X < r.Min.X+reach || cutRight && w.Bounds.Max.X > r.Max.X-reach {
				w.secret = true
			}
		}
	}
	markFragments(words)
	for _, w := range words {
		if w.secret {
			masks = append(masks, w.Bounds.Inset(-margin-w.Bounds.Dy()/4))
		}
	}
	return masks
}

// markRedacted marks the words that the firewall would redact if they were text that follows a prefix.
func markRedacted(pass redact.Pass, prefix string, words []*word) {
	var text strings.Builder
	text.WriteString(prefix)
	starts := make([]int, len(words))
	for i, w := range words {
		if i > 0 && w.startsLine {
			text.WriteByte('\n')
		} else if i > 0 {
			text.WriteByte(' ')
		}
		starts[i] = text.Len()
		text.WriteString(w.Text)
	}
	for _, span := range pass.Spans(text.String()) {
		for i, w := range words {
			w.secret = w.secret || span.Start < starts[i]+len(w.Text) && span.End > starts[i]
		}
	}
}

// markGenerated marks every value that looks generated, at either firewall level. OCR confuses
// 0 with O and adds spaces, so it cannot be relied on to match a learned secret or a token's format.
func markGenerated(words []*word) {
	const minLength, minConfidence = 12, 40
	for start := 0; start < len(words); {
		end := start + 1
		for end < len(words) && words[end-1].isFragment() && words[end].isFragment() && words[end].follows(words[end-1]) {
			end++
		}
		var joined strings.Builder
		unreadable := false
		for _, w := range words[start:end] {
			joined.WriteString(w.Text)
			unreadable = unreadable || w.Confidence < minConfidence
		}
		value := joined.String()
		generated := len(value) >= minLength && (unreadable || end == start+1 && shapes.Opaque(value))
		shapes.FindGenerated(value, func(shapes.Value) { generated = true })
		for _, w := range words[start:end] {
			w.secret = w.secret || generated
		}
		start = end
	}
}

// markFragments extends each secret over the pieces that OCR or a line break may have split off it.
func markFragments(words []*word) {
	for i := 1; i < len(words); i++ {
		if before, w := words[i-1], words[i]; before.secret && w.isFragment() && w.follows(before) {
			w.secret = true
		}
	}
	for i := len(words) - 1; i > 0; i-- {
		if before, w := words[i-1], words[i]; w.secret && !w.startsLine && before.isFragment() && w.follows(before) {
			before.secret = true
		}
	}
}

// isFragment reports whether the word could be a piece of a generated value: it is no ordinary word.
func (w *word) isFragment() bool {
	text := strings.Trim(w.Text, `.,:;!?()"'`)
	if text == "" {
		return false
	}
	isLower := func(s string) bool { return strings.Trim(s, "abcdefghijklmnopqrstuvwxyz") == "" }
	lower := strings.ToLower(text)
	isWord := isLower(lower) && (isLower(text[1:]) || text == strings.ToUpper(text)) && shapes.IsPlain(lower)
	return !isWord
}

// follows reports whether the word comes right after another, on the same line or at the start of the next.
func (w *word) follows(before *word) bool {
	size := max(w.Bounds.Dy(), before.Bounds.Dy())
	if w.startsLine {
		return len(before.Text) >= 8 && w.Bounds.Min.Y-before.Bounds.Max.Y <= size && w.Bounds.Min.X < before.Bounds.Max.X
	}
	return w.Bounds.Min.X-before.Bounds.Max.X <= size
}
