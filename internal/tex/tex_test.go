package tex_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"retroprop/internal/tex"
	"retroprop/static"
)

func TestSlotsStayTextInHTMLAndMathML(t *testing.T) {
	var typesetter tex.Typesetter
	formula, err := typesetter.Typeset(`\yh{#} = \frac{#}{\ind{p = q}}`)
	if err != nil {
		t.Fatal(err)
	}
	const hostile = `<script>\frac @0@`
	var out strings.Builder
	if err := formula.Write(&out, []string{"7", hostile}); err != nil {
		t.Fatal(err)
	}
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"math", ".katex-html"} {
		if text := doc.Find(part).Text(); !strings.Contains(text, hostile) || !strings.Contains(text, "7") {
			t.Errorf("%s reads %q", part, text)
		}
	}
	if doc.Find("script").Length() != 0 || doc.Find(".t-y").Length() != 1 {
		t.Errorf("unexpected markup: %s", out.String())
	}
	if formula.Write(&out, []string{"7"}) == nil {
		t.Error("a missing slot goes unnoticed")
	}
}

func TestFaultyTeXIsAnErrorAndTheEngineSurvives(t *testing.T) {
	var typesetter tex.Typesetter
	if _, err := typesetter.Typeset(`\nosuch`); err == nil || !strings.Contains(err.Error(), "Undefined control sequence") {
		t.Errorf("error = %v", err)
	}
	first, err := typesetter.Typeset(`x`)
	if second, _ := typesetter.Typeset(`x`); err != nil || first != second {
		t.Errorf("a formula is not remembered: %v", err)
	}
}

func TestTheDroppedClassesHaveNoStyle(t *testing.T) {
	css, err := static.Files.ReadFile("third-party/katex/katex.min.css")
	if err != nil {
		t.Fatal(err)
	}
	for _, class := range tex.Unstyled {
		if regexp.MustCompile(`\.` + class + `[^\w-]`).Match(css) {
			t.Errorf("KaTeX now styles .%s", class)
		}
	}
}
