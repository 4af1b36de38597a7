package vault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/atomicfile"
)

// maxBackups bounds the files that an agent can fill a folder with.
const maxBackups = 1000

// Store saves a kept or generated secret. Its error is shown, so it must not hold the value.
type Store interface {
	StoreSecret(ctx context.Context, value string) error
}

// FileStore saves a secret in a file of mode 0600. What the file held is first
// copied to PATH.old-1, PATH.old-2 and so on.
func FileStore(path string) Store { return fileStore(path) }

type fileStore string

func (f fileStore) StoreSecret(ctx context.Context, value string) error {
	path := realPath(string(f))
	old, err := storedFile(path).Secret(ctx)
	if err == nil && old != "" && old != value {
		err = backUp(path, old)
	}
	if err != nil {
		return err
	}
	return writeFile(path, value)
}

func (f fileStore) isSourceOf(s *secret) bool {
	source, ok := s.Source.(file)
	return ok && samePath(string(f), string(source))
}

// storedFile reads a fileStore's file. It gives "" until there is one.
type storedFile string

func (f storedFile) Secret(ctx context.Context) (string, error) {
	value, err := file(f).Secret(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return value, err
}

func writeFile(path, value string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, value)
		return err
	})
}

// backUp writes a value to the first of PATH.old-1, PATH.old-2, … that does not exist.
func backUp(path, value string) error {
	for n := 1; n <= maxBackups; n++ {
		backup := path + ".old-" + strconv.Itoa(n)
		if _, err := os.Lstat(backup); err != nil {
			return writeFile(backup, value)
		}
	}
	return fmt.Errorf("%s has %d backups; delete those that are not needed", path, maxBackups)
}

// realPath makes a path absolute and follows its symbolic links, as far as it exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

func samePath(a, b string) bool { return realPath(a) == realPath(b) }

// CommandStore gives a secret to a program on its standard input, with no final
// newline. The program runs as that of [Command] does.
func CommandStore(argv []string) Store {
	return commandStore{command{slices.Clone(argv), commandTimeout}}
}

type commandStore struct{ program command }

func (c commandStore) StoreSecret(ctx context.Context, value string) error {
	_, err := c.program.run(ctx, strings.NewReader(value))
	return err
}

// backupFolder holds the values that a commandStore has overwritten.
func backupFolder() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "seawall", "old-secrets"), err
}

// Folder returns the folder in which a store leaves secrets, or "".
func Folder(store Store) string {
	switch store := store.(type) {
	case fileStore:
		return filepath.Dir(realPath(string(store)))
	case commandStore:
		if folder, err := backupFolder(); err == nil {
			return realPath(folder)
		}
	}
	return ""
}

// CheckStores tests, without storing anything, that each store's file can be written or its program found.
func (v *Vault) CheckStores() error {
	var errs []error
	for _, s := range v.secrets {
		switch store := s.Store.(type) {
		case fileStore:
			trial, err := atomicfile.Create(realPath(string(store)))
			if err == nil {
				trial.Discard()
			}
			errs = append(errs, named(s.Name, err))
		case commandStore:
			if _, err := exec.LookPath(store.program.argv[0]); err != nil { // err quotes the command, which may hold a secret
				errs = append(errs, named(s.Name, errors.New("its store's program was not found; give each argument as its own list item")))
			}
		}
	}
	return errors.Join(errs...)
}

// store saves a value with a secret's store. The secrets that read from the
// same place are read before and after, so that a value that it replaces is not lost.
func (v *Vault) store(ctx context.Context, s *secret, value string) error {
	if err := v.storing.acquire(ctx); err != nil {
		return err
	}
	defer v.storing.release()
	_, isFile := s.Store.(fileStore)
	before := map[*secret]string{}
	for _, reader := range v.readersOf(s) {
		old, err := v.reread(ctx, reader)
		if old == "" && err != nil && s.Generate != nil && !isFile {
			return fmt.Errorf("nothing was stored, since it might overwrite %w", named(reader.Name, err))
		}
		before[reader] = old
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// To stop from here on could leave the old value overwritten and not backed up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*commandTimeout)
	defer cancel()
	err := s.Store.StoreSecret(ctx, value)
	for reader, old := range before {
		err = errors.Join(err, v.saveReplaced(ctx, s, reader, old, value))
	}
	if err != nil {
		return fmt.Errorf("it could not be stored: %w", err)
	}
	return nil
}

// readersOf returns the secrets whose source may be the place that s is stored
// in. Only for a file is that certain; otherwise it is those of the same site.
func (v *Vault) readersOf(s *secret) []*secret {
	return slices.DeleteFunc(slices.Clone(v.secrets), func(other *secret) bool {
		if store, ok := s.Store.(fileStore); ok {
			return !store.isSourceOf(other)
		}
		switch other.Source.(type) {
		case nil, env, storedFile:
			return true
		}
		sameSite := other == s || slices.ContainsFunc(other.scopes, func(sc scope) bool { return s.hasOrigin(sc.origin) })
		return !sameSite || (other.Kind == TOTP) != (s.Kind == TOTP)
	})
}

// saveReplaced keeps a reader's old value if storing value for s has replaced it, or may have.
func (v *Vault) saveReplaced(ctx context.Context, s, reader *secret, old, value string) error {
	current, readErr := v.reread(ctx, reader)
	if old == "" || old == value || readErr == nil && current == old {
		return nil
	}
	if s.Generate != nil {
		reader.mu.Lock()
		reader.previous = old
		reader.mu.Unlock()
	}
	if _, ok := s.Store.(commandStore); !ok {
		return nil // a file has its backup, and an embedder's store keeps its own history
	}
	folder, err := backupFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err == nil {
		err = backUp(filepath.Join(folder, url.QueryEscape(reader.Name)), old)
	}
	if err != nil && current == value { // put the old value back, since nothing else holds it
		err = errors.Join(err, s.Store.StoreSecret(ctx, old))
	}
	return err
}
