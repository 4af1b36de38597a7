// Command falsealarms lists what the firewall redacts in public files, such as
// source code and docs, where nearly every redaction is a false alarm.
//
//	go run ./scripts/falsealarms "$(go env GOROOT)/src" /usr/lib/node_modules
//
// Each file is read as the text of a page. Tests and their data are skipped, as
// they hold made-up secrets. The output shows the redacted values.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact"
)

const maxFileSize = 1 << 20

var testFile = regexp.MustCompile(`(?i)(^|[_.])(tests?|testdata|spec|fixtures)($|[_.])`)

type totals struct{ files, bytes, redacted, learned int }

func main() {
	engine, err := redact.New(redact.Policy{})
	if err != nil {
		log.Fatal(err)
	}
	for _, root := range os.Args[1:] {
		var sum totals
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && testFile.MatchString(entry.Name()):
				return fs.SkipDir
			case !entry.Type().IsRegular() || testFile.MatchString(entry.Name()):
				return nil
			}
			return sum.scan(engine.Child(), path)
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("total %s: %d files, %.1f MB, %d redacted, %d learned\n", root, sum.files, float64(sum.bytes)/1e6, sum.redacted, sum.learned)
	}
}

// scan prints each redaction in a file, and whether it would spread to other pages.
func (t *totals) scan(engine *redact.Engine, path string) error {
	data, err := os.ReadFile(path)
	if err != nil || len(data) > maxFileSize || !utf8.Valid(data) {
		return err
	}
	text := string(data)
	t.files++
	t.bytes += len(text)
	pass := engine.Pass(redact.Options{})
	spans := pass.Spans(text)
	if len(spans) > 0 {
		engine.Learner("").Text(text)
	}
	for _, span := range spans {
		value, reach := text[span.Start:span.End], "here"
		t.redacted++
		if again := pass.Spans("saw " + value + " today"); len(again) > 0 && again[0].Kind == redact.KindLearned {
			reach = "learned"
			t.learned++
		}
		before := text[max(0, span.Start-50):span.Start]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		fmt.Printf("%s\t%s\t%s\t%q «%.60q»\n", reach, span.Rule, path, before, value)
	}
	return nil
}
