// Package ocr reads the text in an image with the tesseract program.
// The image goes through a pipe and never touches the disk.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNotInstalled means that tesseract is not on the PATH.
var ErrNotInstalled = errors.New("tesseract is not installed")

// running holds a token for each process, which uses one core.
var running = make(chan struct{}, runtime.GOMAXPROCS(0))

// Word is a word as tesseract read it.
type Word struct {
	Text       string
	Bounds     image.Rectangle
	Confidence float64 // from 0 to 100
}

// Read returns the lines of dark text on a light image, from the top, each with its words from the left.
func Read(ctx context.Context, gray *image.Gray) ([][]Word, error) {
	select {
	case running <- struct{}{}:
		defer func() { <-running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Page segmentation mode 11 looks for scattered text. The dictionaries would turn a token into words.
	cmd := exec.CommandContext(ctx, "tesseract", "stdin", "stdout", "--dpi", "200", "--psm", "11", "-c", "tessedit_create_tsv=1",
		"-c", "load_system_dawg=0", "-c", "load_freq_dawg=0", "-c", "tessedit_do_invert=0")
	header := fmt.Sprintf("P5\n%d %d\n255\n", gray.Stride, gray.Rect.Dy())
	cmd.Stdin = io.MultiReader(strings.NewReader(header), bytes.NewReader(gray.Pix))
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "OMP_THREAD_LIMIT=1"), time.Second
	table, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNotInstalled
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("tesseract failed: %w", err)
	}
	words, err := parseTSV(string(table))
	return intoLines(words), err
}

// Check reports why Read cannot work on this machine, if it cannot.
func Check(ctx context.Context) error {
	_, err := Read(ctx, image.NewGray(image.Rect(0, 0, 64, 64)))
	return err
}

var errBadOutput = errors.New("tesseract did not print a table of words")

// parseTSV reads tesseract's table, whose last columns are left, top, width, height, conf and text.
func parseTSV(table string) (words []Word, err error) {
	const columns = 12
	header, rows, _ := strings.Cut(table, "\n")
	if !strings.HasPrefix(header, "level\t") {
		return nil, errBadOutput
	}
	for row := range strings.Lines(rows) {
		cells := strings.SplitN(strings.TrimRight(row, "\r\n"), "\t", columns)
		if len(cells) < columns || strings.TrimSpace(cells[11]) == "" {
			continue // a block or a line
		}
		var n [5]float64
		for i := range n {
			if n[i], err = strconv.ParseFloat(cells[6+i], 64); err != nil {
				return nil, errBadOutput
			}
		}
		words = append(words, Word{strings.TrimSpace(cells[11]), image.Rect(int(n[0]), int(n[1]), int(n[0]+n[2]), int(n[1]+n[3])), n[4]})
	}
	return words, nil
}

// intoLines groups words by their height on the image, since tesseract breaks a line at every wide gap.
func intoLines(words []Word) (lines [][]Word) {
	middle := func(w Word) int { return (w.Bounds.Min.Y + w.Bounds.Max.Y) / 2 }
	slices.SortStableFunc(words, func(a, b Word) int { return middle(a) - middle(b) })
	for len(words) > 0 {
		n := 1
		for n < len(words) && middle(words[n]) <= words[0].Bounds.Max.Y && words[n].Bounds.Min.Y <= middle(words[0]) {
			n++
		}
		slices.SortStableFunc(words[:n], func(a, b Word) int { return a.Bounds.Min.X - b.Bounds.Min.X })
		lines, words = append(lines, words[:n:n]), words[n:]
	}
	return lines
}
