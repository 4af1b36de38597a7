package harfile

import "strings"

// withoutRepeats spares an inspector the headers that it has left as they are before. Most headers of a file are repeats.
type withoutRepeats struct {
	inspector
	seen map[inspected]bool
}

type inspected struct {
	isHeader   bool
	name, text string
}

func skipRepeats(i inspector) inspector { return withoutRepeats{i, map[inspected]bool{}} }

func (r withoutRepeats) Header(name, value string) string {
	return r.once(inspected{true, name, value}, func() string { return r.inspector.Header(name, value) })
}

func (r withoutRepeats) Text(s string) string {
	return r.once(inspected{text: s}, func() string { return r.inspector.Text(s) })
}

func (r withoutRepeats) once(key inspected, inspect func() string) string {
	const maxSeen, maxLength = 4096, 1024
	if len(key.name)+len(key.text) > maxLength {
		return inspect()
	}
	if r.seen[key] {
		return key.text
	}
	clean := inspect()
	if clean == key.text {
		if len(r.seen) == maxSeen {
			clear(r.seen)
		}
		r.seen[inspected{key.isHeader, strings.Clone(key.name), strings.Clone(key.text)}] = true
	}
	return clean
}
