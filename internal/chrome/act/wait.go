package act

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

const defaultWait = 10_000 // ms

// Condition is something to wait for. All its parts must hold.
type Condition struct {
	Text      *string `json:"text"`
	Selector  string  `json:"selector"`
	URL       string  `json:"url"`
	State     string  `json:"state"`
	MS        *int    `json:"ms"`
	TimeoutMS *int    `json:"timeout_ms"`
}

func (r *Runner) wait(ctx context.Context, s Step) error {
	_, err := r.Wait(ctx, s)
	return err
}

// Wait waits for the step's time and then its condition, on the redacted page. It returns the element that appeared, if any.
func (r *Runner) Wait(ctx context.Context, s Step) (found *page.Node, err error) {
	if s.Text != nil && strings.TrimSpace(*s.Text) == "" {
		s.Text = nil
	}
	conditional := s.Text != nil || s.URL != "" || s.hasTarget()
	if !conditional && s.MS == nil {
		return nil, invalid("Say what to wait for: text, selector, url or ms.")
	}
	if s.MS != nil {
		select {
		case <-time.After(time.Duration(*s.MS) * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if !conditional {
		return nil, nil
	}
	deadline := time.Now().Add(time.Duration(*cmp.Or(s.TimeoutMS, new(defaultWait))) * time.Millisecond)
	for {
		if err = r.reread(ctx); err == nil {
			err = r.retry(ctx, time.Until(deadline), func(int) error {
				found, err = r.holds(ctx, s)
				return err
			})
		}
		opener := r.Tab.Session().Current()
		if !errors.Is(err, errClosedEarly) || !r.Follow || opener == nil {
			return found, err
		}
		r.Tab = opener // a popup closed, and what is awaited comes in its opener
	}
}

func (r *Runner) holds(ctx context.Context, s Step) (found *page.Node, err error) {
	var unmet []string
	note := func(what string, there bool) {
		if there == (s.State == "hidden") {
			unmet = append(unmet, what)
		}
	}
	if s.URL != "" {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(s.URL), `\*`, ".*")
		matched, _ := regexp.MatchString(pattern, r.Page.URL)
		note("url", matched)
	}
	if s.Text != nil {
		found = view.FindText(r.Page, *s.Text)
		note("text", found != nil)
	}
	if s.hasTarget() {
		var nodes []*page.Node
		switch {
		case s.Selector != "":
			if nodes, err = r.Page.Query(ctx, s.Selector); err != nil {
				return nil, err
			}
		case s.Label != "":
			nodes = r.labelled(s)
		default:
			if n, err := r.find(ctx, s); err == nil {
				nodes = append(nodes, n)
			}
		}
		i := slices.IndexFunc(nodes, view.Shows)
		if note("element", i >= 0); i >= 0 {
			found = nodes[i]
		}
	}
	if len(unmet) > 0 {
		verb := map[bool]string{false: "appear", true: "go away"}[s.State == "hidden"]
		return nil, notYet{fault.New(fault.Timeout, "The %s did not %s in time. Take a snapshot, or wait again.", strings.Join(unmet, " and the "), verb)}
	}
	return found, nil
}
