package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
)

// savedCookies sets cookies as the browser listed them.
type savedCookies struct {
	Cookies json.RawMessage `json:"cookies"`
}

func (savedCookies) ProtoReq() string { return "Storage.setCookies" }

// sessionCookies returns the cookies that the browser would drop on exit, and with them most sign-ins.
func sessionCookies(ctx context.Context, browser *cdp.Session) ([]byte, error) {
	jar, err := browser.Call(ctx, proto.StorageGetCookies{})
	return []byte(cmp.Or(jar.Get("cookies.#(session==true)#").Raw, "[]")), err
}

// setCookies restores session cookies, unless the browser has kept its own: after a crash those are newer.
func setCookies(ctx context.Context, browser *cdp.Session, saved []byte) error {
	if len(gjson.ParseBytes(saved).Array()) == 0 {
		return nil
	}
	if kept, err := sessionCookies(ctx, browser); err != nil || string(kept) != "[]" {
		return err
	}
	if err := browser.Do(ctx, savedCookies{saved}); err != nil {
		return fmt.Errorf("restoring the profile's cookies: %w", err)
	}
	return nil
}

func (s *Session) saveCookies(ctx context.Context, c *connection) {
	if s.options.Profile == nil || !s.cookiesRestored {
		return
	}
	if saved, err := sessionCookies(ctx, c.root); err == nil {
		_ = s.options.Profile.SaveCookies(saved) // the last good copy stays
	}
}

func (s *Session) restoreCookies(ctx context.Context, c *connection) error {
	if s.options.Profile == nil {
		return nil
	}
	saved, err := s.options.Profile.Cookies()
	if err == nil {
		err = setCookies(ctx, c.root, saved)
	}
	s.cookiesRestored = err == nil
	return err
}
