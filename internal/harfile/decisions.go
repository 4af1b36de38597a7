package harfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/redact"
)

const (
	decisionsFormat  = "seawall-har-decisions"
	decisionsVersion = 1
	// MaxDecisions bounds a file of decisions, and so a manifest.
	MaxDecisions = 5000
)

// What a decision does.
const (
	Redact = "redact"
	Keep   = "keep"
	Drop   = "drop"
)

// What a decision is about.
const (
	AboutValue = "value"
	AboutName  = "name"
	AboutEntry = "entry"
	AboutHost  = "host"
	AboutBody  = "body"
)

// Decision is one of a reviewer's. It holds no secret: a value is known by where it stands in the raw file.
type Decision struct {
	Action string `json:"action"`
	About  string `json:"about"`
	// Name is that of a header, parameter or key; a host with all below it; or a media type. Of a value it is only a note.
	Name string `json:"name,omitempty"`

	// The rest is for a value or an entry, and holds only in the file with that Recording.
	Recording string `json:"recording,omitempty"`
	Entry     int    `json:"entry,omitempty"`
	Place     string `json:"place,omitempty"`
	Location
}

// Location is a piece of one string of an entry.
type Location struct {
	// Index counts the entry's keys and values.
	Index  int `json:"index,omitempty"`
	Offset int `json:"offset,omitempty"`
	Length int `json:"length,omitempty"`
}

// MinValue is the length of the shortest value that can be redacted everywhere.
const MinValue = 4

// Check refuses a decision that means nothing.
func (d Decision) Check() error {
	allowed := map[string][]string{Redact: {AboutValue, AboutName}, Keep: {AboutValue, AboutName}, Drop: {AboutEntry, AboutHost, AboutBody}}
	switch {
	case !slices.Contains(allowed[d.Action], d.About):
		return errors.New("it must redact or keep a value or a name, or drop an entry, a host or a body")
	case d.About == AboutEntry && (d.Recording == "" || d.Entry < 1), d.About == AboutValue && (d.Recording == "" || d.Entry < 1 || d.Offset < 0 || d.Length < 1):
		return errors.New("it does not say where in which recording it holds")
	case d.About == AboutValue && d.Action == Redact && d.Length < MinValue:
		return fmt.Errorf("a value under %d characters is too common to redact everywhere; redact its name", MinValue)
	case d.About == AboutValue || d.About == AboutEntry:
		return nil
	case !strings.ContainsFunc(d.Name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) || redact.HasMarker(d.Name) || len(d.Name) > maxLabel:
		return errors.New("it needs a name with a letter or a digit")
	}
	return nil
}

// String says what was decided.
func (d Decision) String() string {
	verb := map[string]string{Redact: "Redact", Keep: "Keep", Drop: "Drop"}[d.Action]
	switch d.About {
	case AboutValue:
		return strings.TrimSuffix(fmt.Sprintf("%s everywhere the value at %s of entry %d (%s)", verb, d.Place, d.Entry, d.Name), " ()")
	case AboutEntry:
		return fmt.Sprintf("Drop entry %d of the raw file", d.Entry)
	case AboutHost:
		return "Drop the entries for " + d.Name
	case AboutBody:
		return "Drop the bodies of type " + d.Name
	}
	return verb + " every value named " + d.Name
}

// Settings are those of a review that a later redaction must have too, to give the same bytes.
type Settings struct {
	Options
	PersonalData bool `json:"personal_data"`
	Strict       bool `json:"strict"`
	// Config means that the firewall had additions. They are not saved, since a pattern may spell out a secret.
	Config bool `json:"config"`
}

// Decisions is the file in which a review is saved.
type Decisions struct {
	Format   string     `json:"format"`
	Version  int        `json:"version"`
	Settings Settings   `json:"settings"`
	List     []Decision `json:"decisions"`
}

// ReadDecisions reads such a file.
func ReadDecisions(in io.Reader) (*Decisions, error) {
	text, err := readVersioned(in, "file of decisions", decisionsFormat, decisionsVersion, "`seawall har review`")
	if err != nil {
		return nil, err
	}
	d, decoder := &Decisions{}, json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d); err != nil {
		return nil, fmt.Errorf("the file of decisions is damaged: %w", err)
	}
	return d, checkDecisions(d.List)
}

func checkDecisions(list []Decision) error {
	if len(list) > MaxDecisions {
		return fmt.Errorf("there are more than %d decisions", MaxDecisions)
	}
	for i, decision := range list {
		if err := decision.Check(); err != nil {
			return fmt.Errorf("decision %d: %w", i+1, err)
		}
	}
	return nil
}

// Write writes the file.
func (d Decisions) Write(w io.Writer) error {
	d.Format, d.Version, d.List = decisionsFormat, decisionsVersion, append([]Decision{}, d.List...)
	return writeIndented(w, d)
}

// NewJob returns a job under a policy, with the decisions of a review and the settings that they were made under. d may be nil.
func NewJob(policy redact.Policy, options Options, d *Decisions) (j Job, err error) {
	if j.Options = options; d != nil {
		if d.Settings.Config && !hasAdditions(policy) {
			return j, errors.New("the decisions were made with the firewall block of a config file; give that --config again")
		}
		saved := d.Settings
		policy.PersonalData, policy.Strict = policy.PersonalData || saved.PersonalData, policy.Strict || saved.Strict
		j.Options = Options{options.KeepBinary || saved.KeepBinary && !options.DropBodies, options.DropBodies || saved.DropBodies, options.Pseudonyms || saved.Pseudonyms}
		j.Decisions = d.List
	}
	j.Engine, err = redact.New(policy)
	return j, err
}

func hasAdditions(p redact.Policy) bool {
	return len(p.SensitiveKeys)+len(p.HarmlessKeys)+len(p.Patterns) > 0
}

// Settings returns the job's own.
func (j Job) Settings() Settings {
	policy := j.Engine.Policy()
	return Settings{j.Options, policy.PersonalData, policy.Strict, hasAdditions(policy)}
}
