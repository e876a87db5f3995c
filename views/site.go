// Package views renders sheets as HTML. It computes nothing.
package views

import (
	"strings"

	"retroprop/internal/sheet"
	"retroprop/internal/tex"
)

// A Site holds what all pages share.
type Site struct {
	TeX      *tex.Typesetter
	Contents []sheet.Heading
	Assets   string // the address of the static files, ending in a slash
}

// Address joins a path of the site, which may have its own query and fragment, and a query.
func (s *Site) Address(path, query string) string {
	address, fragment, hasFragment := strings.Cut(path, "#")
	switch {
	case query == "":
	case strings.Contains(address, "?"):
		address += "&" + query
	default:
		address += "?" + query
	}
	if hasFragment {
		address += "#" + fragment
	}
	return address
}

// A view renders the parts of one page.
type view struct {
	*Site
	page *sheet.Page
	// light leaves as they are in the browser the parts that a typed number cannot change.
	light bool
	// figure is the id of the figure being rendered. Without JavaScript, its buttons come back to it.
	figure string
}

// neighbour is the chapter at some distance from this one in the table of contents, if any.
func (v view) neighbour(distance int) (sheet.Heading, bool) {
	for at, heading := range v.Contents {
		if heading.Slug == v.page.Slug && at+distance >= 0 && at+distance < len(v.Contents) {
			return v.Contents[at+distance], true
		}
	}
	return sheet.Heading{}, false
}

// carrying is the address of another page with the reader's numbers.
func (v view) carrying(path string) string { return v.Address(path, v.page.CarryQuery) }

func styleSheets() []string {
	return []string{
		"third-party/katex/katex.min.css", "css/theme.css", "css/layout.css", "css/prose.css", "css/derivation.css",
		"css/figure.css", "css/plot.css", "css/network.css", "css/controls.css", "css/card.css", "css/home.css", "css/lab.css", "css/print.css",
	}
}
