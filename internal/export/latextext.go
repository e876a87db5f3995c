package export

import (
	"html"
	"regexp"
	"strings"

	"retroprop/internal/french"
	"retroprop/internal/sheet"
	"retroprop/internal/tex"
)

var (
	specials = strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`, "^", `\^{}`, "~", `\~{}`,
		"\u00a0", "~", "\u202f", `\,`, "ŷ", `\^y`, "†", `\dag{}`)
	// symbols are the characters beyond pdflatex's own that the course writes outside formulas.
	symbols = map[rune]string{
		'−': "-", '×': `\times`, '≈': `\approx`, '≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '→': `\to`, '←': `\leftarrow`, '′': "{}'", '⊙': `\odot`, '∇': `\nabla`, '∂': `\partial`, 'ℓ': `\ell`,
		'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'η': `\eta`, 'θ': `\theta`, 'λ': `\lambda`, 'μ': `\mu`, 'σ': `\sigma`, 'Δ': `\Delta`, 'Σ': `\Sigma`,
	}
	numberSigns = strings.NewReplacer("−", "-", ",", "{,}", "\u202f×\u202f", ` \times `, "\u202f", `\,`)
	numberOnly  = regexp.MustCompile(`^[-−+()\d,×\x{202f}⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*$`)
	tag         = regexp.MustCompile(`</?([a-z]+\d?)[^>]*>?|^>`)
	tags        = map[string][2]string{
		"p": {"", "\n\n"}, "strong": {`\textbf{`, "}"}, "em": {`\emph{`, "}"}, "code": {`\texttt{`, "}"},
		"ul": {`\begin{itemize}`, `\end{itemize}`}, "ol": {`\begin{enumerate}`, `\end{enumerate}`}, "li": {`\item{} `, ""},
		"table": {`\ajuste{\renewcommand{\arraystretch}{1.5}\begin{tabular}{*{20}l}`, `\end{tabular}}`}, "thead": {"", `\hline`},
		"tr": {`\relax `, `\\`}, "th": {"", "&"}, "td": {"", "&"},
	}
	listing = regexp.MustCompile(`(?s)<pre><code[^>]*>(.*?)</code></pre>`)
)

// escape writes plain text. A character that pdflatex could not set becomes a question mark.
func escape(text string) string {
	var b strings.Builder
	for _, r := range french.RaiseExponents(specials.Replace(text), `\textsuperscript{`, "}") {
		switch symbol, isSymbol := symbols[r]; {
		case isSymbol:
			b.WriteString(`\ensuremath{` + symbol + "}")
		case r == '\n' || (' ' <= r && r <= '~') || ('¡' <= r && r <= 'ÿ' && r != 'ð') || strings.ContainsRune("œŒŸ’‘“”…–—€", r):
			b.WriteRune(r)
		default:
			b.WriteByte('?')
		}
	}
	return b.String()
}

// latexNumber writes, for use in a formula, a displayed number or the words that stand for one.
func latexNumber(text string) string {
	if !numberOnly.MatchString(text) {
		return `\text{` + escape(text) + "}"
	}
	return numberSigns.Replace(french.RaiseExponents(text, "^{", "}"))
}

// latexMath writes formulas without their dollar signs.
func latexMath(text sheet.Text) string {
	var b strings.Builder
	for _, span := range text {
		source := span.TeX
		for _, slot := range span.Slots {
			before, after, _ := strings.Cut(source, tex.Slot)
			b.WriteString(before + "{" + latexNumber(slot) + "}")
			source = after
		}
		b.WriteString(source)
	}
	return b.String()
}

func latexText(text sheet.Text) string {
	var b strings.Builder
	for _, span := range text {
		switch {
		case span.Display:
			b.WriteString(`\[` + latexMath(sheet.Text{span}) + `\]`)
		case span.TeX != "":
			b.WriteString("$" + latexMath(sheet.Text{span}) + "$")
		default:
			b.WriteString(escape(span.Words) + latexMarkup(span.Markup))
		}
	}
	return strings.TrimSpace(b.String())
}

// latexMarkup converts the HTML that a lesson's Markdown gave. It may start or end inside the tag of a link.
func latexMarkup(markup string) string {
	markup = listing.ReplaceAllStringFunc(markup, func(found string) string {
		code := strings.TrimSuffix(listing.FindStringSubmatch(found)[1], "\n")
		return "<p><code>" + strings.NewReplacer(" ", "\u00a0", "\n", "</code><br><code>").Replace(code) + "</code></p>"
	})
	var b strings.Builder
	from := 0
	for _, at := range tag.FindAllStringSubmatchIndex(markup, -1) {
		b.WriteString(escape(html.UnescapeString(markup[from:at[0]])))
		from = at[1]
		if at[2] < 0 {
			continue
		}
		switch name := markup[at[2]:at[3]]; {
		case name == "br":
			b.WriteString("\\newline\n\\mbox{}")
		case markup[at[0]+1] == '/':
			b.WriteString(tags[name][1])
		default:
			b.WriteString(tags[name][0])
		}
	}
	return b.String() + escape(html.UnescapeString(markup[from:]))
}
