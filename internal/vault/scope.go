package vault

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// origin is a web origin in a form that == compares.
type origin struct {
	scheme, host string
	port         uint64
}

// String writes the origin as a browser does.
func (o origin) String() string {
	host := o.host
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if o.port != defaultPorts[o.scheme] {
		host += ":" + strconv.FormatUint(o.port, 10)
	}
	return o.scheme + "://" + host
}

// scope is an origin and the path segments under which a secret may be typed.
type scope struct {
	origin origin
	prefix []string
}

var (
	errOrigin    = errors.New("write it as https://host, with an optional port and path prefix")
	defaultPorts = map[string]uint64{"http": 80, "https": 443}
)

func parseScope(text string) (scope, error) {
	text = strings.TrimSpace(text)
	o, path, err := splitURL(text)
	switch {
	case strings.Contains(text, "*"):
		return scope{}, errors.New("wildcards are not allowed; list each origin, and a path covers all below it")
	case err != nil:
		return scope{}, err
	case strings.ContainsAny(text, "?#") || strings.Count(text, "@") > strings.Count(path, "@"):
		return scope{}, errors.New("it takes no user name, query or fragment")
	case o.scheme == "http" && !isLoopback(o.host):
		return scope{}, errors.New("plain http is allowed on loopback only; use https")
	}
	prefix := segments(path)
	for len(prefix) > 0 && prefix[len(prefix)-1] == "" {
		prefix = prefix[:len(prefix)-1]
	}
	return scope{o, prefix}, nil
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// splitURL returns an http or https URL's origin and its still escaped path. Only
// the origin goes through net/url, which refuses paths that browsers accept.
func splitURL(text string) (origin, string, error) {
	if i := strings.IndexAny(text, "?#"); i >= 0 {
		text = text[:i]
	}
	scheme, rest, _ := strings.Cut(strings.ReplaceAll(text, `\`, "/"), "://")
	authority, path, _ := strings.Cut(rest, "/")
	o := origin{scheme: strings.ToLower(scheme)}
	o.port = defaultPorts[o.scheme]
	u, err := url.Parse("//" + authority)
	if err != nil || o.port == 0 || u.Hostname() == "" {
		return origin{}, "", errOrigin
	}
	if u.Port() != "" {
		if o.port, err = strconv.ParseUint(u.Port(), 10, 16); err != nil {
			return origin{}, "", errOrigin
		}
	}
	o.host = u.Hostname()
	if addr, err := netip.ParseAddr(o.host); err == nil {
		o.host = addr.String()
	} else if !strings.ContainsFunc(o.host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		o.host = strings.ToLower(o.host)
	} else if o.host, err = idna.Lookup.ToASCII(o.host); err != nil {
		return origin{}, "", errOrigin
	}
	return o, path, nil
}

// segments splits a path, unescapes each segment and resolves the dot segments.
func segments(path string) []string {
	var out []string
	for segment := range strings.SplitSeq(path, "/") {
		if plain, err := url.PathUnescape(segment); err == nil {
			segment = plain
		}
		switch segment {
		case ".":
		case "..":
			out = out[:max(0, len(out)-1)]
		default:
			out = append(out, segment)
		}
	}
	return out
}

// bestScope returns the scope with the longest prefix that covers a URL, or nil.
func bestScope(scopes []scope, url string) (best *scope) {
	origin, path, err := splitURL(url)
	for i, sc := range scopes {
		if err == nil && sc.origin == origin && sc.covers(path) && (best == nil || len(sc.prefix) > len(best.prefix)) {
			best = &scopes[i]
		}
	}
	return best
}

// covers reports whether path is at or below the scope's prefix.
func (s scope) covers(path string) bool {
	if len(s.prefix) == 0 {
		return true
	}
	got := segments(path)
	return len(got) >= len(s.prefix) && slices.Equal(got[:len(s.prefix)], s.prefix) && !slices.ContainsFunc(got, hidesParent)
}

// hidesParent spots segments such as "..%2Fadmin" and "..;", which some servers
// read as a step up and out of the prefix.
func hidesParent(segment string) bool {
	separators := strings.NewReplacer(`\`, "/", ";", "/", "%2f", "/", "%5c", "/", "%2e", ".")
	return slices.Contains(strings.Split(separators.Replace(strings.ToLower(segment)), "/"), "..")
}
