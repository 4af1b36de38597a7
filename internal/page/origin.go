package page

import (
	"net/url"
	"strings"
)

// OriginOf returns the origin of a web URL, or "".
func OriginOf(address string) string {
	scheme, rest, ok := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if !ok || (scheme != "http" && scheme != "https") {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	u, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return ""
	}
	return scheme + "://" + u.Host
}
