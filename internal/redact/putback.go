package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/fault"
)

// PutBack returns text that is to be typed on the origin, with the value of
// each [HIDDEN:n] in its place. It refuses a value that was not seen on that
// origin, and one that has turned out to be a secret. [REDACTED] stays as it is.
func (e *Engine) PutBack(text, origin string) (string, error) {
	text, used, err := e.expand(text, func(_ string, h handle) string { return h.value })
	if err == nil {
		err = e.permit(used, origin)
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

// PutBackInURL is PutBack for a URL. The origin is the one that originOf gives
// for the finished URL, since a handle may be part of the host.
func (e *Engine) PutBackInURL(address string, originOf func(address string) string) (string, error) {
	address, used, err := e.expand(address, func(before string, h handle) string {
		switch {
		case strings.Contains(before, "?") || h.escaped:
			return strings.ReplaceAll(url.QueryEscape(h.value), "+", "%20")
		case strings.ContainsAny(h.value, "%?# "):
			return url.PathEscape(h.value)
		}
		return h.value
	})
	if err == nil {
		err = e.permit(used, originOf(address))
	}
	if err != nil {
		return "", err
	}
	return address, nil
}

// CheckHandles returns the error of PutBack unless each handle in text may be used on one of the origins.
// It is for a selector, which is matched against the redacted page and so needs no value.
func (p Pass) CheckHandles(text string, origins []string) error {
	_, used, err := p.engine.expand(text, func(string, handle) string { return "" })
	for _, h := range used {
		if !slices.ContainsFunc(origins, func(origin string) bool { return slices.Contains(h.origins, origin) }) {
			return errElsewhere(h)
		}
	}
	return err
}

// expand replaces each handle in text by what spell makes of it, given the text before it.
func (e *Engine) expand(text string, spell func(before string, h handle) string) (expanded string, used []handle, err error) {
	if !e.Strict() {
		return text, nil, nil
	}
	var out strings.Builder
	done := 0
	eachHandle(text, func(start, end, number int) {
		if err != nil {
			return
		}
		var h handle
		if h, err = e.lookUp(number); err == nil && out.Len() > maxKeptBytes {
			err = fault.New(fault.Limit, "The input is too long once its hidden values are put back.")
		}
		out.WriteString(text[done:start])
		out.WriteString(spell(text[:start], h))
		used, done = append(used, h), end
	})
	if err != nil {
		return "", nil, err
	}
	return out.String() + text[done:], used, nil
}

// lookUp returns a copy of a handle's entry, if its value is kept and is no secret.
func (e *Engine) lookUp(number int) (h handle, err error) {
	t := &e.handles
	t.mu.Lock()
	if entry := t.byNumber[number]; entry != nil {
		h = *entry
	}
	t.mu.Unlock()
	secrets := e.Pass(Options{}).SecretsOnly()
	switch {
	case h.number == 0:
		err = fault.New(fault.InvalidArguments, "%s stands for no value in this session. Copy the handle from a fresh snapshot.", handleText(number))
	case h.secret || secrets.Text(h.value) != h.value:
		err = fault.New(fault.Blocked, "%s has turned out to be a secret, and a secret is never put back. Follow a link by clicking its ref.", handleText(number))
	case h.value == "":
		err = fault.New(fault.Blocked, "%s cannot be put back: it was not seen on a web page, or is past the limits on hidden values. Follow a link by clicking its ref.", handleText(number))
	}
	return h, err
}

// permit checks that the values were all seen on the origin, which is about to be given them.
func (e *Engine) permit(used []handle, origin string) error {
	for _, h := range used {
		if !slices.Contains(h.origins, origin) {
			return errElsewhere(h)
		}
	}
	t := &e.handles
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, h := range used {
		if !t.watchFragmentsLocked(t.byNumber[h.number]) {
			return fault.New(fault.Limit, "This session has put back as many hidden values as it can keep track of. Open a new session.")
		}
	}
	return nil
}

func errElsewhere(h handle) error {
	return fault.New(fault.Blocked, "%s can be used only on the origin where it was seen: %s. To follow a link to another origin, click its ref.",
		handleText(h.number), strings.Join(h.origins, ", "))
}

// HasHandle reports whether s holds a [HIDDEN:n] that PutBack would act on. At the standard level it never does.
func (e *Engine) HasHandle(s string) (found bool) {
	if e.Strict() {
		eachHandle(s, func(int, int, int) { found = true })
	}
	return found
}
