package harfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// allowedSigner is a line of OpenSSH's allowed signers file; see ssh-keygen(1).
type allowedSigner struct {
	principals, namespaces string // lists of patterns
	key                    ssh.PublicKey
	isAuthority            bool
	after, before          time.Time
}

var signerLine = regexp.MustCompile(`^(?:"([^"]*)"|(\S+))\s+(.*)$`)

func readSigners(in io.Reader) (signers []allowedSigner, err error) {
	lines := bufio.NewScanner(asUTF8(in))
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '#' {
			continue
		}
		signer, ok := parseSigner(line)
		if !ok {
			return nil, fmt.Errorf("line %d of the allowed signers is not a reviewer's name, any options and a public key, as in: ada@example.com ssh-ed25519 AAAA…", number)
		}
		signers = append(signers, signer)
	}
	return signers, lines.Err()
}

func parseSigner(line string) (s allowedSigner, ok bool) {
	fields := signerLine.FindStringSubmatch(line)
	if fields == nil {
		return s, false
	}
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(fields[3]))
	s = allowedSigner{principals: fields[1] + fields[2], namespaces: "*", key: key}
	for i := 0; i < len(options) && err == nil; i++ {
		name, value, _ := strings.Cut(options[i], "=")
		switch value = strings.Trim(value, `"`); strings.ToLower(name) {
		case "cert-authority":
			s.isAuthority = true
		case "namespaces":
			s.namespaces = value
		case "valid-after":
			s.after, err = parseSignerTime(value)
		case "valid-before":
			s.before, err = parseSignerTime(value)
		default:
			return s, false
		}
	}
	return s, err == nil
}

// parseSignerTime reads YYYYMMDD[HHMM[SS]][Z].
func parseSignerTime(text string) (time.Time, error) {
	const layout = "20060102150405"
	text, isUTC := strings.CutSuffix(text, "Z")
	zone := time.Local
	if isUTC {
		zone = time.UTC
	}
	return time.ParseInLocation(layout[:max(8, min(len(text), len(layout)))], text, zone)
}

func (s allowedSigner) allows(reviewer string, key ssh.PublicKey, now time.Time) bool {
	if !matchesList(s.principals, reviewer) || !matchesList(s.namespaces, namespace) || now.Before(s.after) || !s.before.IsZero() && now.After(s.before) {
		return false
	}
	if certificate, ok := key.(*ssh.Certificate); ok && s.isAuthority {
		isFor := certificate.CertType == ssh.UserCert && slices.Contains(certificate.ValidPrincipals, reviewer)
		return isFor && bytes.Equal(certificate.SignatureKey.Marshal(), s.key.Marshal()) && new(ssh.CertChecker).CheckCert(reviewer, certificate) == nil
	}
	return !s.isAuthority && bytes.Equal(key.Marshal(), s.key.Marshal())
}

// matchesList applies a list of patterns with * and ?, any of which ! turns into a refusal.
func matchesList(list, text string) (matched bool) {
	for pattern := range strings.SplitSeq(list, ",") {
		pattern, refuses := strings.CutPrefix(pattern, "!")
		if fits, _ := regexp.MatchString("^"+strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))+"$", text); fits {
			if refuses {
				return false
			}
			matched = true
		}
	}
	return matched
}
