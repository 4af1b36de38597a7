//go:build apps

package host

import (
	"fmt"
	"os"
	"time"

	"github.com/stretchr/testify/require"
)

const sentMailFile = "sent.eml"

// sendmail returns a program for the application to send mail with. It keeps the last message, and sends nothing.
func (a *App) sendmail() string {
	a.t.Helper()
	script := fmt.Sprintf("#!/bin/sh\ncat > %[1]q.part && mv %[1]q.part %[1]q\n", a.File(sentMailFile))
	require.NoError(a.t, os.WriteFile(a.File("sendmail"), []byte(script), 0o700))
	return a.File("sendmail")
}

// SentMail waits until the application has sent mail, and returns the last message with its headers.
func (a *App) SentMail() string {
	a.t.Helper()
	require.Eventually(a.t, func() bool {
		_, err := os.Stat(a.File(sentMailFile))
		return err == nil
	}, time.Minute, 200*time.Millisecond, "%s sent no mail", a.Name)
	return a.Read(sentMailFile)
}
