package knowledge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/sitemap"
)

// Session is one browser session's use of a store. Its methods are for the call whose turn it is.
// Those that only take note do nothing on a nil Session, which is what a server without a knowledge folder has.
type Session struct {
	store   *Store
	browser *edge.Session
	onError func(error)

	trail   trail
	entered []string // the latest texts that the agent typed
	paused  *pausedRun
}

// NewSession starts to follow a browser. onError is told why something could not be remembered, which fails no call.
func NewSession(store *Store, browser *edge.Session, onError func(error)) *Session {
	s := &Session{store: store, browser: browser, onError: onError}
	browser.OnPage = func(p *page.Page) { s.remember(p.Origin, sitemap.Describe(p, s.entered)) }
	return s
}

// Recording returns a context under which steps are recorded.
func (s *Session) Recording(ctx context.Context) context.Context {
	if s == nil {
		return ctx
	}
	return act.WithRecorder(ctx, s.took)
}

func (s *Session) remember(origin string, seen sitemap.Page) {
	stored, err := edge.Guard(s.browser, "", func() (sitemap.Site, error) { return sitemap.Site{Origin: origin, Pages: []sitemap.Page{seen}}, nil })
	if err == nil && origin != "" && stored.Origin == origin {
		err = s.store.addPage(origin, stored.Pages[0])
	}
	if err != nil {
		s.onError(err)
	}
}

// noteLead remembers where a step has led, if that is another kind of page.
func (s *Session) noteLead(taken act.Taken) {
	from, to := sitemap.Pattern(taken.Before.URL, s.entered), sitemap.Pattern(taken.After.URL, s.entered)
	if taken.After.Origin != taken.Before.Origin {
		to = taken.After.Origin + to
	}
	if from == to || taken.Element == nil {
		return
	}
	name := cmp.Or(sitemap.ControlName(taken.Element, s.entered), "a "+taken.Element.Role())
	if taken.Step.Submit {
		name += " and press Enter"
	}
	s.remember(taken.Before.Origin, sitemap.Page{URL: from, Leads: []sitemap.Lead{{Action: taken.Step.Type + " " + name, To: to}}})
}

// SiteSummary says how much is known of a site.
type SiteSummary struct {
	Origin string   `json:"origin"`
	Pages  int      `json:"pages"`
	Flows  []string `json:"flows,omitempty"`
}

// Sites lists the known sites, those with flows first.
func (s *Session) Sites() ([]SiteSummary, error) {
	return edge.Guard(s.browser, "", func() ([]SiteSummary, error) {
		sites := []SiteSummary{}
		entry := func(origin string) *SiteSummary {
			i := slices.IndexFunc(sites, func(site SiteSummary) bool { return site.Origin == origin })
			if i < 0 {
				i, sites = len(sites), append(sites, SiteSummary{Origin: origin})
			}
			return &sites[i]
		}
		for _, f := range s.store.Flows() {
			if f.Error == "" {
				site := entry(f.Site)
				site.Flows = append(site.Flows, f.Name)
			}
		}
		for _, file := range s.store.files("sites", ".json") {
			if site, err := readSite(filepath.Join(s.store.dir, "sites", file.Name())); err == nil && page.OriginOf(site.Origin) != "" {
				entry(page.OriginOf(site.Origin)).Pages = len(site.Pages)
			}
		}
		return sites, nil
	})
}

// Known is what is known of one site.
type Known struct {
	Pages []sitemap.Page `json:"pages"`
	Flows []FlowSummary  `json:"flows"`
	// Truncated means that there is more than fits. A lookup of a page's own URL starts with that page.
	Truncated bool `json:"truncated,omitempty"`
}

// Lookup returns what is known of an address's site, with that address's page first. "" is the active tab's.
func (s *Session) Lookup(address string) (Known, error) {
	return edge.Guard(s.browser, "", func() (Known, error) {
		if tab := s.browser.Raw.Current(); address == "" && tab != nil {
			address = s.browser.Engine().Pass(redact.Options{}).URL(tab.URL())
		}
		origin := page.OriginOf(address)
		if origin == "" {
			return Known{}, errNoURL
		}
		site, err := s.store.site(origin)
		if err != nil {
			return Known{}, err
		}
		known := Known{Pages: append([]sitemap.Page{}, site.Pages...), Flows: s.flowsOf(origin)}
		if i := slices.IndexFunc(known.Pages, func(p sitemap.Page) bool { return sitemap.Matches(p.URL, address) }); i > 0 {
			known.Pages = slices.Insert(slices.Delete(known.Pages, i, i+1), 0, site.Pages[i])
		}
		return known, nil
	})
}

var errNoURL = fault.New(fault.InvalidArguments, "Give the site's url, starting with http:// or https://.")

func (s *Session) flowsOf(origin string) []FlowSummary {
	flows := slices.DeleteFunc(s.store.Flows(), func(f FlowSummary) bool { return f.Site != origin || f.Error != "" })
	for i := range flows {
		flows[i].Site = ""
	}
	return flows
}

// Cut returns as much as fits a budget of JSON bytes: the flows, then the first page, then the others with ever less detail.
func (k Known) Cut(budget int) Known {
	cut := Known{Pages: []sitemap.Page{}, Truncated: true}
	cut.Flows = k.Flows[:jsonsize.Fit(k.Flows, budget/2)]
	whole := len(cut.Flows) == len(k.Flows)
	for _, p := range k.Pages {
		for left := budget - jsonsize.Of(cut) - 1; jsonsize.Of(p) > left; {
			switch whole = false; {
			case len(p.Controls) > 0:
				p.Controls = p.Controls[:len(p.Controls)/2]
			case len(p.Forms) > 0:
				p.Forms = p.Forms[:len(p.Forms)-1]
			case len(p.Leads) > 0:
				p.Leads = p.Leads[:len(p.Leads)-1]
			default:
				return cut
			}
		}
		cut.Pages = append(cut.Pages, p)
	}
	cut.Truncated = !whole
	return cut
}

// Forget removes the flow of that name, or else what is known of an address's site. A site's flows stay.
func (s *Session) Forget(name, address string) error {
	return edge.GuardError(s.browser, func() (err error) {
		missing := errNoFlow
		switch origin := page.OriginOf(address); {
		case name != "":
			var path string
			if path, err = s.store.FlowPath(name); err != nil {
				return err
			}
			err = os.Remove(path)
		case origin != "":
			missing = fault.New(fault.NotFound, "Nothing is known of that site. To forget a flow, give its name.")
			err = s.store.locked(func() error { return os.Remove(s.store.sitePath(origin)) })
		default:
			return fault.New(fault.InvalidArguments, "forget needs a flow's name, or a site's url.")
		}
		if errors.Is(err, fs.ErrNotExist) {
			return missing
		} else if err != nil {
			return unavailable(err)
		}
		return nil
	})
}
