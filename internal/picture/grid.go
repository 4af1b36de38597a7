package picture

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxGridSide is the side of the largest QR code, with a border, at two characters for a module.
const maxGridSide = 400

// gridCodes searches rows of modules, each of which is `stretch` cells wide.
func gridCodes(rows [][]bool, stretch int) []Code {
	const scale = 4
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if len(rows) < MinModules || width < MinModules*stretch || max(width, len(rows)) > maxGridSide {
		return nil
	}
	return codesIn(width*scale/stretch, len(rows)*scale, func(x, y int) bool {
		row, column := rows[y/scale], x*stretch/scale
		return column < len(row) && row[column]
	})
}

// TableCodes returns the QR codes that an HTML table draws with empty cells of two styles.
func TableCodes(markup string) []Code {
	var rows [][]bool
	firstStyle := ""
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for tokens.Next() != html.ErrorToken {
		switch tag := tokens.Token(); {
		case tag.Type == html.TextToken && strings.TrimSpace(tag.Data) != "":
			return nil
		case tag.Type == html.EndTagToken:
		case tag.Data == "tr":
			rows = append(rows, nil)
		case tag.Data == "td" && len(rows) > 0:
			attrs := attributes(tag.Attr)
			style := attrs.get("class") + ";" + attrs.get("style") + ";" + attrs.get("bgcolor")
			firstStyle = cmp.Or(firstStyle, style)
			span, _ := strconv.Atoi(attrs.get("colspan"))
			for range min(max(span, 1), maxGridSide) {
				rows[len(rows)-1] = append(rows[len(rows)-1], style == firstStyle)
			}
		}
	}
	return gridCodes(rows, 1)
}

const blocks = "█▀▄░"

// BlockArt visits each stretch of s that has enough lines of block characters to
// be a QR code, as terminals print one, with the codes in it.
func BlockArt(s string, visit func(start, end int, codes []Code)) {
	const minLines = (MinModules + 1) / 2
	for from := 0; ; {
		found := strings.Index(s[from:], "█")
		if found < 0 {
			return
		}
		start := len(strings.TrimRight(s[:from+found], blocks+" \u00a0\r\n"))
		end := len(s) - len(strings.TrimLeft(s[from+found:], blocks+" \u00a0\r\n"))
		if art := s[start:end]; strings.Count(art, "\n") >= minLines-1 {
			first, last := strings.IndexAny(art, blocks), strings.LastIndexAny(art, blocks)+len("█")
			visit(start+first, start+last, blockCodes(art))
		}
		from = end
	}
}

func blockCodes(art string) []Code {
	halves := strings.ContainsAny(art, "▀▄")
	var rows [][]bool
	for line := range strings.Lines(strings.Trim(art, "\r\n")) {
		var upper, lower []bool
		for _, r := range strings.TrimRight(line, "\r\n") {
			upper, lower = append(upper, r == '█' || r == '▀'), append(lower, r == '█' || r == '▄')
		}
		if rows = append(rows, upper); halves {
			rows = append(rows, lower)
		}
	}
	if codes := gridCodes(rows, 2); !halves && len(codes) > 0 {
		return codes
	}
	return gridCodes(rows, 1)
}
