package browser

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html/charset"
)

// maxSmallScript is the size up to which every script is learned from. A site's
// configuration is usually small; its bundles are not.
const maxSmallScript = 64 << 10

// isData reports whether a script asked for the response, and so may use it before it is complete.
func (x *Exchange) isData() bool { return x.Type == "XHR" || x.Type == "Fetch" }

// isMessageStream reports whether the body comes as messages, each in an event of its own.
func (x *Exchange) isMessageStream() bool { return x.Type == "EventSource" || x.Type == "WebSocket" }

// mayHoldSecrets reports whether the response is of a kind from which pages get their credentials.
func (x *Exchange) mayHoldSecrets() bool {
	switch x.Type {
	case "XHR", "Fetch", "Document", "Other":
		return true
	case "Script":
		return x.Size <= maxSmallScript || !isPublic(Header(x.Response.Get("headers"), "cache-control"))
	}
	return false
}

// scriptVersion identifies the content of a large script, or is "" if the server gave no way to.
func (x *Exchange) scriptVersion() string {
	if x.Type != "Script" || x.Size <= maxSmallScript {
		return ""
	}
	etag := Header(x.Response.Get("headers"), "etag")
	if etag == "" || len(x.URL)+len(etag) > 1024 {
		return ""
	}
	return x.URL + " " + etag
}

var (
	sharedCaching  = regexp.MustCompile(`(?i)\b(public|immutable|(s-maxage|max-age)=0*[1-9])`)
	privateCaching = regexp.MustCompile(`(?i)\b(private|no-store)\b`)
	textType       = regexp.MustCompile(`(?i)^text/|json|[/+]xml|javascript|x-www-form-urlencoded|yaml`)
	binaryType     = regexp.MustCompile(`(?i)^(audio|video|font|image)/|wasm|zip|pdf`)
)

// isPublic reports whether a Cache-Control header lets shared caches keep a
// response, which says that every visitor gets the same one.
func isPublic(cacheControl string) bool {
	return sharedCaching.MatchString(cacheControl) && !privateCaching.MatchString(cacheControl)
}

func isText(mimeType string) bool { return textType.MatchString(mimeType) }

// isBinaryType is not the opposite of isText: application/octet-stream, for one, is neither.
func isBinaryType(mimeType string) bool { return binaryType.MatchString(mimeType) && !isText(mimeType) }

func (x *Exchange) mimeType() string { return x.Response.Get("mimeType").Str }

func (x *Exchange) isMedia() bool {
	return (x.Type == "Image" || x.Type == "Font" || x.Type == "Media") && !strings.Contains(x.mimeType(), "svg")
}

func decode(text string, isBase64 bool) string {
	if !isBase64 {
		return text
	}
	raw, _ := base64.StdEncoding.DecodeString(text) // the browser wrote it
	return string(raw)
}

// bodyOf returns the body in a reply to Network.getResponseBody.
func bodyOf(reply gjson.Result) string {
	return decode(reply.Get("body").Str, reply.Get("base64Encoded").Bool())
}

// toUTF8 converts a body from the charset of its response, unless the browser already has.
func toUTF8(body string, response gjson.Result) string {
	if encoding, name := charset.Lookup(response.Get("charset").Str); encoding != nil && name != "utf-8" && !utf8.ValidString(body) {
		body, _ = encoding.NewDecoder().String(body) // it replaces what it cannot decode
	}
	return body
}
