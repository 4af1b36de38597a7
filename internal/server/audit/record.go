// Package audit writes and verifies the hash-chained log of tool calls.
// docs/audit.md describes the format.
package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/seawall/seawall/internal/clip"
)

const (
	formatVersion = 1

	maxArgumentBytes = 4 << 20
	maxFieldBytes    = 1 << 10
	maxSecretNames   = 1 << 10
	// maxLineBytes is above anything that the three limits before it allow.
	maxLineBytes = 16 << 20

	hashMember = `,"hash":"`
)

// Record is one tool call. The caller has already redacted every field.
type Record struct {
	Time       time.Time       `json:"time"` // zero means now
	Session    string          `json:"session"`
	Key        string          `json:"key,omitempty"` // the name of the caller's key
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"`
	Origin     string          `json:"origin"`
	Outcome    string          `json:"outcome"`
	Secrets    []string        `json:"secrets"` // names, never values
	Redactions int             `json:"redactions"`
}

// entry is a line of the log, less its final hash member.
type entry struct {
	Version int `json:"version"`
	Seq     int `json:"seq"`
	Record
	Torn string `json:"torn,omitempty"` // digest of the torn lines just before this one
	Prev string `json:"prev"`
}

// normalised returns a copy of r that can always be written and read back.
func (r Record) normalised() Record {
	if r.Time.IsZero() {
		r.Time = time.Now()
	}
	r.Time = r.Time.UTC()
	r.Secrets = append([]string{}, r.Secrets[:min(len(r.Secrets), maxSecretNames)]...)
	for i := range r.Secrets {
		r.Secrets[i] = clip.Text(r.Secrets[i], maxFieldBytes)
	}
	for _, field := range []*string{&r.Session, &r.Key, &r.Tool, &r.Origin, &r.Outcome} {
		*field = clip.Text(*field, maxFieldBytes)
	}
	r.Arguments = bytes.ToValidUTF8(r.Arguments, []byte("?"))
	switch {
	case len(r.Arguments) == 0:
		r.Arguments = json.RawMessage(`{}`)
	case len(r.Arguments) > maxArgumentBytes:
		r.Arguments = json.RawMessage(`"withheld: over 4 MiB"`)
	case !json.Valid(r.Arguments) || !json.Valid(slices.Concat([]byte("["), r.Arguments, []byte("]"))):
		// The second test fails for arguments that the line would nest too deeply.
		r.Arguments = json.RawMessage(`"withheld: not valid JSON"`)
	}
	return r
}

// encode returns e's line, with its newline, and the hash in it.
func (e entry) encode() (line []byte, hash string, err error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return nil, "", err
	}
	body := bytes.TrimSuffix(buf.Bytes(), []byte("}\n"))
	hash = digest(body)
	return append(body, hashMember+hash+"\"}\n"...), hash, nil
}

// lineHash returns the hash that a line ends with, and whether it is the right one.
func lineHash(line []byte) (string, bool) {
	i := bytes.LastIndex(line, []byte(hashMember))
	if i < 0 {
		return "", false
	}
	hash := digest(line[:i])
	return hash, string(line[i:]) == hashMember+hash+`"}`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
