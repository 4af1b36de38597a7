package browser

import (
	"context"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
	"golang.org/x/net/html/charset"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// maxScript bounds the scripts that are read just to learn from. A site's
// configuration is small; its bundles are not.
const maxScript = 64 << 10

// Why a body is missing from a capture.
const (
	tooLarge    = "too large to inspect"
	isBinary    = "binary"
	unavailable = "the browser did not keep it"
)

func decode(text string, isBase64 bool) string {
	if !isBase64 {
		return text
	}
	raw, _ := base64.StdEncoding.DecodeString(text) // the browser wrote it
	return string(raw)
}

func (t *Target) readPost(r *request, sent gjson.Result) {
	s, x, origin := t.session, r.last(), r.origin
	learn := func(body string) { s.engine.Learner(origin).RequestBody(Header(x.Headers, "content-type"), body) }
	var body strings.Builder
	parts := sent.Get("postDataEntries").Array()
	whole := len(parts) > 0
	for _, part := range parts {
		whole = whole && part.Get("bytes").Exists() // not so for a file or blob
		body.WriteString(decode(part.Get("bytes").Str, true))
	}
	learn(body.String())
	x.keep(&x.Post, body.String())
	if whole {
		return
	}
	reply := t.Send(proto.NetworkGetRequestPostData{RequestID: proto.NetworkRequestID(r.id)})
	s.study(func(ctx context.Context) {
		post, err := reply.Wait(ctx)
		text := decode(post.Get("postData").Str, post.Get("base64Encoded").Bool())
		learn(text)
		s.update(func() {
			if err == nil {
				x.keep(&x.Post, text)
			} else if x.Post.Text == "" {
				x.Post.Missing = unavailable
			}
		})
	})
}

// teaches reports whether a response is one from which pages get their credentials.
func (x *Exchange) teaches() bool {
	switch x.Type {
	case "XHR", "Fetch", "Document", "Other":
		return true
	}
	return x.Type == "Script" && x.Size <= maxScript
}

func (x *Exchange) wantsBody() bool { return x.capture != nil && x.capture.bodies }

// isData reports whether a script asked for the response, and so may use it before it has all come.
func (x *Exchange) isData() bool { return x.Type == "XHR" || x.Type == "Fetch" }

// readBody learns from a response that has ended, and keeps it for a capture.
func (t *Target) readBody(r *request) {
	s, x, origin := t.session, r.last(), r.origin
	mime := x.Response.Get("mimeType").Str
	switch {
	case x.Type == "EventSource" || x.Type == "Preflight" || (!x.teaches() && !x.wantsBody()):
		return
	case x.Size > MaxBody:
		s.learnStream(r)
		x.Body, r.stream = Body{Missing: tooLarge}, stream{done: true}
		return
	case (x.Type == "Image" || x.Type == "Font" || x.Type == "Media") && !strings.Contains(mime, "svg"):
		if x.wantsBody() {
			x.Body = Body{Missing: isBinary}
		}
		return
	}
	streamed := string(r.stream.data)
	r.stream = stream{done: true}
	encoding, name := charset.Lookup(x.Response.Get("charset").Str)
	var replies []*cdp.Reply
	if x.Size == 0 || len(streamed) != x.Size {
		ask := proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(r.id)}
		replies = append(replies, t.Send(ask))
		if t.tab != nil && t.tab.main != t { // the tab's copy outlives a frame or a worker
			replies = append(replies, t.tab.main.Send(ask))
		}
	}
	s.study(func(ctx context.Context) {
		text := streamed
		for _, reply := range replies {
			if body, err := reply.Wait(ctx); err == nil {
				text = decode(body.Get("body").Str, body.Get("base64Encoded").Bool())
				break
			}
		}
		if encoding != nil && name != "utf-8" && !utf8.ValidString(text) {
			text, _ = encoding.NewDecoder().String(text) // it replaces what it cannot decode
		}
		s.engine.Learner(origin).ResponseBody(mime, text)
		s.update(func() {
			if !x.wantsBody() {
				return
			}
			if x.keep(&x.Body, text); text == "" && x.Size > 0 {
				x.Body.Missing = unavailable
			}
		})
	})
}

// stream is the part of an unfinished response that the page has had so far.
type stream struct {
	asked   *cdp.Reply // holds what came before the browser began to pass the pieces on
	done    bool
	data    []byte
	learned int // how much of data
}

// streamOverlap is read again with each new piece, so that a value cut by a piece's end is found.
const streamOverlap = 16 << 10

// follow has the browser pass on a response's pieces, and hand over those that came before it was asked.
func (t *Target) follow(r *request) {
	r.stream.asked = t.Send(proto.NetworkStreamResourceContent{RequestID: proto.NetworkRequestID(r.id)})
}

func (t *Target) onData(p gjson.Result) {
	r := t.known(p)
	if r == nil {
		return
	}
	r.last().Size += int(p.Get("dataLength").Int())
	if data := p.Get("data").Str; data != "" && !r.stream.done {
		r.stream.data = append(r.stream.data, decode(data, true)...)
		if len(r.stream.data) > MaxBody {
			t.session.learnStream(r)
		}
	}
}

// learnStreams catches up with the responses that are still coming.
func (s *Session) learnStreams() {
	for r := range s.requests.open {
		x := r.last()
		if r.stale() {
			// Its end may never be told, though the page, frame or worker that is gone passed it on.
			if delete(s.requests.open, r); x.isData() {
				r.target.readBody(r)
			}
			continue
		}
		if x.Size == 0 || !x.isData() {
			continue
		}
		s.learnStream(r)
		reply := r.stream.asked
		if reply == nil || len(r.stream.data) >= x.Size {
			continue
		}
		r.stream.asked = nil
		s.study(func(ctx context.Context) {
			earlier, _ := reply.Wait(ctx) // refused if it has finished meanwhile, and then readBody has it
			s.update(func() {
				if !r.stream.done {
					r.stream.data = append([]byte(decode(earlier.Get("bufferedData").Str, true)), r.stream.data...)
					r.stream.learned = 0
					s.learnStream(r)
				}
			})
		})
	}
}

func (s *Session) learnStream(r *request) {
	x, st := r.last(), &r.stream
	if st.learned == len(st.data) {
		return
	}
	s.engine.Learner(r.origin).ResponseBody(x.Response.Get("mimeType").Str, string(st.data[max(0, st.learned-streamOverlap):]))
	if len(st.data) > MaxBody {
		st.data = append([]byte(nil), st.data[len(st.data)-streamOverlap:]...)
	}
	st.learned = len(st.data)
}

func (t *Target) onServerEvent(p gjson.Result) {
	data, r := p.Get("data").Str, t.known(p)
	t.session.engine.Learner(t.origin).ResponseBody("", data)
	if r == nil || !r.last().wantsBody() || r.last().Body.Missing != "" {
		return
	}
	x := r.last()
	event := "event: " + p.Get("eventName").Str + "\ndata: " + strings.ReplaceAll(data, "\n", "\ndata: ") + "\n\n"
	if len(r.stream.data)+len(event) > MaxBody {
		x.Body.Missing, r.stream.data = tooLarge, nil
		return
	}
	r.stream.data = append(r.stream.data, event...)
	x.grow(len(event))
}
