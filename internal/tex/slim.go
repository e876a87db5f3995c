package tex

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// The annotation repeats the source, and the rest says nothing to a browser.
	padding  = regexp.MustCompile(`(?s)<annotation.*</annotation>|</?semantics>| xmlns="http://www.w3.org/1998/Math/MathML"`)
	spanTag  = regexp.MustCompile(`<span(?: class="([^"]*)")?([^>]*)>|</span>`)
	unstyled = []string{"mord", "mtight", "mrel", "mbin", "mopen", "mclose", "mpunct", "minner", "mop", "enclosing", "text"}
)

// slim halves KaTeX's markup, which is most of an update. It drops the classes that no style sheet
// uses, then the spans left bare. A bare span stays where it may match a child selector: directly
// under a span that has a class or a style, or that was bare from the start.
func slim(markup string) string {
	type open struct{ dropped, inert bool }
	stack := []open{{}}
	return spanTag.ReplaceAllStringFunc(padding.ReplaceAllString(markup, ""), func(tag string) string {
		top := stack[len(stack)-1]
		if tag == "</span>" {
			if stack = stack[:len(stack)-1]; top.dropped {
				return ""
			}
			return tag
		}

		match := spanTag.FindStringSubmatch(tag)
		classes := slices.DeleteFunc(strings.Fields(match[1]), func(class string) bool { return slices.Contains(unstyled, class) })
		inert := match[1] != "" && len(classes) == 0 && match[2] == ""
		dropped := inert && top.inert
		// No selector looks at the children of these.
		transparent := len(classes) > 0 && (classes[0] == "katex-base" || strings.HasPrefix(classes[0], "t-") || classes[0] == "katex-sizing")
		stack = append(stack, open{dropped, inert || transparent})
		switch {
		case dropped:
			return ""
		case len(classes) == 0:
			return "<span" + match[2] + ">"
		}
		return `<span class="` + strings.Join(classes, " ") + `"` + match[2] + ">"
	})
}
