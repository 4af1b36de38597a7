package shot

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/filetext"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A box over text leaves the text in a PDF. So the page itself is edited for the moment of printing,
// while its scripts are stopped and cannot see or save the edits. The PDF is then read back, as a check.

// Paper is the size of a sheet, in inches.
type Paper struct {
	Width, Height float64
	Landscape     bool
}

// Printout is a PDF that holds no secret.
type Printout struct {
	Data                       []byte
	Pages, Masked, Uninspected int
}

const printEventScript = `function (type) { dispatchEvent(new Event(type)) }`

var errUnsafe = fault.New(fault.Blocked, "A secret would show in the PDF in a place that cannot be masked, such as text that a print style sheet adds, so nothing was saved. Take a screenshot instead.")

// Print prints the tab's page.
func Print(ctx context.Context, tab *browser.Tab, paper Paper) (Printout, error) {
	switch {
	case filetext.OpenPDF == nil:
		return Printout{}, filetext.ErrNoPDFEngine
	case tab.ShowsPDF():
		return Printout{}, fault.New(fault.NotActionable, "The tab shows a PDF, whose secrets cannot be masked in a copy. Read it with browser_page_content.")
	}
	// The page prepares for printing first, so that what it adds is judged too.
	top := tab.Main().Document(tab.Main().ID)
	if _, err := top.Call(ctx, printEventScript, browser.Value("beforeprint")); err != nil {
		return Printout{}, err
	}
	printout, p, err := printFrozen(ctx, tab, paper)
	_, _ = top.Call(ctx, printEventScript, browser.Value("afterprint")) // the page may have gone on
	if err != nil {
		return Printout{}, err
	}
	if printout.Pages, err = checkPDF(ctx, printout.Data, p.Pass()); err != nil {
		return Printout{}, err
	}
	return printout, nil
}

func printFrozen(ctx context.Context, tab *browser.Tab, paper Paper) (Printout, *page.Page, error) {
	frames, commits := tab.Frames()
	frozen, thaw, err := tab.Freeze(ctx)
	if err != nil {
		return Printout{}, nil, err
	}
	defer thaw()
	top, edits := tab.Main().Document(tab.Main().ID), printEdits{frozen: frozen}
	_, _ = top.Call(ctx, saveScrollScript) // print styles may shorten the page
	// Printing runs the page's handlers even while the debugger holds it.
	setPrinting := func(media string) {
		for _, frame := range frames {
			frame.Send(proto.EmulationSetScriptExecutionDisabled{Value: media != ""})
			frame.Send(emulatedMedia{media})
		}
	}
	setPrinting("print")
	defer func() {
		// This must happen even if the call has run out of time.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		edits.undo(ctx)
		setPrinting("")
		_, _ = top.Call(ctx, restoreScrollScript) // the document may be gone
	}()

	p, err := read.ForPixels(ctx, tab)
	if err != nil {
		return Printout{}, nil, err
	}
	if err := edits.apply(ctx, p, tab.Session().Engine().Pictures()); err != nil {
		return Printout{}, nil, err
	}
	reply, err := tab.Main().Call(ctx, printToPDF{paper.Width, paper.Height, paper.Landscape, true, false, false})
	if cdp.Refused(err) {
		return Printout{}, nil, fault.New(fault.Unavailable, "The browser could not print this page. Take a screenshot instead.")
	}
	if err != nil {
		return Printout{}, nil, err
	}
	if _, now := tab.Frames(); now != commits { // a new document was not edited
		return Printout{}, nil, fault.New(fault.Timeout, "The page changed while it was printed, so nothing was saved. Wait for it to load, then try again.")
	}
	data, err := base64.StdEncoding.DecodeString(reply.Get("data").Str)
	return Printout{Data: data, Masked: edits.masked, Uninspected: edits.uninspected}, p, err
}

// These two requests must send their zero values, which rod's types leave out.
type (
	emulatedMedia struct {
		Media string `json:"media"`
	}
	printToPDF struct {
		PaperWidth  float64 `json:"paperWidth"`
		PaperHeight float64 `json:"paperHeight"`
		Landscape   bool    `json:"landscape"`
		Background  bool    `json:"printBackground"`
		// Tags and an outline would copy labels and headings to places that are not checked.
		Tagged  bool `json:"generateTaggedPDF"`
		Outline bool `json:"generateDocumentOutline"`
	}
)

func (emulatedMedia) ProtoReq() string { return "Emulation.setEmulatedMedia" }
func (printToPDF) ProtoReq() string    { return "Page.printToPDF" }

// checkPDF fails if the text or a link of a PDF holds a secret, and otherwise returns its number of pages.
func checkPDF(ctx context.Context, data []byte, pass redact.Pass) (pages int, err error) {
	document, err := filetext.OpenPDF(ctx, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err != nil {
		return 0, err
	}
	defer document.Close()
	for index := range document.PageCount() {
		text, err := document.Text(index)
		if err != nil {
			return 0, err
		}
		links, err := document.Links(index)
		if err != nil {
			return 0, err
		}
		for _, text := range append(links, text) {
			for _, span := range pass.Spans(text) {
				// A name beside a word proves nothing here, since the PDF joins text that the page keeps apart.
				if span.Kind != redact.KindPlace && span.Kind != redact.KindField || shapes.Generated(text[span.Start:span.End]) {
					return 0, errUnsafe
				}
			}
		}
	}
	return document.PageCount(), nil
}
