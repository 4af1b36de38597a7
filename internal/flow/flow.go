// Package flow is the file format of a flow: steps that are replayed with no model. docs/flows.md describes it.
package flow

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/goccy/go-yaml"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/page/signs"
	"github.com/seawall/seawall/internal/scrub"
	"github.com/seawall/seawall/internal/yamlfile"
)

const (
	formatVersion = 1
	// MaxSteps bounds a flow.
	MaxSteps = 200
)

// The types of step that a flow has beside those of browser_act.
const (
	Navigate a11y.StepType = "navigate"
	Back     a11y.StepType = "back"
	Forward  a11y.StepType = "forward"
	Reload   a11y.StepType = "reload"
)

// Flow is a file's content. Its name is the file's.
type Flow struct {
	Version     int    `yaml:"version"`
	Description string `yaml:"description,omitempty"`
	// Site is the origin of the URLs that start with a slash.
	Site    string    `yaml:"site"`
	Inputs  []string  `yaml:"inputs,omitempty,flow"`
	Steps   []Step    `yaml:"steps"`
	Extract []Extract `yaml:"extract,omitempty"`
}

// Step is a step of browser_act whose elements are known by their signs.
type Step struct {
	a11y.Step `yaml:",inline"`
	Target    *signs.Target `yaml:"target,omitempty"`
	DropOn    *signs.Target `yaml:"drop_on,omitempty"`
	// Tab counts the tabs in the order in which the flow came by them. 0 and 1 are the one that it started in.
	Tab    int    `yaml:"tab,omitempty"`
	Before Before `yaml:"before,omitempty,flow"`
	After  After  `yaml:"after,omitempty,flow"`
}

// Before is what must hold for a step to begin. In a URL, * stands for one segment of the path, and an input at its start for that input's origin.
type Before struct {
	URL string `yaml:"url,omitempty"`
}

// After is what a step must lead to.
type After struct {
	URL string `yaml:"url,omitempty"`
	// Shows is a text on the page, in which "…" stands for any text.
	Shows string `yaml:"shows,omitempty"`
	// Status is an HTTP error that is expected of a navigation.
	Status   int  `yaml:"status,omitempty"`
	Download bool `yaml:"download,omitempty"`
	Dialog   bool `yaml:"dialog,omitempty"`
	Popup    bool `yaml:"popup,omitempty"`
	Closes   bool `yaml:"closes,omitempty"`
}

// Extract names text to read at the end: that of the first match, or with Each of all.
type Extract struct {
	Name     string `json:"name"`
	Selector string `json:"selector"`
	Each     bool   `json:"each,omitempty"`
}

// Moves reports whether the step is a navigation.
func (s Step) Moves() bool {
	return slices.Contains([]a11y.StepType{Navigate, Back, Forward, Reload}, s.Type)
}

// Parse reads a flow. An error gives the line and the cause.
func Parse(in io.Reader) (*Flow, error) {
	f := &Flow{}
	source, err := yamlfile.Decode(in, formatVersion, f)
	if err == nil {
		err = source.CheckScalars()
	}
	if err != nil {
		return nil, err
	}
	if path, err := f.check(); err != nil {
		return nil, fmt.Errorf("line %d: %w", source.Line(path), err)
	}
	return f, nil
}

var plainText = regexp.MustCompile(`^[A-Za-z/][\w./-]*( [\w./-]+)*$`)

// Marshal returns the flow's file. It fails for a flow that Parse would refuse.
func (f Flow) Marshal() ([]byte, error) {
	f.Version = formatVersion
	if _, err := f.check(); err != nil {
		return nil, err
	}
	// The encoder's own choice of quotes loses some white space.
	quoted := yaml.CustomMarshaler(func(text string) ([]byte, error) {
		var read any
		if plainText.MatchString(text) && yaml.Unmarshal([]byte(text), &read) == nil && read == text {
			return []byte(text), nil
		}
		return []byte(strconv.Quote(text)), nil
	})
	short := yaml.CustomMarshaler(func(number float64) ([]byte, error) { return strconv.AppendFloat(nil, number, 'f', -1, 64), nil })
	text, err := yaml.MarshalWithOptions(f, quoted, short, yaml.IndentSequence(true))
	if err == nil {
		_, err = Parse(bytes.NewReader(text))
	}
	return text, err
}

// Redact passes every text of the flow through a firewall.
func (f *Flow) Redact(redact func(string) string) {
	clean := func(text string) string {
		if rest := WithoutInputs(text); redact(rest) == rest { // a placeholder may look like a secret, as in ?token={{token}}
			return text
		}
		return redact(text)
	}
	scrub.Walker{Clean: clean, Skip: func(v reflect.Value) bool { return v.Type() == reflect.TypeFor[a11y.StepType]() }}.Walk(f)
}
