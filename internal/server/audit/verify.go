package audit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Summary describes a log whose chain holds.
type Summary struct {
	Records int
	// Head is the last record's hash. A copy kept elsewhere exposes a cut tail.
	Head string
	// Torn numbers the lines that a crash left incomplete.
	Torn []int
}

// BrokenError is the first place where the chain does not hold. It never quotes the log.
type BrokenError struct {
	Line   int
	Reason string
}

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the chain is broken at line %d: %s", e.Line, e.Reason)
}

const reasonNotRecord = "it is not an audit record"

// Verify checks a whole log. Its error is a *BrokenError, unless the log could
// not be read or has a newer format.
func Verify(r io.Reader) (Summary, error) {
	c, err := readChain(r)
	return c.Summary, err
}

// chain is the state of a log up to some line.
type chain struct {
	Summary
	openLine bool // the last line has no newline

	// The torn lines since the last record, which the next record must vouch for.
	tornDigest string
	tornFrom   int
}

func readChain(r io.Reader) (chain, error) {
	var c chain
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n, line, err := bufio.ScanLines(data, atEOF)
		if n > 0 {
			c.openLine = data[n-1] != '\n'
		}
		return n, line, err
	})
	number := 1
	for ; lines.Scan(); number++ {
		line := lines.Bytes()
		if number == 1 {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		if err := c.add(number, line); err != nil {
			return c, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return c, &BrokenError{number, "it is longer than any audit record"}
	case err != nil:
		return c, err
	case c.tornFrom != 0 && !c.openLine:
		// A crash leaves no newline, and the next writer adds one only with a record.
		return c, &BrokenError{c.tornFrom, reasonNotRecord}
	}
	return c, nil
}

func (c *chain) add(number int, line []byte) error {
	if len(line) == 0 {
		return nil
	}
	var e struct {
		Version int    `json:"version"`
		Seq     int    `json:"seq"`
		Torn    string `json:"torn"`
		Prev    string `json:"prev"`
	}
	err := json.Unmarshal(line, &e)
	if _, incomplete := errors.AsType[*json.SyntaxError](err); incomplete {
		return c.addTorn(number, line)
	}
	hash, intact := lineHash(line)
	switch {
	case e.Version > formatVersion:
		return fmt.Errorf("line %d has format version %d, and this seawall reads version %d; upgrade seawall", number, e.Version, formatVersion)
	case c.tornFrom != 0 && e.Torn != c.tornDigest:
		return &BrokenError{c.tornFrom, reasonNotRecord}
	case err != nil || e.Version != formatVersion:
		return &BrokenError{number, reasonNotRecord}
	case !intact:
		return &BrokenError{number, "its hash does not match, so the line was changed"}
	case e.Prev != c.Head || e.Seq != c.Records+1 || e.Torn != c.tornDigest:
		return &BrokenError{number, "it does not follow the line before, so lines were removed, added or reordered"}
	}
	c.advance(hash)
	return nil
}

func (c *chain) addTorn(number int, line []byte) error {
	if c.tornFrom == 0 {
		c.tornFrom = number
	}
	// A power cut can leave zeros. Anything else at the start is some other file.
	if c.Records == 0 && line[0] != '{' && line[0] != 0 {
		return &BrokenError{c.tornFrom, reasonNotRecord}
	}
	c.Torn = append(c.Torn, number)
	c.tornDigest = digest(append([]byte(c.tornDigest), line...))
	return nil
}

// advance moves past a record.
func (c *chain) advance(hash string) {
	c.Records++
	c.Head, c.tornDigest, c.tornFrom = hash, "", 0
}
