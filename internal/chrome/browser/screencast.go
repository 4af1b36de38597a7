package browser

import (
	"encoding/base64"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
)

// Frame is a raw picture of a tab's viewport, and that viewport's size in the window's pixels (see Zoom).
type Frame struct {
	JPEG          []byte
	Width, Height float64
	Dialog        *Dialog // nil unless the page waits for an answer
}

// Dialog is an alert, confirm, prompt or beforeunload dialog, which a picture does not show.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default"`
}

// screencast is the state of a tab that a person is using.
type screencast struct {
	show  func(Frame)
	last  Frame
	asker *Target // the frame whose dialog is open
}

// Cast passes each new picture of the tab to show, unmasked, until stop is called.
// show runs with the session locked, so it must not wait.
func (t *Tab) Cast(show func(Frame)) (stop func()) {
	t.session.update(func() { t.cast = &screencast{show: show} })
	t.main.Send(proto.PageBringToFront{})
	t.main.Send(proto.PageStartScreencast{Format: "jpeg", Quality: new(70), MaxWidth: new(1600), MaxHeight: new(1600)})
	return func() {
		t.AnswerDialog(false, "")
		t.session.update(func() { t.cast = nil })
		t.main.Send(proto.PageStopScreencast{})
	}
}

func (t *Target) onScreencastFrame(p gjson.Result) {
	t.Send(proto.PageScreencastFrameAck{SessionID: int(p.Get("sessionId").Int())})
	cast := t.tab.cast
	if picture, err := base64.StdEncoding.DecodeString(p.Get("data").Str); err == nil && cast != nil {
		cast.last = Frame{picture, p.Get("metadata.deviceWidth").Num, p.Get("metadata.deviceHeight").Num, cast.last.Dialog}
		cast.show(cast.last)
	}
}

func (c *screencast) showDialog(asker *Target, dialog *Dialog) {
	c.asker, c.last.Dialog = asker, dialog
	c.show(c.last)
}

// AnswerDialog answers the dialog that a screencast shows, if there is one.
func (t *Tab) AnswerDialog(accept bool, text string) {
	t.session.update(func() {
		if cast := t.cast; cast != nil && cast.asker != nil {
			cast.asker.learnPromptAnswer(cast.last.Dialog.Message, text)
			cast.asker.Send(proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text})
			cast.showDialog(nil, nil)
		}
	})
}
