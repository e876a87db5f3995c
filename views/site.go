// Package views renders sheets as HTML. It computes nothing.
package views

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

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

// linkTo links to another page. The reader's numbers follow her, except where they have no meaning.
func (v view) linkTo(path string) templ.OrderedAttributes {
	if !slices.ContainsFunc([]string{"/cours", "/exercices"}, func(prefix string) bool { return path == "/" || strings.HasPrefix(path, prefix) }) {
		return templ.OrderedAttributes{attribute("href", v.Address(path, ""))}
	}
	return templ.OrderedAttributes{attribute("href", v.Address(path, v.page.CarryQuery)), attribute("data-carry", v.Address(path, ""))}
}

// hasChapterOf reports whether an address within the course still exists: a lecturer may drop chapters.
func (v view) hasChapterOf(address string) bool {
	path, _, _ := strings.Cut(address, "#")
	return slices.ContainsFunc(v.Contents, func(h sheet.Heading) bool { return h.Path() == path })
}

func sections() []sheet.Heading {
	return []sheet.Heading{
		{Address: "/cours", Title: "Cours"}, {Address: "/exercices", Title: "Exercices"}, {Address: "/labo", Title: "Labo"}, {Address: diagnosticPath, Title: "Diagnostic"},
	}
}

func styleSheets() []string {
	return []string{
		"third-party/katex/katex.min.css", "css/theme.css", "css/layout.css", "css/prose.css", "css/derivation.css",
		"css/figure.css", "css/plot.css", "css/network.css", "css/controls.css", "css/card.css", "css/home.css", "css/lab.css",
		"css/exercise.css", "css/worksheet.css", "css/diagnostic.css", "css/print.css",
	}
}
