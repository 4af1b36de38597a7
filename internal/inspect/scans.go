package inspect

import (
	"context"
	"image"
	"strings"

	"github.com/seawall/seawall/internal/ocr"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// readScan reads a page by OCR, and hides every value that looks generated: OCR misreads
// characters and adds spaces, so a learned secret or a token's format cannot be relied on to match.
func readScan(ctx context.Context, page *image.Gray) (string, error) {
	lines, err := ocr.Read(ctx, page)
	var text strings.Builder
	for _, line := range lines {
		hidden := make([]bool, len(line))
		for i, word := range line {
			const minLength, minConfidence = 12, 40
			hidden[i] = len(word.Text) >= minLength && (word.Confidence < minConfidence || shapes.Opaque(word.Text))
			shapes.FindGenerated(word.Text, func(shapes.Value) { hidden[i] = true })
		}
		for i, word := range line {
			besideHidden := i > 0 && hidden[i-1] || i+1 < len(line) && hidden[i+1]
			if hidden[i] || besideHidden && shapes.TokenLike(word.Text) {
				word.Text = redact.Marker
			}
			switch {
			case i == 0:
			case word.Bounds.Min.X-line[i-1].Bounds.Max.X > 2*word.Bounds.Dy():
				text.WriteByte('\t')
			default:
				text.WriteByte(' ')
			}
			text.WriteString(word.Text)
		}
		text.WriteByte('\n')
	}
	return text.String(), err
}
