package harfile

import (
	"bufio"
	"io"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

func (j Job) learning(cuts *layout, names *pseudonyms, recording io.Writer) stage {
	learn := j.Engine.Learner("")
	if j.rules != nil {
		learn = learn.Except(j.rules.keepsName)
	}
	return stage{
		split:   cuts.record,
		workers: workers(),
		newWorker: func() func(piece) result {
			w := &walker{inspect: skipRepeats(learner{j.Engine, learn, names})}
			return func(p piece) (r result) {
				w.observer = j.rules.finder(p)
				if w.walk(p.json); p.entry > 0 && (j.rules != nil || j.Survey != nil) {
					r.recordingPart = w.recordingPart()
				}
				return r
			}
		},
		collect: func(_ piece, r result) error {
			_, err := io.WriteString(recording, r.recordingPart)
			return err
		},
	}
}

func (j Job) redacting(cuts *layout, names *pseudonyms, tally *tally, out *bufio.Writer) stage {
	s := stage{split: cuts.replay, workers: workers()}
	if names != nil || j.Engine.Strict() {
		s.workers = 1 // numbers follow the order of the file
	}
	s.newWorker = func() func(piece) result {
		w := j.newWalker(names)
		return func(p piece) result {
			w.tally = &entryTally{}
			w.tokens = make([]token, 0, min(len(w.tokens), 1024)) // the last ones are with the writer
			w.index(p.json)
			request := w.member(0, "request")
			address := func() string { return w.text(w.member(request, "url")) }
			if j.rules.dropsEntry(p.entry, address) {
				return result{dropped: true, survey: j.Survey.dropped(w, p)}
			}
			survey := j.Survey.watch(w, p)
			w.walkIndexed()
			w.tally.method = w.label(w.text(w.member(request, "method")))
			survey.finish(w)
			return result{tape: w.tape, edits: w.edits, tally: w.tally, survey: survey}
		}
	}
	listed := false // an entry has been written since the list began
	s.collect = func(p piece, r result) error {
		if p.entry > 0 {
			opening, layout, _ := strings.Cut(p.lead, "\n")
			opening, inList := strings.CutSuffix(opening, ",")
			if listed = listed && inList; r.dropped {
				p.lead = opening
			} else if !listed {
				p.lead = opening + "\n" + layout
			}
			listed = listed || !r.dropped
		}
		j.Survey.add(r)
		if r.dropped {
			tally.result.Dropped++
		} else if p.json != nil {
			tally.add(p, r.tally)
		}
		if out == nil {
			return nil
		}
		_, err := out.WriteString(p.lead) // also reports the last piece's failure
		printer := printer{tape: &r.tape, out: out, edits: r.edits}
		switch {
		case r.dropped || p.json == nil:
		case p.entry > 0:
			printer.value(0, p.depth)
		default:
			printer.member(1, p.depth)
		}
		return err
	}
	return s
}

func (j Job) newWalker(names *pseudonyms) *walker {
	w := &walker{engine: j.Engine, rules: j.rules, keepBinary: j.KeepBinary, dropBodies: j.DropBodies}
	options := redact.Options{IPAddresses: true, OnFinding: w.found}
	if names != nil {
		options.Mark = names.mark
	}
	if j.rules != nil || j.Survey != nil {
		options.Review = &redact.Review{OnSecret: w.reviewed}
	}
	if j.rules != nil && len(j.rules.keptNames)+len(j.rules.keptValues) > 0 {
		options.Review.Keep = j.rules.keeps
	}
	w.inspect = j.Engine.Pass(options)
	if options.Review == nil || options.Review.Keep == nil { // what a decision keeps is counted each time
		w.inspect = skipRepeats(w.inspect)
	}
	return w
}
