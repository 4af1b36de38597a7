package filetext

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"
)

// textParts are the members of a DOCX file that hold its text, after the body.
var textParts = regexp.MustCompile(`^word/(header\d*|footer\d*|footnotes|endnotes|comments)\.xml$`)

// readDOCX writes the document as HTML, whose headings and tables give its values their context.
func (r *reader) readDOCX(file File, archive *zip.Reader) error {
	if err := checkDocument(file, archive); err != nil {
		return err
	}
	var out strings.Builder
	for _, wanted := range []func(string) bool{func(name string) bool { return name == "word/document.xml" }, textParts.MatchString} {
		for _, f := range archive.File {
			if !wanted(f.Name) {
				continue
			}
			if f.UncompressedSize64 > maxDocument {
				return tooLarge("The document's text expands to more than", maxDocument)
			}
			var source bytes.Buffer
			if _, err := unpack(&source, f); err != nil {
				return err
			}
			if err := wordToHTML(&out, &source); err != nil {
				return damaged("DOCX document")
			}
		}
	}
	if out.Len() > maxText {
		return tooLarge("The document holds more text than", maxText)
	}
	return r.emit(HTML, out.String())
}

var (
	headingStyle = regexp.MustCompile(`(?i)^(?:heading|berschrift|titre|ttulo|titolo|kop) ?([1-6])$`)
	tableTags    = map[string]string{"tbl": "table", "tr": "tr", "tc": "td"}
)

// wordToHTML converts WordprocessingML. It keeps paragraphs, headings, list entries and tables.
func wordToHTML(out *strings.Builder, source io.Reader) error {
	var paragraph strings.Builder
	tag, inText, cells := "p", false, 0
	endParagraph := func() {
		switch {
		case paragraph.Len() == 0:
		case cells > 0:
			out.WriteString(paragraph.String() + " ")
		case tag == "li":
			out.WriteString("<ul><li>" + paragraph.String() + "</li></ul>")
		default:
			out.WriteString("<" + tag + ">" + paragraph.String() + "</" + tag + ">")
		}
		paragraph.Reset()
		tag = "p"
	}
	for decoder := xml.NewDecoder(source); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			if inText {
				paragraph.WriteString(html.EscapeString(string(token)))
			}
		case xml.StartElement:
			switch name := token.Name.Local; name {
			case "Fallback": // a second copy of a text box
				if err := decoder.Skip(); err != nil {
					return err
				}
			case "t":
				inText = true
			case "tab":
				paragraph.WriteString(" ")
			case "br", "cr":
				paragraph.WriteString("<br>")
			case "noBreakHyphen":
				paragraph.WriteString("-")
			case "numPr":
				if tag == "p" {
					tag = "li"
				}
			case "pStyle":
				if level := headingStyle.FindStringSubmatch(valueOf(token)); level != nil {
					tag = "h" + level[1]
				} else if valueOf(token) == "Title" {
					tag = "h1"
				}
			case "tbl", "tr", "tc":
				endParagraph()
				if out.WriteString("<" + tableTags[name] + ">"); name == "tc" {
					cells++
				}
			}
		case xml.EndElement:
			switch name := token.Name.Local; name {
			case "t":
				inText = false
			case "p":
				endParagraph()
			case "tbl", "tr", "tc":
				if out.WriteString("</" + tableTags[name] + ">"); name == "tc" {
					cells--
				}
			}
		}
	}
}

func valueOf(element xml.StartElement) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == "val" {
			return attribute.Value
		}
	}
	return ""
}
