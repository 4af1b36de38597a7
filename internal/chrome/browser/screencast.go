package browser

import (
	"encoding/base64"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
)

// Frame is a raw picture of a tab's viewport, and that viewport's size in CSS pixels.
type Frame struct {
	JPEG          []byte
	Width, Height float64
}

// Cast passes each new picture of the tab to show, unmasked, until stop is called.
// show runs with the session locked, so it must not wait.
func (t *Tab) Cast(show func(Frame)) (stop func()) {
	t.session.update(func() { t.main.showFrame = show })
	t.main.Send(proto.PageBringToFront{})
	t.main.Send(proto.PageStartScreencast{Format: "jpeg", Quality: new(70), MaxWidth: new(1600), MaxHeight: new(1600)})
	return func() {
		t.session.update(func() { t.main.showFrame = nil })
		t.main.Send(proto.PageStopScreencast{})
	}
}

func (t *Target) onScreencastFrame(p gjson.Result) {
	t.Send(proto.PageScreencastFrameAck{SessionID: int(p.Get("sessionId").Int())})
	if picture, err := base64.StdEncoding.DecodeString(p.Get("data").Str); err == nil && t.showFrame != nil {
		t.showFrame(Frame{picture, p.Get("metadata.deviceWidth").Num, p.Get("metadata.deviceHeight").Num})
	}
}
