package record

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/redact"
)

// rawEntry writes an exchange as a HAR entry. Only what JSON cannot carry as it is has passed the firewall yet.
func rawEntry(x browser.Exchange, pass redact.Pass) harfile.Entry {
	address, _, _ := strings.Cut(x.URL, "#")
	version := httpVersion(x.Response.Get("protocol").Str)
	e := harfile.Entry{
		StartedDateTime: time.UnixMicro(int64(x.WallTime * 1e6)).UTC().Format("2006-01-02T15:04:05.000Z"),
		ResourceType:    strings.ToLower(x.Type), Error: x.Failure, Timings: timings(x),
		Request: harfile.Request{
			Method: x.Method, URL: address, HTTPVersion: version, Headers: headers(x.Headers), QueryString: query(address),
			Cookies: []harfile.Cookie{}, HeadersSize: -1, BodySize: -1,
		},
		Response: response(x, version),
	}
	for _, phase := range []float64{e.Timings.Blocked, e.Timings.DNS, e.Timings.Connect, e.Timings.Send, e.Timings.Wait, e.Timings.Receive} {
		e.Time = round(e.Time + max(0, phase))
	}
	for pair := range strings.SplitSeq(browser.Header(x.Headers, "cookie"), ";") {
		if pair = strings.TrimSpace(pair); pair != "" {
			e.Request.Cookies = append(e.Request.Cookies, cookie(pair))
		}
	}
	if x.Post != (browser.Body{}) {
		post := &harfile.PostData{MimeType: browser.Header(x.Headers, "content-type")}
		post.Text, post.Comment = text(x.Post, post.MimeType, pass)
		if e.Request.PostData = post; x.Post.Missing == "" {
			e.Request.BodySize = len(x.Post.Text)
		}
	}
	for _, m := range x.Messages {
		message := harfile.WebSocketMessage{Type: "receive", Time: x.WallTime + m.At - x.Started, Opcode: m.Opcode, Data: m.Body.Text}
		if m.Sent {
			message.Type = "send"
		}
		if m.Opcode != 1 {
			message.Data = base64.StdEncoding.EncodeToString([]byte(m.Body.Text))
		}
		if m.Body.Missing != "" {
			e.Comment = "A message was withheld: " + m.Body.Missing + "."
		}
		e.WebSocketMessages = append(e.WebSocketMessages, message)
	}
	if x.DroppedMessages > 0 {
		e.Comment = strings.TrimSpace(fmt.Sprintf("%s The first %d messages were dropped.", e.Comment, x.DroppedMessages))
	}
	switch {
	case x.Ended != 0 || x.Failure != "":
	case x.Incomplete != "":
		e.Comment = strings.TrimSpace(e.Comment + " The entry is incomplete: " + x.Incomplete + ".")
	case !x.Response.Exists() && !x.WireResponse.Exists():
		e.Comment = "No response has come yet."
	}
	return e
}

func withheld(reason string) string { return "Withheld by seawall: " + reason + "." }

// text returns a request's body. JSON would mangle bytes that are not UTF-8 before the firewall saw them.
func text(body browser.Body, mime string, pass redact.Pass) (text, comment string) {
	text, reason := body.Text, body.Missing
	if !utf8.ValidString(text) {
		text, reason = pass.RequestBody(mime, text)
	}
	if reason != "" {
		return "", withheld(reason)
	}
	return text, ""
}

func response(x browser.Exchange, version string) harfile.Response {
	sent, status := x.Response.Get("headers"), x.Response.Get("status")
	if x.WireResponse.Exists() {
		sent, status = x.WireResponse.Get("headers"), x.WireResponse.Get("statusCode")
	}
	r := harfile.Response{
		Status: int(status.Int()), StatusText: x.Response.Get("statusText").Str, HTTPVersion: version, Headers: headers(sent),
		Cookies: []harfile.Cookie{}, RedirectURL: x.RedirectURL, HeadersSize: -1, BodySize: -1,
		Content: harfile.Content{Size: x.Size, MimeType: cmp.Or(browser.Header(sent, "content-type"), x.Response.Get("mimeType").Str, "x-unknown"), Text: x.Body.Text},
	}
	if head := int(x.Response.Get("encodedDataLength").Int()); x.Transferred >= head && x.Transferred > 0 {
		r.BodySize = x.Transferred - head
	}
	if x.Body.Missing != "" {
		r.Content.Comment = withheld(x.Body.Missing)
	}
	if !utf8.ValidString(x.Body.Text) {
		r.Content.Text, r.Content.Encoding = base64.StdEncoding.EncodeToString([]byte(x.Body.Text)), "base64"
	}
	for _, h := range r.Headers {
		if strings.EqualFold(h.Name, "set-cookie") {
			r.Cookies = append(r.Cookies, setCookie(h.Value))
		}
	}
	return r
}

func httpVersion(protocol string) string {
	switch protocol {
	case "h2":
		return "HTTP/2.0"
	case "h3":
		return "HTTP/3.0"
	}
	return strings.ToUpper(cmp.Or(protocol, "http/1.1"))
}

// headers lists CDP's map of headers, in which newlines join the values of one name.
func headers(all gjson.Result) []harfile.NameValue {
	list := []harfile.NameValue{}
	all.ForEach(func(name, values gjson.Result) bool {
		for value := range strings.SplitSeq(values.Str, "\n") {
			list = append(list, harfile.NameValue{Name: name.Str, Value: value})
		}
		return true
	})
	return list
}

// query lists a URL's parameters in their order, which url.Values loses.
func query(address string) []harfile.NameValue {
	unescape := func(s string) string {
		if plain, err := url.QueryUnescape(s); err == nil && utf8.ValidString(plain) {
			return plain
		}
		return s
	}
	list := []harfile.NameValue{}
	_, all, _ := strings.Cut(address, "?")
	for pair := range strings.SplitSeq(all, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			list = append(list, harfile.NameValue{Name: unescape(name), Value: unescape(value)})
		}
	}
	return list
}

func cookie(pair string) harfile.Cookie {
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	return harfile.Cookie{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
}

func setCookie(line string) harfile.Cookie {
	pair, attributes, _ := strings.Cut(line, ";")
	c := cookie(pair)
	if parsed, err := http.ParseSetCookie("name=value;" + attributes); err == nil { // browsers take values that Go does not
		c.Path, c.Domain, c.HTTPOnly, c.Secure = parsed.Path, parsed.Domain, parsed.HttpOnly, parsed.Secure
		if !parsed.Expires.IsZero() {
			c.Expires = parsed.Expires.UTC().Format(time.RFC3339)
		}
	}
	return c
}

func round(ms float64) float64 { return math.Round(ms*1000) / 1000 }

// timings turns CDP's offsets from the start of the request into HAR's phases.
func timings(x browser.Exchange) harfile.Timings {
	t := harfile.Timings{Blocked: -1, DNS: -1, Connect: -1, SSL: -1}
	timing := x.Response.Get("timing")
	if !timing.Exists() {
		if x.Ended > 0 && x.Started > 0 {
			t.Wait = round(max(0, x.Ended-x.Started) * 1000)
		}
		return t
	}
	at := func(name string) float64 { return timing.Get(name).Num }
	span := func(from, to string) float64 {
		if at(from) < 0 {
			return -1
		}
		return round(max(0, at(to)-at(from)))
	}
	first := max(0, at("sendStart"))
	for _, name := range []string{"connectStart", "dnsStart"} {
		if at(name) >= 0 {
			first = min(first, at(name))
		}
	}
	t.Blocked = round(max(0, (at("requestTime")-x.Started)*1000) + first)
	t.DNS, t.Connect, t.SSL = span("dnsStart", "dnsEnd"), span("connectStart", "connectEnd"), span("sslStart", "sslEnd")
	t.Send, t.Wait = max(0, span("sendStart", "sendEnd")), max(0, span("sendEnd", "receiveHeadersEnd"))
	if x.Ended > 0 {
		t.Receive = round(max(0, (x.Ended-at("requestTime"))*1000-at("receiveHeadersEnd")))
	}
	return t
}
