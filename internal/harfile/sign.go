package harfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// namespace keeps a signature of ours from passing for one of a commit or a mail, and the reverse.
const namespace = "seawall-har"

// SignOff says who approved a file. Package har documents the fields.
type SignOff struct {
	Reviewer string    `json:"reviewer"`
	Ticket   string    `json:"ticket,omitempty"`
	Time     time.Time `json:"time"`
}

// Sign returns the manifest with a sign-off in it, and the SSH signature of those bytes.
func (m Manifest) Sign(signer ssh.Signer, signOff SignOff) (manifest, signature []byte, err error) {
	if signOff.Reviewer == "" || strings.ContainsFunc(signOff.Reviewer+signOff.Ticket, unicode.IsControl) {
		return nil, nil, errors.New("a sign-off needs a reviewer, and takes no control characters")
	}
	signOff.Time = cmp.Or(signOff.Time, time.Now()).UTC().Truncate(time.Second)
	m.SignOff = &signOff
	var text bytes.Buffer
	if err := m.write(&text); err != nil {
		return nil, nil, err
	}
	signed, err := sshsig.Sign(bytes.NewReader(text.Bytes()), signer, sshsig.HashSHA512, namespace)
	if err != nil {
		return nil, nil, fmt.Errorf("sign the manifest: %w", err)
	}
	return text.Bytes(), sshsig.Armor(signed), nil
}

// VerifySignature checks that the manifest was signed with a key that the allowed signers give to its reviewer.
func (m *Manifest) VerifySignature(signature []byte, allowedSigners io.Reader) error {
	signers, err := readSigners(allowedSigners)
	if err != nil {
		return err
	}
	if m.SignOff == nil || signature == nil {
		return fmt.Errorf("%w: the manifest is not signed; a reviewer does that with `seawall har sign`", ErrNotVerified)
	}
	signed, err := sshsig.Unarmor(bytes.TrimPrefix(signature, []byte("\ufeff")))
	if err != nil {
		return fmt.Errorf("%w: the signature's file holds no SSH signature", ErrNotVerified)
	}
	if signed.Namespace != namespace || sshsig.Verify(bytes.NewReader(m.text), signed, signed.PublicKey, signed.HashAlgorithm, namespace) != nil {
		return fmt.Errorf("%w: the signature is not of this manifest (even saving it with other line ends changes that)", ErrNotVerified)
	}
	fingerprint := ssh.FingerprintSHA256(signed.PublicKey)
	if !slices.ContainsFunc(signers, func(s allowedSigner) bool { return s.allows(m.SignOff.Reviewer, signed.PublicKey, time.Now()) }) {
		return fmt.Errorf("%w: the allowed signers do not give the key %s to the reviewer %q today", ErrNotVerified, fingerprint, m.SignOff.Reviewer)
	}
	return nil
}
