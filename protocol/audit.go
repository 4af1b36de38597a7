package protocol

import (
	"encoding/json"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/audit"
)

var errAudit = fault.New(fault.Unavailable, "The audit log cannot be written, so calls fail, and this one may or may not have run. Ask the operator to see to it.")

// entered are the arguments that carry what an agent types or chooses.
var entered = map[string]bool{"text": true, "dialog_text": true, "value": true, "values": true, "code": true}

const notLogged = `"[not logged]"`

// audit writes the call's line. It runs after the call, so that what the call taught the firewall applies.
func (c *call) audit(outcome string) error {
	if c.server.audit == nil {
		return nil
	}
	pass := c.engine().Pass(redact.Options{})
	record := audit.Record{Time: time.Now(), Tool: c.tool.Name, Outcome: outcome, Secrets: c.secrets, Redactions: c.redactions}
	if record.Origin = c.origin; record.Origin == "" && c.tab != nil {
		record.Origin = page.OriginOf(c.tab.URL())
	}
	record.Origin = pass.URL(record.Origin)
	if c.valid { // in any others, typed text could be under any name
		record.Arguments = c.loggable(nil, pass, "", gjson.ParseBytes(c.arguments))
	}
	if c.session != nil {
		record.Session = c.session.id
	}
	if c.caller.key != nil {
		record.Key = c.caller.key.Name
	}
	if err := c.server.audit.Append(record); err != nil {
		c.server.log.through(c.engine()).Error().Err(err).Msg("the audit log cannot be written")
		return errAudit
	}
	return nil
}

func (c *call) loggable(out json.RawMessage, pass redact.Pass, name string, value gjson.Result) json.RawMessage {
	quote := func(s string) []byte {
		quoted, _ := jsonsize.Marshal(s)
		return quoted
	}
	switch {
	case entered[name], name == "key" && !c.tool.foreign && !namedKey.MatchString(value.Str):
		return append(out, notLogged...)
	case name == "session_id" || name == "cursor", c.tool.foreign && value.Type == gjson.Number && c.engine().SensitiveName(name):
		return append(out, notLogged...)
	case value.Type == gjson.String && c.tool.foreign:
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
		if first = false; value.IsObject() {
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
