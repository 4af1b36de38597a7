package launch

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/internal/chrome/profile"
)

// ReadCertificates reads a file of certificates to trust, in PEM or DER form.
func ReadCertificates(path string) ([]*x509.Certificate, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if certificates, err := x509.ParseCertificates(data); err == nil && len(certificates) > 0 {
		return certificates, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var certificates []*x509.Certificate
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("certificate %d: %w", len(certificates)+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) == 0 {
		return nil, errors.New("it holds no certificate; give a file with a BEGIN CERTIFICATE block, not a key")
	}
	return certificates, nil
}

// trust makes the browser of a data folder trust these certificates, and none that an earlier start added.
// An authority goes into the preference behind the CACertificates policy. That takes no site's own
// certificate, so the key of such a one is named in the flag that trust returns.
func trust(dataDir string, certificates []*x509.Certificate) (flags []string, err error) {
	var settings struct {
		Authorities [][]byte `json:"ca_certificates"`
	}
	var keys []string
	for _, c := range certificates {
		if c.IsCA {
			settings.Authorities = append(settings.Authorities, c.Raw)
			continue
		}
		hash := sha256.Sum256(c.RawSubjectPublicKeyInfo)
		keys = append(keys, base64.StdEncoding.EncodeToString(hash[:]))
	}
	if len(keys) > 0 {
		flags = []string{"--ignore-certificate-errors-spki-list=" + strings.Join(keys, ",")}
	}

	var preference json.RawMessage
	if len(settings.Authorities) > 0 {
		preference, _ = json.Marshal(settings) // bytes always encode
	}
	return flags, profile.SetPreference(dataDir, "certificates", preference)
}
