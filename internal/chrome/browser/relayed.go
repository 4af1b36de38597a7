package browser

import (
	"context"
	"maps"
	"net"
	"net/url"
	"slices"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
	"golang.org/x/net/publicsuffix"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// This file has the other ways that a session takes when it has no browser target, as through the extension.

// siteCookies asks the extension for the cookies of some sites. The person's others stay in their browser.
type siteCookies struct {
	Sites []string `json:"sites"`
}

func (siteCookies) ProtoReq() string { return "Seawall.getCookies" }

// socketRules has the extension apply the network policy to what CDP cannot intercept.
type socketRules struct {
	Rules []netguard.SocketRule `json:"rules"`
}

func (socketRules) ProtoReq() string { return "Seawall.setSocketRules" }

// requestCookies asks for the session's cookies.
func (s *Session) requestCookies(c *connection) *cdp.Reply {
	if s.can.browserTarget {
		return c.root.Send(proto.StorageGetCookies{BrowserContextID: s.contextID})
	}
	sites := map[string]bool{}
	s.update(func() {
		for t := range s.targets {
			sites[siteOf(t.origin)] = true
			for _, d := range t.documents {
				sites[siteOf(d.origin)] = true
			}
		}
	})
	delete(sites, "")
	return c.root.Send(siteCookies{slices.Sorted(maps.Keys(sites))})
}

// awaitCookies returns the list that requestCookies asked for.
func (s *Session) awaitCookies(ctx context.Context, request *cdp.Reply) (gjson.Result, error) {
	jar, err := request.Wait(ctx)
	if cdp.Refused(err) && !s.can.browserTarget {
		err = fault.New(fault.Unavailable, "The extension cannot read cookies, so nothing can be checked for them and shown. "+
			"Ask the person to set its Site access to “On all sites”, under its Details at chrome://extensions.")
	}
	return jar.Get("cookies"), err
}

// siteOf returns the widest domain that an origin can set cookies for.
func siteOf(origin string) string {
	u, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return site
	}
	return u.Hostname()
}

// sendSocketRules returns nil if the browser needs none.
func (s *Session) sendSocketRules(c *connection) *cdp.Reply {
	if c == nil || s.can.browserTarget {
		return nil
	}
	return c.root.Send(socketRules{s.policy.SocketRules()})
}

// LeastCaptureSide is the least width and height, in pixels, of an area that can be captured. The extension keeps
// a tab drawing by a screencast, which stalls if it must fit a thin picture into the frame of the one before.
func (t *Tab) LeastCaptureSide() float64 {
	if t.session.can.browserTarget {
		return 0
	}
	return 128
}

// joinLatePopupLocked catches up with a popup that began to load before we could attach. One that the policy refuses is closed.
func (t *Tab) joinLatePopupLocked() {
	s, main := t.session, t.main
	if t.closeIfRefusedLocked(t.nav.url) {
		return
	}
	tree := main.Send(proto.PageGetFrameTree{}) // answered once the page has come
	s.learning.start(main.newTask(main.origin), func(ctx context.Context) {
		reply, err := tree.Wait(ctx)
		missed := false
		s.update(func() {
			if missed = err == nil && t.nav.replacedAt == 0 && !main.gone; missed {
				main.onFrameNavigated(reply.Get("frameTree"))
			}
		})
		if missed {
			s.learning.background(main.origin, t.awaitLoad)
		}
	})
}

func (t *Tab) awaitLoad(ctx context.Context) {
	const loaded = `async function () { if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done)) }`
	_, _ = t.main.Document(t.main.ID).Call(ctx, loaded) // it may have gone on to another page
	t.session.update(func() {
		if t.nav.loads[t.main.ID].isRequested() {
			t.nav.endLoad(t.main.ID)
		}
	})
}

// closeIfRefusedLocked closes a popup that went, before we could stop it, to an address that the policy refuses.
func (t *Tab) closeIfRefusedLocked(address string) bool {
	s := t.session
	u, err := url.Parse(page.OriginOf(address))
	if err != nil || u.Host == "" {
		return false
	}
	if err = s.policy.CheckURL(u); err != nil {
		s.events.record(&Event{Kind: KindBlocked, URL: address, Text: "a popup was closed: " + reasonOf(err)}, t.main)
		t.main.conn.root.Send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.main.ID)})
		t.main.detachLocked()
	}
	return err != nil
}

// onPersonsDownload handles a download that the browser saves as it would the person's own.
func (t *Target) onPersonsDownload(p gjson.Result) {
	if !t.session.can.browserTarget {
		t.tab.nav.endLoad(p.Get("frameId").Str)
		t.session.downloads.begin(t, p, "left to the person's browser, where it cannot be read")
	}
}
