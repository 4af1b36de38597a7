package dispatch

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/audit"
	"github.com/seawall/seawall/internal/server/sessions"
)

var errAudit = fault.New(fault.Unavailable, "The audit log cannot be written, so calls fail, and this one may or may not have run. Ask the operator to see to it.")

// entered are the arguments that carry what an agent types or chooses.
var entered = map[string]bool{"text": true, "find": true, "dialog_text": true, "value": true, "values": true, "code": true}

const notLogged = `"[not logged]"`

func (c *call) outcomeText() string { return cmp.Or(string(c.outcome), "ok") }

// writeAudit writes the call's line. It runs after the call, so that what the call taught the firewall applies.
func (c *call) writeAudit() error {
	if c.audit == nil {
		return nil
	}
	pass, usage := c.engine().Pass(redact.Options{}), c.usage()
	record := audit.Record{
		Tool: c.tool.Name, Outcome: c.outcomeText(), Origin: pass.URL(usage.Site()),
		Secrets: usage.Secrets, Redactions: usage.Redactions + c.redactions,
	}
	if c.valid { // in any others, typed text could be under any name
		record.Arguments = c.loggable(nil, pass, "", gjson.ParseBytes(c.arguments))
	}
	return c.appendAudit(record, c.caller, c.session)
}

// appendAudit writes a record, with who made the call. session may be nil.
func (d *Dispatcher) appendAudit(record audit.Record, who sessions.Caller, session *sessions.Session) error {
	if session != nil {
		record.Session = session.ID()
	}
	if who.Key != nil {
		record.Key = who.Key.Name
	}
	if err := d.audit.Append(record); err != nil {
		d.log.through(d.host.Engine).Error().Err(err).Msg("the audit log cannot be written")
		return errAudit
	}
	return nil
}

// loggable appends an argument to out as JSON, without what an agent entered and without secrets.
func (c *call) loggable(out json.RawMessage, pass redact.Pass, name string, value gjson.Result) json.RawMessage {
	quote := func(s string) []byte {
		quoted, _ := jsonsize.Marshal(s)
		return quoted
	}
	switch {
	case entered[name], name == "key" && !c.tool.Custom && !namedKey.MatchString(value.Str):
		return append(out, notLogged...)
	case name == "session_id" || name == "cursor", c.tool.Custom && value.Type == gjson.Number && c.engine().SensitiveName(name):
		return append(out, notLogged...)
	case value.Type == gjson.String && c.tool.Custom:
		return append(out, quote(pass.Pair(name, value.Str))...)
	case value.Type == gjson.String && name == "url":
		return append(out, quote(pass.URL(value.Str))...)
	case value.Type == gjson.String:
		return append(out, quote(pass.Text(value.Str))...)
	case value.Type != gjson.JSON:
		return append(out, value.Raw...)
	}
	out = append(out, value.Raw[0])
	first := true
	value.ForEach(func(key, member gjson.Result) bool {
		if !first {
			out = append(out, ',')
		}
		inner := name
		first = false
		if value.IsObject() {
			inner, out = key.Str, append(append(out, quote(pass.Text(key.Str))...), ':')
		}
		out = c.loggable(out, pass, inner, member)
		return true
	})
	if value.IsObject() {
		return append(out, '}')
	}
	return append(out, ']')
}

// namedKey tells Enter and Control+Home from a character, of which a few presses spell a password, and from text given as a key.
var namedKey = regexp.MustCompile(`(?i)^((alt|control|ctrl|meta|cmd|shift)\+)*(enter|tab|escape|backspace|delete|insert|home|end|page(up|down)|arrow(up|down|left|right)|f[0-9]{1,2})$`)
