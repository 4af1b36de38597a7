package harfile

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// The parts of an entry that groups are told apart by.
const (
	inURL            = "URL"
	inQuery          = "query"
	inRequestHeader  = "request header"
	inResponseHeader = "response header"
	inCookie         = "cookie"
	inRequestBody    = "request body"
	inResponseBody   = "response body"
	inPage           = "page"
	inCode           = "script or style sheet"
	inMessage        = "message"
	inOther          = "other field"
)

// area returns the part of the entry that a string is in.
func (w *walker) area(f field) string {
	key := func(i int) string {
		if i >= len(w.path) || w.path[i].key == absent {
			return ""
		}
		return w.key(w.path[i].key)
	}
	switch side, part := key(0), key(1); {
	case strings.HasSuffix(side, "Messages"):
		return inMessage
	case part == "cookies":
		return inCookie
	case side == "request":
		return cmp.Or(map[string]string{"url": inURL, "queryString": inQuery, "headers": inRequestHeader, "postData": inRequestBody}[part], inOther)
	case side == "response" && part == "headers":
		return inResponseHeader
	case f.mediaType == "":
		return inOther
	case strings.Contains(f.mediaType, "html"):
		return inPage
	case strings.Contains(f.mediaType, "script") || strings.Contains(f.mediaType, "css") || strings.Contains(f.mediaType, "svg"):
		return inCode
	}
	return inResponseBody
}

// look notes what was removed from a string, and what is left in it.
func (e *entrySurvey) look(w *walker, f field) {
	if len(f.removed) == 0 && f.name == "" && len(f.clean) < 6 {
		return
	}
	area := w.area(f)
	e.noteRemoved(w, f, area)
	switch {
	case area == inURL:
		path, _, _ := strings.Cut(f.clean, "?")
		e.noteLeft(w, f, inURL, "", 0, len(path))
		e.noteParameters(w, f, inQuery, min(len(path)+1, len(f.clean)))
	case f.mediaType == "application/x-www-form-urlencoded" && !strings.HasPrefix(f.clean, "{"):
		e.noteParameters(w, f, area, 0)
	case f.mediaType != "":
		e.noteLeft(w, f, area, "", 0, len(f.clean))
	case area == inQuery && e.hasQuery, area == inRequestBody && e.hasBody, area == inCookie:
	case area == inOther:
		if key := w.lastKey(); key == "title" || key == "comment" || key == "serverIPAddress" || harKeys[key] == "" {
			e.noteLeft(w, f, area, cmp.Or(f.name, key), 0, len(f.clean))
		}
	case f.name != "" && !repeatsURL[strings.ToLower(f.name)]:
		e.noteLeft(w, f, area, f.name, 0, len(f.clean))
	}
}

func (w *walker) lastKey() string {
	for _, s := range slices.Backward(w.path) {
		if s.key != absent {
			return w.key(s.key)
		}
	}
	return ""
}

// noteParameters looks at each parameter of the query or form that starts at an offset.
func (e *entrySurvey) noteParameters(w *walker, f field, area string, from int) {
	for parameter := range strings.SplitSeq(f.clean[from:], "&") {
		if name, _, ok := strings.Cut(parameter, "="); ok {
			e.noteLeft(w, f, area, unescape(name), from+len(name)+1, from+len(parameter))
		} else {
			e.noteLeft(w, f, area, "", from, from+len(parameter))
		}
		from += len(parameter) + 1
	}
}

// noteLeft looks at f.clean[from:to], which stands under a name, or under none.
func (e *entrySurvey) noteLeft(w *walker, f field, area, name string, from, to int) {
	text := f.clean[from:to]
	found := e.search(text, name, area)
	if len(found) == 0 && name != "" && area != inOther && isUnknown(area, name, text) {
		kind := KindParameter
		if area == inRequestHeader || area == inResponseHeader {
			kind = KindHeader
		}
		found = []redact.Span{{End: len(text), Finding: redact.Finding{Kind: redact.Kind(kind)}}}
	}
	for _, span := range found {
		key := groupKey{kind: string(span.Kind), area: area, name: cmp.Or(name, span.Name), rule: span.Rule}
		switch area {
		case inCode:
			key.name = ""
		case inRequestHeader, inResponseHeader:
			key.name = strings.ToLower(key.name)
		}
		if key.name = w.label(key.name); len(redact.OpaqueValues(key.name)) > 0 {
			key.name = ""
		}
		start, end := from+span.Start, from+span.End
		e.note(key, f.clean[start:end], func() Sample { return e.sample(w, f, key.name, f.clean[start:end], start, end) })
	}
}

// search returns the opaque values and the personal data in a text.
func (e *entrySurvey) search(text, name, area string) []redact.Span {
	const minRemembered = 256
	if len(text) < 4 || area == inResponseHeader && routineHeaders[strings.ToLower(name)] || area == inRequestHeader && plainHeaders[strings.ToLower(name)] {
		return nil
	}
	key := maphash.Comparable(hashSeed, [3]string{text, name, area})
	if known, ok := e.searched.Load(key); ok {
		return known.([]redact.Span)
	}
	found := redact.OpaqueValues(text)
	for i := range found {
		found[i].Kind, found[i].Name = KindOpaque, strings.Clone(found[i].Name)
	}
	if area != inCode && !e.engine.Policy().PersonalData {
		for _, span := range e.personal.PairSpans(name, text) {
			if isHost := span.Rule == "ip-address" && strings.HasSuffix(text[:span.Start], "//"); span.Kind == redact.KindPersonal && !isHost {
				found = append(found, span)
			}
		}
	}
	if len(text) >= minRemembered {
		e.searched.Store(key, found)
	}
	return found
}

func (e *entrySurvey) noteRemoved(w *walker, f field, area string) {
	done := 0
	for _, secret := range f.removed {
		start, end := redact.NextMarker(f.clean, done)
		done = end
		key := groupKey{kind: KindRemoved, area: area, name: w.label(unescape(secret.Name)), rule: secret.Rule}
		if area == inURL && key.name != "" {
			key.area = inQuery
		} else if secret.Rule == "cookie" {
			key.area = inCookie
		}
		e.note(key, secret.Value, func() Sample { return e.sample(w, f, key.name, secret.Text, start, end) })
	}
}

// sample describes f.clean[start:end], which stands for original.
func (e *entrySurvey) sample(w *walker, f field, name, original string, start, end int) Sample {
	const context = 60
	s := Sample{
		Entry: e.entry.Number, Place: w.place(), Name: name, Text: forReport(f.clean[start:end]),
		Before: strings.Clone(strings.ToValidUTF8(f.clean[max(0, start-context):start], "")),
		After:  strings.Clone(strings.ToValidUTF8(f.clean[end:min(len(f.clean), end+context)], "")),
	}
	offset := start
	if !strings.HasPrefix(f.raw[min(start, len(f.raw)):], original) {
		offset = strings.Index(f.raw, original)
	}
	if offset >= 0 && e.entry.Number > 0 {
		s.Location = Location{f.at, offset, len(original)}
	}
	return s
}

func isUnknown(area, name, value string) bool {
	name = strings.ToLower(name)
	if area == inRequestHeader || area == inResponseHeader {
		if plainHeaders[name] || routineHeaders[name] || standardHeaders[name] || strings.HasPrefix(name, "sec-") || strings.HasPrefix(name, "access-control-") {
			return false
		}
	} else if commonParameters[name] || strings.HasPrefix(name, "utm_") {
		return false
	}
	return len(value) > 4 && value != "false" && !redact.HasMarker(value)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// repeatsURL are the headers whose value is an entry's own address, which is looked at there.
	repeatsURL = wordSet(`:path :authority host origin`)
	// plainHeaders say nothing of a person or a session.
	plainHeaders = wordSet(`:method :scheme :status accept accept-charset accept-encoding accept-language cache-control connection content-length
		content-type dnt if-modified-since if-none-match if-range pragma priority range te upgrade upgrade-insecure-requests user-agent x-requested-with
		sec-websocket-key sec-ch-ua sec-ch-ua-full-version sec-ch-ua-full-version-list sec-ch-ua-platform-version traceparent tracestate sentry-trace`)
	// routineHeaders are those of servers and caches, whose ids give no access.
	routineHeaders = wordSet(`accept-ch accept-ranges age alt-svc cache-control cf-cache-status cf-ray connection content-encoding content-language
		content-length content-md5 content-range content-security-policy content-security-policy-report-only content-type cross-origin-embedder-policy
		cross-origin-opener-policy cross-origin-resource-policy date etag expect-ct expires keep-alive last-modified nel origin-agent-cluster p3p
		permissions-policy pragma public-key-pins referrer-policy report-to reporting-endpoints sec-websocket-accept server server-timing status strict-transport-security
		timing-allow-origin transfer-encoding vary via x-amz-cf-id x-amz-cf-pop x-amz-id-2 x-amz-request-id x-amz-server-side-encryption x-amz-version-id
		x-amzn-requestid x-amzn-trace-id x-azure-ref x-cache x-cache-hits x-content-type-options x-correlation-id x-dns-prefetch-control x-download-options
		x-fastly-request-id x-fb-debug x-frame-options x-github-request-id x-goog-hash x-guploader-uploadid x-permitted-cross-domain-policies x-powered-by
		x-request-id x-robots-tag x-runtime x-served-by x-timer x-ua-compatible x-varnish x-vercel-id x-xss-protection`)
	// standardHeaders are well known, but may hold anything.
	standardHeaders  = wordSet(`authorization content-disposition content-location cookie link location referer refresh set-cookie www-authenticate`)
	commonParameters = wordSet(`_ callback cb dir family format h height hl lang limit locale offset order page per_page size sort t ts type v ver version w width`)
)
