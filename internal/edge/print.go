package edge

import (
	"net/url"

	"github.com/seawall/seawall/internal/redact"
)

// PrintableURL keeps the scheme and host of a configured URL, for fmt. Any other part may be a credential.
func PrintableURL(address string) string {
	u, err := url.Parse(address)
	switch {
	case address == "":
		return ""
	case err != nil || u.Host == "":
		return redact.Marker
	}
	site := u.Scheme + "://" + u.Host
	if address == site {
		return site
	}
	return site + "/" + redact.Marker
}
