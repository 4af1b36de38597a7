package browser

import (
	"context"
	"time"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

const (
	// maxInlineScan is the most text that is scanned on the connection's reader, which several sessions share.
	maxInlineScan = 64 << 10
	// maxQueuedBytes bounds the text that waits to be scanned. Past it the reader
	// scans the text itself, which slows the browser down and drops nothing.
	maxQueuedBytes = 64 << 20
)

// The errors that say why an origin's content is withheld.
var (
	errUninspected = fault.New(fault.Limit, "This site exchanged more data than could be inspected for secrets, so its content is withheld. "+
		"Other sites still work, and so does a new session.")
	errOverdue = fault.New(fault.Limit, "This site's latest data has not been inspected for secrets yet, so its content is withheld for now. "+
		"Try again in a moment, or close its tabs that are stuck.")
)

// learnTask describes a piece of learning that runs in the background.
type learnTask struct {
	origin string // where the data came from
	// deadline is when reads stop waiting for the task, and withhold its origin
	// until it ends. Without one they always wait.
	deadline time.Time
	// runsScript means that the task cannot advance while scripts are paused.
	runsScript bool

	id      int64
	release func() // set while the task is overdue
}

// learnQueue tracks what the firewall has yet to learn. It never drops work:
// an origin whose data is late or lost is withheld instead.
type learnQueue struct {
	lock   *monitor
	engine *redact.Engine
	life   context.Context // ends the tasks

	goroutines    fault.Tasks
	pending       map[*learnTask]bool
	lastID        int64
	queuedBytes   int
	scriptsPaused int             // how many screenshots have paused a page
	lost          map[string]bool // the origins that are withheld for the rest of the session
	panicked      error           // not yet returned by wait
}

func newLearnQueue(life context.Context, lock *monitor, engine *redact.Engine) *learnQueue {
	return &learnQueue{lock: lock, engine: engine, life: life, pending: map[*learnTask]bool{}, lost: map[string]bool{}}
}

// from returns the learner for an origin's data. It needs no lock.
func (q *learnQueue) from(origin string) redact.Learner { return q.engine.Learner(origin) }

// start runs work in the background, without the lock. Reads wait for it.
func (q *learnQueue) start(task learnTask, work func(context.Context)) {
	if q.life.Err() != nil {
		return
	}
	q.lastID++
	task.id = q.lastID
	q.pending[&task] = true
	q.goroutines.Go(func() {
		err := fault.Catch(func() { work(q.life) })
		q.lock.update(func() {
			if err != nil {
				q.fail(task.origin, err)
			}
			delete(q.pending, &task)
			if task.release != nil {
				task.release()
			}
		})
	}, nil)
}

// background runs work that reads do not wait for.
func (q *learnQueue) background(origin string, work func(context.Context)) {
	if q.life.Err() == nil {
		q.goroutines.Go(func() { work(q.life) }, func(err error) { q.lock.update(func() { q.fail(origin, err) }) })
	}
}

// scan learns from size bytes of text: at once if that is quick, or else in the background.
func (q *learnQueue) scan(origin string, size int, learn func(redact.Learner)) {
	if size <= maxInlineScan || q.queuedBytes+size > maxQueuedBytes {
		learn(q.from(origin))
		return
	}
	q.queuedBytes += size
	q.start(learnTask{origin: origin}, func(context.Context) {
		defer q.lock.update(func() { q.queuedBytes -= size })
		learn(q.from(origin))
	})
}

// lose withholds an origin for the rest of the session, because some of its data can never be inspected.
func (q *learnQueue) lose(origin string) {
	if !q.lost[origin] {
		q.lost[origin] = true
		q.engine.Withhold(origin)
	}
}

// fail records a panic while an origin's data was handled. The next read reports it.
func (q *learnQueue) fail(origin string, err error) {
	q.panicked = err
	if origin != "" {
		q.lose(origin)
	}
}

// takePanic returns the latest panic, once.
func (q *learnQueue) takePanic() error {
	err := q.panicked
	q.panicked = nil
	return err
}

// wait returns once every task up to an id has ended or is overdue. Call it without the lock.
func (q *learnQueue) wait(ctx context.Context, upTo int64) error {
	return q.lock.await(ctx, func() bool {
		done := true
		for task := range q.pending {
			switch {
			case task.id > upTo, task.release != nil, task.runsScript && q.scriptsPaused > 0:
			case !task.deadline.IsZero() && time.Now().After(task.deadline):
				task.release = q.engine.Withhold(task.origin)
			default:
				done = false
			}
		}
		return done
	})
}

// whyWithheld returns nil if the queue does not withhold the origin.
func (q *learnQueue) whyWithheld(origin string) error {
	if q.lost[origin] {
		return errUninspected
	}
	for task := range q.pending {
		if task.origin == origin && task.release != nil {
			return errOverdue
		}
	}
	return nil
}
