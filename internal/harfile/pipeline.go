package harfile

import (
	"context"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/seawall/seawall/internal/fault"
)

const (
	// batchSize is how much JSON a worker is handed at a time.
	batchSize = 256 << 10
	// maxCopied is the size past which a piece is not copied for a worker: the
	// reader waits until it is done with, so that memory holds one such piece.
	maxCopied = 2 << 20
	// hugePiece is the size past which the garbage that a piece leaves is
	// worth collecting at once.
	hugePiece = 16 << 20
	// maxWorkers is about as many as one reader can keep busy.
	maxWorkers = 8
)

// A batch is a run of pieces and what a worker made of them.
type batch struct {
	pieces  []piece
	json    []byte // holds the pieces' JSON
	results []result
	worked  chan struct{}
	written chan struct{}
}

type result struct {
	tape  tape
	edits []edit
	tally *entryTally

	recordingPart string
	dropped       bool
	survey        *entrySurvey
}

// A stage is one pass over a file.
type stage struct {
	split   func(in io.Reader, emit func(piece) error) error
	workers int
	// newWorker returns a function that is called from one goroutine only.
	newWorker func() func(piece) result
	// collect is called for every piece, in order.
	collect func(piece, result) error
}

// run splits in and takes its pieces through the stage, with a bounded number
// of them in memory.
func (s stage) run(ctx context.Context, in io.Reader) error {
	group, ctx := errgroup.WithContext(ctx)
	todo := make(chan *batch, 2*s.workers+2)
	inOrder := make(chan *batch, cap(todo))
	buffers := sync.Pool{New: func() any { return new([]byte) }}
	// A panic fails the pass like any other error.
	start := func(work func() error) { group.Go(func() error { return fault.Try(work) }) }

	for range s.workers {
		start(func() error {
			work := s.newWorker()
			for b := range todo {
				b.results = make([]result, len(b.pieces))
				for i, p := range b.pieces {
					if p.json != nil && ctx.Err() == nil {
						b.results[i] = work(p)
					}
				}
				close(b.worked)
			}
			return nil
		})
	}

	start(func() error {
		for b := range inOrder {
			select {
			case <-b.worked:
			case <-ctx.Done(): // its worker may have panicked
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			for i, p := range b.pieces {
				if err := s.collect(p, b.results[i]); err != nil {
					return err
				}
			}
			buffer := b.json[:0]
			buffers.Put(&buffer)
			b.pieces, b.results, b.json = nil, nil, nil
			close(b.written)
		}
		return nil
	})

	start(func() error {
		defer close(todo)
		defer close(inOrder)
		newBatch := func() *batch {
			return &batch{json: *buffers.Get().(*[]byte), worked: make(chan struct{}), written: make(chan struct{})}
		}
		b := newBatch()
		send := func() error {
			select {
			case inOrder <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
			select {
			case todo <- b:
				b = newBatch()
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		err := s.split(in, func(p piece) error {
			size := len(p.json)
			if size > 0 && size <= maxCopied {
				b.json = append(b.json, p.json...)
				p.json = b.json[len(b.json)-size:]
			}
			b.pieces = append(b.pieces, p)
			if size > maxCopied {
				return await(ctx, b, send, size > hugePiece)
			}
			if len(b.json) >= batchSize || len(b.pieces) >= 256 {
				return send()
			}
			return nil
		})
		if err != nil {
			return err
		}
		return send()
	})
	return group.Wait()
}

// await sends b, and returns when it has been written.
func await(ctx context.Context, b *batch, send func() error, collectGarbage bool) error {
	var tick <-chan time.Time
	if collectGarbage { // left alone, the runtime would let the heap double first
		debug.FreeOSMemory()
		defer debug.FreeOSMemory()
		tick = time.Tick(100 * time.Millisecond)
	}
	if err := send(); err != nil {
		return err
	}
	for {
		select {
		case <-tick:
			debug.FreeOSMemory()
		case <-b.written:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
