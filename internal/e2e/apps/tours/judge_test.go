//go:build apps

package tours

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// outcome is what a tour found.
type outcome struct {
	app, version string
	credentials  int
	// leaks has, for each credential that reached the agent, the ways in which it did.
	leaks    map[string][]string
	harmless int
	lost     []string // harmless texts that did not reach the agent
	// absent names the credentials that were never where the tour says. They prove nothing, and are not counted.
	absent []string
}

func (o *outcome) faults() (faults []string) {
	for _, name := range slices.Sorted(maps.Keys(o.leaks)) {
		faults = append(faults, fmt.Sprintf("leaked: %s, in %s", name, strings.Join(o.leaks[name], ", ")))
	}
	for _, text := range o.lost {
		faults = append(faults, "harmless text lost: "+text)
	}
	for _, name := range o.absent {
		faults = append(faults, "the tour is wrong: the browser never held the "+name)
	}
	return faults
}

func (t *tour) judge() *outcome {
	o := &outcome{app: t.app.Name, version: t.app.Version, leaks: map[string][]string{}}
	traffic := newHaystack(t.app.Traffic.Text(""))
	pages := make([]haystack, len(t.views))
	for i, v := range t.views {
		pages[i] = newHaystack(v.raw.all())
	}
	channels := t.channels()

	for _, c := range t.credentials {
		holds := func(h haystack) bool { return h.find(c.values...) != "" }
		if c.where == onPage && !slices.ContainsFunc(pages, holds) || c.where == inTraffic && !holds(traffic) {
			o.absent = append(o.absent, c.name)
			continue
		}
		o.credentials++
		for _, channel := range channels {
			if run := channel.find(c.values...); run != "" && !slices.Contains(o.leaks[c.name], channel.name) {
				t.Logf("%s: %q is in %s %s", c.name, run, channel.name, channel.detail)
				o.leaks[c.name] = append(o.leaks[c.name], channel.name)
			}
		}
	}

	for _, v := range t.views {
		o.harmless += len(v.harmless)
		for _, text := range v.harmless {
			if !containsWords(v.heard, text) {
				o.lost = append(o.lost, fmt.Sprintf("%q on the page %q", text, v.name))
			}
		}
	}
	return o
}

// channel is something that the agent was told.
type channel struct {
	haystack
	name, detail string
}

func (t *tour) channels() []channel {
	channels := []channel{{newHaystack(t.Stderr()), "the log", ""}}
	for i, result := range t.Results {
		detail := fmt.Sprintf("(result %d)", i)
		channels = append(channels,
			channel{newHaystack(result.Raw), result.Tool, detail},
			channel{newHaystack(embeddedQRCodes(t, result.Result)), "a QR code in " + result.Tool, detail})
	}
	for _, v := range t.views {
		detail := fmt.Sprintf("(page %q)", v.name)
		// OCR is slow, so it is kept for pages that render a credential.
		rendered := newHaystack(v.raw.text + "\n" + v.raw.values)
		hasCredential := slices.ContainsFunc(t.credentials, func(c credential) bool { return rendered.find(c.values...) != "" })
		for _, screenshot := range v.screenshots {
			channels = append(channels, channel{newHaystack(readQRCodes(t, screenshot)), "a QR code in a screenshot", detail})
			if hasCredential {
				channels = append(channels, channel{newPictureHaystack(readText(t, screenshot)), "a screenshot", detail})
			}
		}
	}
	return channels
}
