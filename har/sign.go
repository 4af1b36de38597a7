package har

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/seawall/seawall/internal/atomicfile"
	"github.com/seawall/seawall/internal/harfile"
)

// SignOff says who approved a redacted file.
type SignOff struct {
	// Reviewer is their name in the allowed signers, such as an email address.
	Reviewer string
	Ticket   string
	// Time is now by default.
	Time time.Time
}

// Sign puts a sign-off in the manifest at path, in the place of any earlier one, and writes an SSH signature of
// it to path + ".sig". Its namespace is "seawall-har". Neither file changes unless both can be written.
func Sign(path string, signer ssh.Signer, signOff SignOff) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	m, err := harfile.ReadManifest(bytes.NewReader(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	manifest, signature, err := m.Sign(signer, harfile.SignOff(signOff))
	if err != nil {
		return err
	}
	var files []*atomicfile.File
	for name, content := range map[string][]byte{path: manifest, path + ".sig": signature} {
		file, err := atomicfile.Create(name)
		if err != nil {
			return err
		}
		defer file.Discard()
		if _, err := file.Write(content); err != nil {
			return err
		}
		files = append(files, file)
	}
	return errors.Join(files[0].Commit(), files[1].Commit())
}

// VerifySignature checks that the manifest, as it was read, was signed with a key that allowedSigners gives to its
// reviewer, and returns the sign-off. allowedSigners is in the format of ssh-keygen(1). A refusal wraps [ErrNotVerified].
func (m *Manifest) VerifySignature(signature []byte, allowedSigners io.Reader) (SignOff, error) {
	if err := m.inner.VerifySignature(signature, allowedSigners); err != nil {
		return SignOff{}, err
	}
	return SignOff(*m.inner.SignOff), nil
}
