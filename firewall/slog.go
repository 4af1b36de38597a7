package firewall

import (
	"context"
	"log/slog"
	"slices"
)

// LogHandler returns a handler that redacts each record and passes it to next.
// It learns from the whole record first, so a token in an attribute is gone
// from the message too. Attributes added with [slog.Logger.With] are redacted
// anew for each record, so a secret that is learned later goes from them too.
//
// Strings, numbers, times and groups keep their kind unless they are redacted.
// An error reaches next as a new error with the redacted text. Any other value
// reaches it as a stand-in that prints and marshals as the value does, redacted.
// What next adds by itself, from the context for example, is not seen.
//
// Do not wrap the handler of the initial [slog.Default] logger and then pass
// the result to [slog.SetDefault]: as with any wrapper, the two call each other.
func (f *Firewall) LogHandler(next slog.Handler) slog.Handler {
	return newLogHandler(f, next, []logGroup{{}})
}

// logGroup is a group opened by WithGroup, with the attributes added to it.
// The first group of a handler is the top level, and has no name.
type logGroup struct {
	name  string
	attrs []slog.Attr
}

type logHandler struct {
	firewall *Firewall
	next     slog.Handler
	groups   func() []logGroup // a function, so that fmt cannot print the unredacted attributes
}

func newLogHandler(f *Firewall, next slog.Handler, groups []logGroup) *logHandler {
	return &logHandler{f, next, func() []logGroup { return groups }}
}

func (h *logHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h *logHandler) WithGroup(name string) slog.Handler {
	if name == "" {
		return h
	}
	return newLogHandler(h.firewall, h.next, append(slices.Clip(h.groups()), logGroup{name: name}))
}

func (h *logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	groups := slices.Clone(h.groups())
	last := &groups[len(groups)-1]
	last.attrs = slices.Concat(last.attrs, h.capture(last.name, attrs))
	return newLogHandler(h.firewall, h.next, groups)
}

func (h *logHandler) Handle(ctx context.Context, record slog.Record) error {
	groups := h.groups()
	attrs := h.capture(groups[len(groups)-1].name, slices.Collect(record.Attrs))
	for _, group := range slices.Backward(groups) {
		attrs = slices.Concat(group.attrs, attrs)
		if group.name != "" && len(attrs) > 0 {
			attrs = []slog.Attr{slog.GroupAttrs(group.name, attrs...)}
		}
	}
	clean := slog.NewRecord(record.Time, record.Level, h.firewall.Text(record.Message), record.PC)
	clean.AddAttrs(h.redact("", attrs)...)
	return h.next.Handle(ctx, clean)
}

// capture returns a copy of the attributes of a group that no longer refers to
// the caller's values, and learns from it.
func (h *logHandler) capture(group string, attrs []slog.Attr) []slog.Attr {
	_, onlyJSON := h.next.(*slog.JSONHandler)
	captured := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		value := attr.Value.Resolve()
		if value.Kind() == slog.KindGroup {
			value = slog.GroupValue(h.capture(innerGroup(group, attr.Key), value.Group())...)
		} else {
			value = captureValue(value, onlyJSON)
			logField{h.firewall, group, attr.Key}.learn(value)
		}
		captured[i] = slog.Attr{Key: attr.Key, Value: value}
	}
	return captured
}

// redact returns a redacted copy of the captured attributes of a group.
func (h *logHandler) redact(group string, attrs []slog.Attr) []slog.Attr {
	clean := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		clean[i].Key = h.firewall.pass().Text(attr.Key)
		if attr.Value.Kind() == slog.KindGroup {
			clean[i].Value = slog.GroupValue(h.redact(innerGroup(group, attr.Key), attr.Value.Group())...)
		} else {
			clean[i].Value = logField{h.firewall, group, attr.Key}.redact(attr.Value)
		}
	}
	return clean
}

// innerGroup returns the name of the group that a group's attributes are in.
// One with no key is inlined in the outer group.
func innerGroup(outer, key string) string {
	if key == "" {
		return outer
	}
	return key
}
