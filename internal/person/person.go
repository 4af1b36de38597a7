// Package person describes what a call may ask of a person: an approval, a secret, or to take over.
// The dispatcher puts a [Desk] in each call's context, and the code that acts finds it there.
package person

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/fault"
)

// Rules say what needs an approval.
type Rules struct {
	Secrets        []string
	Actions        []*regexp.Regexp
	Hosts, Uploads bool
}

// FirstCovered returns the first of a control's names that needs an approval, or "".
func (r Rules) FirstCovered(names ...string) string {
	for _, name := range names {
		if name != "" && slices.ContainsFunc(r.Actions, func(rule *regexp.Regexp) bool { return rule.MatchString(name) }) {
			return name
		}
	}
	return ""
}

// Kind is what a request is for.
type Kind string

// The kinds of request. The first four are approvals.
const (
	Action   Kind = "action"
	Secret   Kind = "secret"
	Host     Kind = "host"
	Upload   Kind = "upload"
	Value    Kind = "value"     // the person types a secret
	TakeOver Kind = "take_over" // the person uses the browser, and hands it back
)

// Field is a field of a form, with its redacted value.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Box is a part of the viewport, in fractions of its width and height.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Request is a question for a person. seawall writes it, and its texts have passed the firewall.
type Request struct {
	Kind   Kind   `json:"kind"`
	Origin string `json:"origin"`
	// Subject is how the control is set off, the secret's name, the host, the files, or the agent's reason.
	Subject string  `json:"subject"`
	Control string  `json:"control,omitempty"`
	Form    []Field `json:"form,omitempty"`
	Target  Box     `json:"target,omitzero"`
	// State stands for the page and the target. A decision holds only for the same state.
	State string `json:"-"`
}

// Question is the request in one sentence. What a page or the agent wrote stands in quotes, on one line.
func (r Request) Question() string {
	switch r.Kind {
	case Action:
		return fmt.Sprintf("The agent wants to %s %q on %s.", r.Subject, r.Control, r.Origin)
	case Secret:
		return fmt.Sprintf("The agent wants to put the secret %q into the field %q on %s.", r.Subject, r.Control, r.Origin)
	case Host:
		return fmt.Sprintf("The agent wants to go to %s, which is not on the allow list. It may then use that host until its session ends.", r.Subject)
	case Upload:
		return fmt.Sprintf("The agent wants to upload %q to %s.", r.Subject, r.Origin)
	case Value:
		return fmt.Sprintf("Type the secret %q, for the field %q on %s. The agent will not see it.", r.Subject, r.Control, r.Origin)
	case TakeOver:
	}
	return fmt.Sprintf("The agent asks you to take over. It says: %q", r.Subject)
}

// Message is the question with the form's values, for a client that shows only text.
func (r Request) Message() string {
	lines := []string{r.Question()}
	if len(r.Form) > 0 {
		lines = append(lines, "The form holds:")
	}
	for _, field := range r.Form {
		lines = append(lines, "  "+strconv.Quote(field.Name)+": "+strconv.Quote(field.Value))
	}
	// Some clients render Markdown, in which a page could otherwise make a link or a picture.
	return strings.NewReplacer("](", "] (", "<", "‹", "`", "'").Replace(strings.Join(lines, "\n"))
}

// Key tells a request from every other, so that the same call made again finds its decision.
func (r Request) Key() string {
	return fmt.Sprintf("%q", []string{string(r.Kind), r.Origin, r.Subject, r.Control, r.State})
}

// Answer is what the person said.
type Answer struct {
	Approved bool
	Note     string
	Value    string // raw, for the kind Value
}

// Asker puts a request to a person.
type Asker func(context.Context, Request) (Answer, error)

// Desk is a call's way to a person.
type Desk struct {
	Rules Rules
	Ask   Asker
}

type deskKey struct{}

// WithDesk returns a context that carries a desk.
func WithDesk(ctx context.Context, desk Desk) context.Context {
	return context.WithValue(ctx, deskKey{}, desk)
}

// DeskOf returns a context's desk. Without one there are no rules, and nobody to ask.
func DeskOf(ctx context.Context) Desk {
	if desk, ok := ctx.Value(deskKey{}).(Desk); ok {
		return desk
	}
	return Desk{Ask: func(context.Context, Request) (Answer, error) { return Answer{}, ErrNobody }}
}

// The ways in which a request goes unanswered.
var (
	ErrNobody = fault.New(fault.Blocked, "That needs a person, and there is nobody to ask. The operator can start seawall with --console, "+
		"or use a client that supports elicitation.")
	ErrPending = fault.New(fault.Pending, "A person has been asked, and has not answered yet. Send this step again to pick up the answer, without the steps before it that were done.")
)

// Require asks, and returns an error unless the person agrees.
func (d Desk) Require(ctx context.Context, request Request) (Answer, error) {
	answer, err := d.Ask(ctx, request)
	switch {
	case err != nil || answer.Approved:
		return answer, err
	case answer.Note != "":
		return answer, fault.New(fault.Denied, "The person refused, and said: %q. Do not try another way to do the same.", answer.Note)
	}
	return answer, fault.New(fault.Denied, "The person refused. Do not try another way to do the same; ask them what they want.")
}
