package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/seawall/seawall/internal/server/audit"
)

type auditCmd struct {
	Verify auditVerifyCmd `cmd:"" help:"Check an audit log's hash chain. Exits 1 if it is broken."`
}

type auditVerifyCmd struct {
	Log string `arg:"" help:"The audit log, or - for standard input."`
}

func (c *auditVerifyCmd) Run(app *app) error {
	in := app.stdin
	if c.Log != "-" {
		file, err := os.Open(c.Log)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	summary, err := audit.Verify(in)
	if broken, ok := errors.AsType[*audit.BrokenError](err); ok {
		fmt.Fprintf(app.stdout, "The chain is broken at line %d: %s.\n", broken.Line, broken.Reason)
		return errFindings
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(app.stdout, "The chain holds. Records: %d\n", summary.Records)
	if summary.Records > 0 {
		fmt.Fprintf(app.stdout, "Last hash: %s\n", summary.Head)
	}
	for _, line := range summary.Torn {
		fmt.Fprintf(app.stdout, "Line %d is torn: its write was cut short, as by a crash.\n", line)
	}
	return nil
}
