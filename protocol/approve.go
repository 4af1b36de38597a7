package protocol

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/tabs"
)

// Approve says what an agent may do only with a person's approval.
type Approve struct {
	// Secrets names those whose every use is asked for.
	Secrets []string `yaml:"secrets"`
	// Actions are RE2 patterns. A step is asked for if it would set off a control whose name matches one.
	Actions []string `yaml:"actions"`
	// Hosts asks for a host that is not in AllowHosts, where it would be refused. DenyHosts still refuses.
	Hosts bool `yaml:"hosts"`
	// Uploads asks for every upload.
	Uploads bool `yaml:"uploads"`
}

// Approver decides on an approval, usually by asking a person. The call waits for as long as it takes, or until ctx ends.
// It may be called for several sessions at once. An error refuses the step.
type Approver func(ctx context.Context, approval Approval) (Decision, error)

// Approval is a request to approve one act. seawall writes it, and it has passed the firewall.
// Control and Form hold a page's text: show them as text.
type Approval struct {
	// Kind is "action", "secret", "host" or "upload".
	Kind string
	// Message says all of the request in plain text.
	Message string
	// Origin is that of the page.
	Origin string
	// Subject is how the control would be set off, the secret's name, the host, or the files' names.
	Subject string
	// Control is the name of the control or field.
	Control string
	// Form has the fields of its form that are not empty.
	Form []FormField
}

// FormField is a field's name and its redacted value.
type FormField struct{ Name, Value string }

// Decision is the answer to an Approval. The zero value refuses.
type Decision struct {
	Approved bool
	// Note is passed to the agent with a refusal.
	Note string
}

func (a Approver) asker() person.Asker {
	if a == nil {
		return nil
	}
	return func(ctx context.Context, r person.Request) (person.Answer, error) {
		decision, err := a(ctx, Approval{string(r.Kind), r.Message(), r.Origin, r.Subject, r.Control, edge.ConvertAll[FormField](r.Form)})
		if err != nil {
			return person.Answer{}, edge.WithCause(fault.New(fault.Blocked, "The person could not be asked, so the step was not done."), err)
		}
		return person.Answer{Approved: decision.Approved, Note: decision.Note}, nil
	}
}

func (c *Config) approvalRules() (person.Rules, error) {
	rules := person.Rules{Secrets: c.Approve.Secrets, Hosts: c.Approve.Hosts, Uploads: c.Approve.Uploads}
	for _, pattern := range c.Approve.Actions {
		rule, err := regexp.Compile(pattern)
		if err != nil {
			return rules, fmt.Errorf("approve.actions: %w", err)
		}
		rules.Actions = append(rules.Actions, rule)
	}
	for _, name := range rules.Secrets {
		switch i := slices.IndexFunc(c.Secrets, func(s Secret) bool { return s.Name == name }); {
		case i < 0:
			return rules, fmt.Errorf("approve.secrets: no secret is named %q", name)
		case c.Secrets[i].Kind == tabs.SecretBasic:
			return rules, fmt.Errorf("approve.secrets: %q answers HTTP sign-in by itself, so no step could wait for an approval", name)
		}
	}
	switch {
	case rules.Hosts && len(c.AllowHosts) == 0:
		return rules, errors.New("approve.hosts needs network.allow or --allow-host: without a list, every host is allowed")
	case c.UnsafeEvaluate && (len(rules.Actions) > 0 || rules.Uploads):
		return rules, errors.New("--unsafe-evaluate cannot be combined with approve.actions or approve.uploads: a script could press any button")
	}
	return rules, nil
}

// Console configures the web page on which a person watches sessions, approves steps and takes over.
type Console struct {
	// Listen is its address. The default is a free port on loopback. Any but a loopback one needs KeyFile and TLS.
	Listen string
	// KeyFile is a file made by `seawall keys add`, whose operator keys open the console too.
	KeyFile string
	// TLSCert and TLSKey are the files with which it is served over HTTPS.
	TLSCert, TLSKey string
}

// ConsoleURL returns the address that opens the console, or "" if there is none.
// It holds the console's credential: give it to a person, and never to the agent or a log.
func (s *Server) ConsoleURL() string { return s.dispatcher().ConsoleURL() }
