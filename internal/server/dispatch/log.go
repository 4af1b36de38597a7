package dispatch

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/rs/zerolog"

	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/tabs"
)

// logger has no way to write but through a firewall.
type logger struct {
	out   io.Writer
	level zerolog.Level
}

func newLogger(out io.Writer, level string) (*logger, error) {
	parsed, ok := map[string]zerolog.Level{
		"debug": zerolog.DebugLevel, "info": zerolog.InfoLevel, "warn": zerolog.WarnLevel, "error": zerolog.ErrorLevel, "off": zerolog.Disabled,
	}[cmp.Or(level, "warn")]
	if !ok {
		return nil, errors.New("the log level is one of debug, info, warn, error and off")
	}
	if out == nil {
		out, parsed = io.Discard, zerolog.Disabled
	}
	return &logger{zerolog.SyncWriter(out), parsed}, nil
}

// through returns a log whose lines pass a session's firewall, or the server's.
func (l *logger) through(engine *redact.Engine) *zerolog.Logger {
	return new(zerolog.New(redactedLines{engine, l.out}).Level(l.level).With().Timestamp().Logger())
}

// writeLog logs a call that has ended.
func (c *call) writeLog(failure *tabs.Error, took time.Duration) {
	log := c.log.through(c.engine())
	entry := log.Debug()
	if failure != nil {
		hasCause := failure.Code == tabs.CodeUnavailable && failure.Err != nil
		if hasCause || failure.Code == tabs.CodeInternal || failure.Code == tabs.CodeBrowserGone {
			entry = log.Warn()
		}
		entry = entry.Err(failure).AnErr("cause", failure.Err)
	}
	entry.Str("tool", c.tool.Name).Str("outcome", c.outcomeText()).Dur("ms", took).Msg("call")
}

// redactedLines gets one whole line with each write.
type redactedLines struct {
	engine *redact.Engine
	out    io.Writer
}

func (w redactedLines) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.engine.Pass(redact.Options{}).Text(string(line)))
	return len(line), err
}
