package harfile

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/redact"
)

// inspectRaw shows each string of one entry of a file to look.
func inspectRaw(file []byte, entry int, look func(w *walker, f field)) error {
	errFound := errors.New("found")
	err := split(asUTF8(bytes.NewReader(file)), MaxEntrySize, func(p piece) error {
		if p.entry != entry || entry < 1 {
			return nil
		}
		engine, _ := redact.New(redact.Policy{}) // the policy is valid
		w := &walker{inspect: engine.Pass(redact.Options{})}
		w.observer = func(f field) { look(w, f) }
		w.walk(p.json)
		return errFound
	})
	if errors.Is(err, errFound) {
		return nil
	}
	return cmp.Or(err, errors.New("the file has no such entry"))
}

// Original returns the text at a location of a raw file. It may be a secret.
func Original(file []byte, entry int, at Location) (text string, err error) {
	err = inspectRaw(file, entry, func(_ *walker, f field) {
		if f.at == at.Index && at.Offset >= 0 && at.Offset <= len(f.raw) && at.Length > 0 && at.Length <= len(f.raw)-at.Offset {
			text = f.raw[at.Offset:][:at.Length]
		}
	})
	if err == nil && text == "" {
		err = errors.New("the entry has no such value")
	}
	return text, err
}

// Locate returns the first location of a text in an entry of a raw file.
func Locate(file []byte, entry int, text string) (at Location, err error) {
	err = inspectRaw(file, entry, func(_ *walker, f field) {
		if offset := strings.Index(f.raw, text); offset >= 0 && at.Length == 0 {
			at = Location{f.at, offset, len(text)}
		}
	})
	if err == nil && at.Length == 0 {
		err = errors.New("the entry has no such text; select a piece of one value, with no marker in it")
	}
	return at, err
}

// Part is one string of an entry.
type Part struct {
	Area string `json:"area"`
	Name string `json:"name"`
	Text string `json:"text"`
}

// Parts returns the URL, headers and bodies of an entry of a redacted file, the bodies decoded.
func Parts(file []byte, entry int) (parts []Part, err error) {
	const maxText = 1 << 20
	err = inspectRaw(file, entry, func(w *walker, f field) {
		area, key := w.area(f), w.lastKey()
		if f.name != "" || f.mediaType != "" || area == inURL || key == "comment" || harKeys[key] == "" && w.path[len(w.path)-1].key != f.at {
			parts = append(parts, Part{area, cmp.Or(f.name, f.mediaType, key), clip.Text(f.raw, maxText)})
		}
	})
	return parts, err
}

// Search returns the entries of a redacted file whose JSON holds a text, in any case.
func Search(file []byte, text string) (entries []int, err error) {
	escaped := quote(strings.ToLower(text))
	err = split(bytes.NewReader(file), MaxEntrySize, func(p piece) error {
		if p.entry > 0 && bytes.Contains(bytes.ToLower(p.json), escaped[1:len(escaped)-1]) {
			entries = append(entries, p.entry)
		}
		return nil
	})
	return entries, err
}
