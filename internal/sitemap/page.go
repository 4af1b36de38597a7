package sitemap

import (
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

// The bounds of what is kept of a page.
const (
	maxForms, maxFields = 4, 12
	maxControls         = 16
	maxLeads            = 12
	maxName             = 40
	maxNodes            = 20_000
)

// Page is a kind of page.
type Page struct {
	URL      string   `json:"url"`
	Forms    []Form   `json:"forms,omitempty"`
	Controls []string `json:"controls,omitempty"`
	Leads    []Lead   `json:"leads,omitempty"`
}

// Form lists a form's fields and buttons, each as its role and name.
type Form struct {
	Fields []string `json:"fields"`
}

// Lead says where an action on a page has led.
type Lead struct {
	Action string `json:"action"`
	To     string `json:"to"`
}

// Describe returns the structure of a page. entered is what the agent has typed, which is the user's data wherever it shows.
func Describe(p *page.Page, entered []string) Page {
	kind := Page{URL: Pattern(p.URL, entered)}
	var forms []*page.Node
	var menu []string
	visits := 0
	for n := range p.Nodes() {
		if visits++; visits > maxNodes {
			break
		}
		if !n.IsElement() || !n.Visible() || !n.IsControl() || n.Doc.Origin != p.Origin {
			continue
		}
		name, form := ControlName(n, entered), view.FormOf(n)
		switch {
		case name == "":
		case n.IsField() || n.IsEditor() || form != nil && n.Role() == "button":
			i := slices.Index(forms, form)
			if i < 0 && len(forms) < maxForms {
				i, forms, kind.Forms = len(forms), append(forms, form), append(kind.Forms, Form{})
			}
			if i >= 0 {
				kind.Forms[i].Fields = appendNew(kind.Forms[i].Fields, maxFields, name)
			}
		case n.Role() == "link":
			menu = appendNew(menu, maxControls, name)
		default:
			kind.Controls = appendNew(kind.Controls, maxControls, name)
		}
	}
	kind.Controls = appendNew(kind.Controls, maxControls, menu...)
	return kind
}

func appendNew[T comparable](list []T, limit int, values ...T) []T {
	for _, value := range values {
		if len(list) < limit && !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// ControlName returns a control's role and name, or "" if it may be the user's data rather than the site's structure:
// a link outside the menus, an option, the menu of an account, or anything in a list of records.
func ControlName(n *page.Node, entered []string) string {
	role := n.Role()
	around := func(roles ...string) bool {
		return n.Closest(func(a *page.Node) bool { return slices.Contains(roles, a.Role()) }) != nil
	}
	inMenu := around("navigation", "menu", "menubar", "tablist", "toolbar")
	switch {
	case role == "option" || role == "treeitem" || role == "gridcell" || role == "link" && !inMenu:
		return ""
	case !inMenu && !n.TakesText() && n.Tag != "select" && around("row", "listitem", "article"):
		return ""
	case !n.IsField() && (n.Has("aria-haspopup") || n.Has("aria-expanded")) && around("banner", "navigation"):
		return ""
	}
	name := n.Label()
	if name == "" || len(name) > maxName || strings.ContainsAny(name, "0123456789@") || redact.HasMarker(name) || Repeats(name, entered) {
		return ""
	}
	if n.Sensitive() {
		return role + " " + strconv.Quote(name) + " sensitive"
	}
	return role + " " + strconv.Quote(name)
}
