package edge

import (
	"context"
	"fmt"

	"github.com/seawall/seawall/internal/vault"
)

// checkStores refuses a store whose files the browser could upload, or a download could stand in for.
func (c *Config) checkStores() error {
	for _, entry := range c.Secrets {
		if folder := vault.Folder(entry.Store); within(folder, c.UploadDir) || within(folder, c.DownloadDir) {
			return fmt.Errorf("secret %q: its store writes to %s, which may not lie in --upload-dir or --download-dir", entry.Name, folder)
		}
	}
	return nil
}

// httpCredentials returns the user name and password of the secret of kind basic that is bound to a URL, if any.
func (s *Session) httpCredentials(ctx context.Context, url string) (username, password string, err error) {
	name, username := s.Secrets.BasicFor(url)
	if name == "" {
		return "", "", nil
	}
	if password, err = s.Secrets.Value(ctx, name); err != nil {
		return "", "", err
	}
	s.engine.Know(username + ":" + password) // as it is sent: a short password alone is not found inside base64
	s.NoteSecrets([]string{name})
	return username, password, nil
}
