package act

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

var secretLocationScript = script("secret-location")

// copyWord matches "copy" in the languages and class names that buttons use, but not "copyright".
var copyWord = regexp.MustCompile(`(?i)cop(y([^r]|$)|i[ae])|kop[ií]|clipboard|копир|复制|複製|コピー|복사`)

// keepSecret gives the vault the value that an element shows redacted, or that it copies.
func (r *Runner) keepSecret(ctx context.Context, s Step) error {
	if s.Nth < 0 {
		return invalid("nth counts from 1.")
	}
	var address, value string
	err := r.on(ctx, s, func(n *page.Node, try int) (err error) {
		// The origin comes first: on any other, nothing is clicked and nothing is told.
		if address, err = addressOf(ctx, n.Doc); err != nil {
			return err
		}
		if err := r.Secrets.CheckKeep(s.Name, address); err != nil {
			return err
		}
		n = controlOf(n)
		values := n.UnredactedValues()
		if button := copyButtonOf(n); button != nil && (len(values) == 0 || n.IsControl()) && s.Nth <= 1 {
			value, err = r.copiedBy(ctx, button, try)
		} else {
			value, err = chooseValue(n, values, s.Nth)
		}
		return err
	})
	if err == nil {
		err = r.Secrets.Keep(ctx, s.Name, address, value)
	}
	if err == nil {
		r.noteUsed(s.Name)
	}
	return err
}

func addressOf(ctx context.Context, d *page.Doc) (string, error) {
	raw, err := browser.Of(d).Call(ctx, secretLocationScript)
	if err != nil {
		return "", err
	}
	if !browser.Of(d).Current() { // the answer is that of the frame's next document
		return "", page.ErrStaleRef
	}
	var here location
	err = json.Unmarshal([]byte(raw.Str), &here)
	return here.address(), err
}

func chooseValue(n *page.Node, values []page.Unredacted, nth int) (string, error) {
	marks := n.Doc.Live.Marks()
	wasFilled := func(holder *page.Node) bool { return marks[holder.ID()]&page.MarkFilledSecret != 0 }
	errFilled := refuse("That field was filled with a named secret, which may go only where its own entry says. Use that secret by its name.")
	switch {
	case wasFilled(n):
		return "", errFilled
	case len(values) == 0:
		return "", fault.New(fault.NotFound, "That element shows no redacted value, and is not a Copy button. Name the one that does, "+
			"or reveal the value first. Text that you can read is typed as usual.")
	case nth == 0 && len(values) > 1:
		return "", invalid("That element holds %d redacted values. Give nth, from 1, or name a smaller element.", len(values))
	case nth > len(values):
		return "", fault.New(fault.NotFound, "nth is beyond the element's last redacted value: there are %d.", len(values))
	}
	value := values[max(nth, 1)-1]
	if slices.ContainsFunc(value.Nodes, wasFilled) {
		return "", errFilled
	}
	if value.Nodes[0].InputType() == "password" { // where spaces count
		return value.Text, nil
	}
	return strings.TrimSpace(value.Text), nil
}

// copyButtonOf returns the Copy button that n is, or is the icon of, or nil. A
// button must speak of copying to be clicked: the one beside it revokes the token.
func copyButtonOf(n *page.Node) *page.Node {
	button := n.Closest((*page.Node).IsControl)
	if button == nil && (n.IsClickable() || strings.Contains(n.Tag, "-")) {
		button = n
	}
	if button == nil || button.TakesText() || button.Tag == "select" {
		return nil
	}
	words := []string{button.Name()}
	for inner := range button.Subtree() {
		words = append(words, inner.Tag, inner.Text)
		for _, a := range inner.Attrs {
			words = append(words, a.Name, a.Value)
		}
	}
	if !slices.ContainsFunc(words, copyWord.MatchString) {
		return nil
	}
	return button
}

func (r *Runner) copiedBy(ctx context.Context, button *page.Node, try int) (string, error) {
	text, err := browser.Of(button.Doc).CaptureCopy(ctx, button.ID(), func() error { return r.clickOn(ctx, button, Step{}, try) })
	if fault.Is(err, fault.StaleRef) && !browser.Of(button.Doc).Current() || err == nil && strings.TrimSpace(text) == "" {
		// Unlike a stale ref, this is not tried again, so the button is clicked once.
		return "", fault.New(fault.NotActionable, "The button was clicked, but copied no text, so nothing was kept. Name the element that shows the value.")
	}
	r.Tab.Session().Engine().Learner(button.Doc.Origin).Text(text) // it may be a snippet with a secret in it
	return strings.TrimSpace(text), err
}
