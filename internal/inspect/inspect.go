// Package inspect puts a file through the firewall. It learns from all of the file's text
// first, and keeps that text on disk in parts, each of which is redacted when it is asked for.
package inspect

import (
	"context"
	"os"
	"strings"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/filetext"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

var errFlooded = fault.New(fault.Limit, "The file holds more secrets than can be remembered, so it is withheld. Export a smaller part of it, or leave out its columns of credentials.")

// Document is a file whose secrets the firewall has learned.
type Document struct {
	MediaType string

	engine       *redact.Engine
	title        string
	spool        *os.File // the parts' raw text
	parts        []part
	hasPasswords bool // in the fields of a form
}

type part struct {
	format       filetext.Format
	offset, size int64
}

func contentType(format filetext.Format) string {
	if format == filetext.HTML {
		return "text/html"
	}
	return "text/plain"
}

// Open reads a file. title is the name of what is read: the file's, or that of its member.
func Open(ctx context.Context, engine *redact.Engine, file filetext.File, title string, options filetext.Options) (*Document, error) {
	spool, err := os.CreateTemp(options.TempDir, ".text-")
	if err != nil {
		return nil, err
	}
	d := &Document{engine: engine, title: title, spool: spool}
	// A file has a quota of its own, so that a large export does not get its site withheld.
	origin := "file:" + file.Name + "/" + options.Member
	learner := engine.Learner(origin)
	options.Field = func(f filetext.Field) string {
		if f.Value == "" || !f.IsPassword && !engine.SensitiveName(f.Name) && !engine.SensitiveLabel(f.Label) {
			return f.Value
		}
		d.hasPasswords = true
		learner.Secret(f.Value)
		return redact.Marker
	}
	if engine.Pictures() == redact.PicturesInspect {
		options.ReadScan = readScan
	}
	var offset int64
	d.MediaType, err = filetext.Read(ctx, file, options, func(p filetext.Part) error {
		if learner.File(title, contentType(p.Format), p.Text); engine.Overflowed(origin) {
			return errFlooded
		}
		if p.Format == filetext.Unshown {
			return nil
		}
		size, err := spool.WriteString(p.Text)
		d.parts, offset = append(d.parts, part{p.Format, offset, int64(size)}), offset+int64(size)
		return err
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close removes the text from the disk.
func (d *Document) Close() {
	_ = d.spool.Close()
	_ = os.Remove(d.spool.Name())
}

// Parts is how many parts the text has. It is at least 1.
func (d *Document) Parts() int { return len(d.parts) }

// Part returns the redacted text of a part, counted from 0. onFinding is called for each value that it replaces.
func (d *Document) Part(ctx context.Context, index int, onFinding func(redact.Finding)) (string, error) {
	text, err := d.redacted(index, onFinding)
	if err != nil || d.parts[index].format != filetext.HTML {
		return text, err
	}
	return view.SourceAsMarkdown(ctx, text)
}

func (d *Document) redacted(index int, onFinding func(redact.Finding)) (string, error) {
	p := d.parts[index]
	if p.format == filetext.KeyFile {
		onFinding(redact.Finding{Kind: redact.KindShape, Rule: "key-file"})
		return redact.Marker, nil
	}
	raw := make([]byte, p.size)
	if _, err := d.spool.ReadAt(raw, p.offset); err != nil {
		return "", err
	}
	// A stray NUL would make the firewall take the text for binary data.
	text := strings.ReplaceAll(string(raw), "\x00", " ")
	clean, withheld := d.engine.Pass(redact.Options{Unredacted: true, OnFinding: onFinding}).File(d.title, contentType(p.format), text)
	if withheld != "" {
		return "", fault.New(fault.Limit, "The file's text could not be inspected for secrets (%s), so it is withheld.", withheld)
	}
	return clean, nil
}

// HoldsSecret reports whether anything in the text is redacted or withheld.
func (d *Document) HoldsSecret() bool {
	found := d.hasPasswords
	for i := 0; i < len(d.parts) && !found; i++ {
		if _, err := d.redacted(i, func(f redact.Finding) { found = found || f.Kind != redact.KindHidden }); err != nil {
			return true
		}
	}
	return found
}
