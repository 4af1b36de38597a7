package tabs

import (
	"context"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
)

// Storage lists what a browser's sites have stored. It holds names, and never a value.
type Storage struct {
	Cookies []Cookie      `json:"cookies"`
	Items   []StorageItem `json:"items"`
}

// Cookie names a cookie.
type Cookie struct {
	Name     string `json:"name"`
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	HTTPOnly bool   `json:"http_only,omitempty"`
	Secure   bool   `json:"secure,omitempty"`
}

// StorageItem names an item of local or session storage.
type StorageItem struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
	Area   string `json:"area"`
}

// Storage lists the browser's cookies and stored items.
func (b *Browser) Storage(ctx context.Context) (Storage, error) {
	const maxName = 200
	s := b.session()
	return edge.Guard(s, "", func() (Storage, error) {
		cookies, items, err := s.Raw.Storage(ctx)
		// A name is redacted before it is cut, since half a secret would not be recognised.
		for i := range cookies {
			cookies[i].Name = clip.Text(b.Redact(cookies[i].Name), maxName)
		}
		for i := range items {
			items[i].Name = clip.Text(b.Redact(items[i].Name), maxName)
		}
		return Storage{edge.ConvertAll[Cookie](cookies), edge.ConvertAll[StorageItem](items)}, err
	})
}

// ClearStorage signs the browser out of every site. The firewall keeps what it has learned.
func (b *Browser) ClearStorage(ctx context.Context) error {
	s := b.session()
	return edge.GuardError(s, func() error { return s.Raw.ClearStorage(ctx) })
}
