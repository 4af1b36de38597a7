package browser

import (
	"context"
	"encoding/json"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/redact"
)

// lateDialog is how long after an action its answer to dialogs still holds.
const lateDialog = 10 * time.Second

// Answer is what an action says to a dialog. The zero value accepts an alert and dismisses the others.
type Answer struct {
	Accept bool
	Text   *string // for a prompt; nil keeps its default
	// Inherit keeps the last action's answer instead, if that still holds.
	Inherit bool
}

// dialogState decides how a tab's dialogs are answered.
type dialogState struct {
	acting   bool // an action is running
	answer   Answer
	used     bool      // a dialog has had the answer
	answerBy time.Time // until when the answer holds after its action
}

func (d *dialogState) begin(answer Answer) {
	if !answer.Inherit || !time.Now().Before(d.answerBy) {
		d.answer, d.used = answer, false
	}
	d.acting = true
}

// end ends the action. An answer that no dialog used holds a while longer, for one that opens late.
func (d *dialogState) end() {
	d.acting, d.answerBy = false, time.Time{}
	if !d.used {
		d.answerBy = time.Now().Add(lateDialog)
	}
}

// take returns the answer for a dialog of that type.
func (d *dialogState) take(kind string) Answer {
	if kind == "alert" || (!d.acting && !time.Now().Before(d.answerBy)) {
		return Answer{}
	}
	d.used, d.answerBy = true, time.Time{}
	return d.answer
}

func (t *Target) onDialog(p gjson.Result) {
	tab, kind := t.tab, p.Get("type").Str
	if tab.cast != nil {
		tab.cast.showDialog(t, &Dialog{kind, p.Get("message").Str, p.Get("defaultPrompt").Str})
		return
	}
	answer := tab.dialogs.take(kind)
	reply := proto.PageHandleJavaScriptDialog{
		Accept:     answer.Accept || kind == "alert" || (kind == "beforeunload" && tab.nav.byAgent),
		PromptText: p.Get("defaultPrompt").Str,
	}
	event := &Event{Kind: KindDialog, Type: kind, Text: p.Get("message").Str, Outcome: "dismissed"}
	if reply.Accept {
		event.Outcome = "accepted"
	} else if kind == "beforeunload" {
		tab.nav.endLoad(tab.main.ID)
	}
	if answer.Text != nil {
		reply.PromptText = *answer.Text
		t.learnPromptAnswer(event.Text, reply.PromptText)
	}
	t.Send(reply)
	t.session.events.record(event, t)
}

func (t *Target) learnPromptAnswer(question, answer string) {
	if t.session.engine.SensitiveField(redact.Field{Type: "text", Label: question}) {
		t.session.engine.Entered(t.origin, "prompt", answer)
	}
}

// Chooser is a file input whose file chooser was opened.
type Chooser struct {
	Document *Document
	Node     int
	Multiple bool
}

func (t *Target) onFileChooser(p gjson.Result) {
	t.tab.chooser = &Chooser{t.documentLocked(p.Get("frameId").Str), int(p.Get("backendNodeId").Int()), p.Get("mode").Str == "selectMultiple"}
}

// Chooser runs open, and returns the file input whose chooser it opened, or nil.
func (t *Tab) Chooser(ctx context.Context, in *Target, open func() error) (*Chooser, error) {
	if !t.session.interceptsChoosers() {
		in.Send(proto.PageSetInterceptFileChooserDialog{Enabled: true})
		defer in.Send(proto.PageSetInterceptFileChooserDialog{})
	}
	if err := open(); err != nil {
		return nil, err
	}
	var chooser *Chooser
	t.session.awaitFor(ctx, 2*time.Second, func() bool {
		chooser = t.chooser
		return chooser != nil
	})
	return chooser, ctx.Err()
}

// interceptsChoosers is false where a person may be at the window: the file dialog is theirs.
func (s *Session) interceptsChoosers() bool {
	return !s.pool.options.ShowWindow && !s.IsPersons()
}

func (t *Target) onDrag(p gjson.Result) { t.tab.drag = p.Get("data") }

// Dragged returns the data of the HTML5 drag that the action started, or nil.
func (t *Tab) Dragged() *proto.InputDragData {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	var data proto.InputDragData
	if json.Unmarshal([]byte(t.drag.Raw), &data) != nil {
		return nil
	}
	return &data
}
