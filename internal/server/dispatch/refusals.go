package dispatch

import (
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/audit"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/tabs"
)

// The outcomes of requests that reach no tool.
const (
	outcomeUnknownTool = "unknown_tool"
	outcomeBadKey      = "bad_key"
)

// plainName matches what is clearly meant as a tool's name, and is not a value sent in the wrong place.
var plainName = regexp.MustCompile(`^[a-z]+([_.-][a-z]+)+$`)

// AuditRefusedTool records a call of a tool that does not exist, or that the caller may not use.
func (d *Dispatcher) AuditRefusedTool(who sessions.Caller, name string) {
	if d.audit == nil {
		return
	}
	session, engine := d.hub.Find(who, ""), d.host.Engine
	if session != nil {
		engine = session.Engine()
	}
	record := audit.Record{Tool: "[not logged]", Outcome: outcomeUnknownTool}
	switch {
	case d.byName[name] != nil:
		record.Tool, record.Outcome = name, string(tabs.CodeBlocked)
	case len(name) <= 64 && plainName.MatchString(name):
		record.Tool = engine.Pass(redact.Options{}).Text(name)
	}
	_ = d.appendAudit(record, who, session) // the call is refused either way
}

// maxBadKeyLines is how many requests with a bad key get a line of their own in a
// minute. Anyone who can reach the port can send them, and a full disk would stop every call.
const maxBadKeyLines = 60

type badKeyCounter struct {
	mu      sync.Mutex
	minute  time.Time // when the present one began
	lines   int       // written in it
	skipped int       // requests that no line has counted yet
}

// AuditBadKey records a request whose key was missing, wrong or revoked. Nothing of the request is written.
func (d *Dispatcher) AuditBadKey() {
	if d.audit == nil {
		return
	}
	counter := &d.badKeys
	counter.mu.Lock()
	defer counter.mu.Unlock()
	if time.Since(counter.minute) >= time.Minute {
		counter.minute, counter.lines = time.Now(), 0
	}
	counter.skipped++
	if counter.lines < maxBadKeyLines {
		counter.lines++
		d.auditBadKeysLocked()
	}
}

// auditSkippedBadKeys writes the count of the requests that got no line.
func (d *Dispatcher) auditSkippedBadKeys() {
	d.badKeys.mu.Lock()
	defer d.badKeys.mu.Unlock()
	if d.badKeys.skipped > 0 {
		d.auditBadKeysLocked()
	}
}

func (d *Dispatcher) auditBadKeysLocked() {
	record := audit.Record{Outcome: outcomeBadKey, Arguments: fmt.Appendf(nil, `{"requests":%d}`, d.badKeys.skipped)}
	d.badKeys.skipped = 0
	_ = d.appendAudit(record, sessions.Caller{}, nil) // the requests are refused either way
}
