package browser

import (
	"bytes"
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
)

// Login shows a window on the profile, for a person to sign in. Nothing in it
// is read or answered. It returns when the window is closed or ctx ends.
func (p *Pool) Login(ctx context.Context, into *profile.Profile, route netguard.Route, address string) error {
	proxy, err := netguard.Listen(p.options.Policy, route)
	if err != nil {
		return err
	}
	defer proxy.Close()
	c, err := p.launcher.launch(ctx, into, proxy.URL())
	if err != nil {
		return err
	}
	defer c.close()
	saved, err := into.Cookies()
	if err != nil {
		return err
	}
	if err := setCookies(ctx, c.root, saved); err != nil {
		return err
	}
	if err := c.root.Do(ctx, proto.TargetCreateTarget{URL: address}); err != nil {
		return err
	}
	// The cookies are saved continually, since the person may quit the browser at any time.
	for open := true; open; {
		select {
		case <-ctx.Done():
		case <-time.After(250 * time.Millisecond):
		}
		ending := ctx.Err() != nil
		cookies, hasWindow := c.poll()
		// Some browsers ignore the setting that Prepare writes, and drop the cookies when the last window closes.
		if cookies != nil && !bytes.Equal(cookies, saved) && (hasWindow || string(cookies) != "[]") {
			if err := into.SaveCookies(cookies); err != nil {
				return err
			}
			saved = cookies
		}
		open = hasWindow && !ending
	}
	return nil
}

// poll returns the session cookies, or nil if the browser does not answer, and whether it still has a window.
func (c *connection) poll() (cookies []byte, hasWindow bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cookies, err := sessionCookies(ctx, c.root)
	if err != nil {
		cookies = nil
	}
	targets, err := c.root.Call(ctx, proto.TargetGetTargets{})
	if err != nil {
		return cookies, !c.conn.Closed() // a busy browser is no reason to close it on a person
	}
	return cookies, targets.Get(`targetInfos.#(type=="page")`).Exists()
}
