package harfile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// The kinds of group.
const (
	KindOpaque      = "opaque"
	KindPersonal    = string(redact.KindPersonal)
	KindHeader      = "header"
	KindParameter   = "parameter"
	KindUninspected = "uninspected"
	KindWithheld    = "withheld"
	KindHost        = "host"
	KindRemoved     = "removed"
)

const (
	maxSamples = 12
	// maxGroups bounds a survey's memory. Past it, new names share the group that has none.
	maxGroups = 20_000
)

// Sample is one occurrence, with the redacted text around it.
type Sample struct {
	Entry  int    `json:"entry"`
	Place  string `json:"place"`
	Name   string `json:"name"`
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
	// Location is where the raw file has it. Its Length is 0 if no decision can name it.
	Location

	hash uint64
}

type groupKey struct{ kind, area, name, rule, site string }

type gathered struct {
	count, entries int
	samples        []Sample // of different values
}

func (g *gathered) merge(other *gathered) {
	g.count, g.entries = g.count+other.count, g.entries+other.entries
	for _, sample := range other.samples {
		if len(g.samples) < maxSamples && !slices.ContainsFunc(g.samples, func(s Sample) bool { return s.hash == sample.hash }) {
			g.samples = append(g.samples, sample)
		}
	}
}

// Group is values of one name and place. Package har documents the fields.
type Group struct {
	Kind   string   `json:"kind"`
	Place  string   `json:"place,omitempty"`
	Name   string   `json:"name,omitempty"`
	Host   string   `json:"host,omitempty"`
	Names  []string `json:"names,omitempty"`
	Reason string   `json:"reason"`
	Count  int      `json:"count"`
	Entry  int      `json:"first_entry"`

	Samples []Sample `json:"samples"`
	score   int
}

// Groups returns what remains, the most suspect first, and what was removed, the least certain first.
// All that goes to one third party is one group for each kind, since trackers have hundreds of parameters.
func (s *Survey) Groups() (remaining, removed []Group) {
	own := s.ownSite()
	merged, names := map[groupKey]*gathered{}, map[groupKey][]string{}
	for _, key := range slices.SortedFunc(maps.Keys(s.groups), func(a, b groupKey) int {
		return cmp.Or(s.groups[a].samples[0].Entry-s.groups[b].samples[0].Entry, cmp.Compare(a.name, b.name), cmp.Compare(a.area, b.area), cmp.Compare(a.rule, b.rule), cmp.Compare(a.kind, b.kind))
	}) {
		into := key
		switch isSent := key.area == inURL || key.area == inQuery || key.area == inRequestHeader || key.area == inRequestBody; {
		case key.site == own || key.site == "" || key.kind == KindPersonal || key.kind == KindRemoved || key.kind == KindUninspected || key.kind == KindWithheld,
			key.kind == KindOpaque && s.engine.HintsAtSecret(key.name):
			into.site = ""
		case key.kind == KindOpaque && isSent:
			into = groupKey{kind: KindOpaque, area: "request", site: key.site}
		default:
			into = groupKey{kind: KindHost, site: key.site}
		}
		if merged[into] == nil {
			merged[into] = &gathered{}
		}
		if merged[into].merge(s.groups[key]); into.site != "" && key.name != "" && !slices.Contains(names[into], key.name) {
			names[into] = append(names[into], key.name)
		}
	}
	s.countThirdParties(merged, own)
	for key, g := range merged {
		group := Group{Kind: key.kind, Place: key.area, Name: key.name, Host: key.site, Names: names[key], Count: g.count, Entry: g.samples[0].Entry, Samples: g.samples}
		if group.Reason, group.score = s.judge(key, g); key.kind == KindRemoved {
			removed = append(removed, group)
		} else {
			remaining = append(remaining, group)
		}
	}
	for _, groups := range [][]Group{remaining, removed} {
		slices.SortFunc(groups, func(a, b Group) int {
			return cmp.Or(b.score-a.score, b.Count-a.Count, cmp.Compare(a.Name+a.Host, b.Name+b.Host), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Reason, b.Reason))
		})
	}
	return remaining, removed
}

// ownSite is that of the first page, or else of the first entry.
func (s *Survey) ownSite() string {
	if len(s.Entries) == 0 {
		return ""
	}
	return siteOf(s.Entries[max(0, slices.IndexFunc(s.Entries, func(e Row) bool { return e.Type == "text/html" && e.Status == "200" }))].Host)
}

// countThirdParties gives each other site a group that counts its entries.
func (s *Survey) countThirdParties(groups map[groupKey]*gathered, own string) {
	counted := map[string]bool{}
	for _, entry := range s.Entries {
		site := siteOf(entry.Host)
		if site == own || site == "" || entry.Dropped {
			continue
		}
		key := groupKey{kind: KindHost, site: site}
		g := cmp.Or(groups[key], &gathered{})
		if !counted[site] {
			g.count, g.samples = 0, slices.Insert(g.samples, 0, Sample{Entry: entry.Number, Place: "request.url", Text: entry.URL})
		}
		g.count, groups[key], counted[site] = g.count+1, g, true
	}
}

var (
	identifierName = regexp.MustCompile(`(?i)(^|[^a-z])(id|ids|uuid|guid|hash|sha\d*|md5|etag|checksum|integrity|version|commit|trace|class|src|href|url)$|[a-z](Ids?|Hash|Url)$`)
	areaScores     = map[string]int{
		inRequestHeader: 75, inQuery: 65, inRequestBody: 65, inMessage: 55, inResponseBody: 55, inResponseHeader: 50, inURL: 45, "request": 40, inPage: 30, inOther: 25, inCode: 15,
	}
)

// judge says why a group is listed, and how much it deserves a look.
func (s *Survey) judge(key groupKey, g *gathered) (reason string, score int) {
	switch key.kind {
	case KindRemoved:
		return "redacted by the rule " + key.rule, map[string]int{"sensitive-name": 2, "credential-context": 3, "learned-value": 1}[key.rule]
	case KindUninspected:
		return "not inspected: " + key.rule, 100
	case KindWithheld:
		return "could not be inspected, so it is withheld: " + key.rule, 5
	case KindHost:
		return "a third party", 20
	case KindPersonal:
		if key.name == "serverIPAddress" {
			return "a server's IP address", 10
		}
		return "personal data: " + strings.Replace(key.rule, "personal-name", "by its name", 1), 70
	case KindHeader, KindParameter:
		return "an unknown " + key.kind, areaScores[key.area]/2 + 5
	}
	reason, score = "looks generated", areaScores[key.area]
	if len(g.samples) == 1 && g.entries > 1 && score >= areaScores[inRequestBody] {
		reason, score = reason+", and is sent again and again", score+10
	}
	switch {
	case s.engine.HintsAtSecret(key.name):
		reason, score = reason+", under a name that secrets have", score+30
	case identifierName.MatchString(key.name):
		reason, score = reason+", but is named as an id", score-25
	}
	return reason, score
}
