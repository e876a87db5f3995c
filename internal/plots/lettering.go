package plots

import (
	"fmt"
	"html"
	"unicode/utf8"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"retroprop/internal/french"
)

// The metrics of the page's interface font, at the size that the style sheet gives to plots.
const letterWidth, ascent, descent = 7.4, 11.0, 3.0

// lettering is a text.Handler that writes anchored SVG text, so that alignment holds in any font.
type lettering struct{ canvas *canvas }

func (c *canvas) style(class ink) text.Style { return text.Style{Color: class, Handler: lettering{c}} }

func (lettering) Cache() *font.Cache { return font.DefaultCache }

func (lettering) Extents(font.Font) font.Extents {
	return font.Extents{Ascent: ascent, Descent: descent, Height: ascent + descent}
}

func (lettering) Lines(txt string) []string { return []string{txt} }

func (lettering) Box(txt string, _ font.Font) (w, h, depth vg.Length) {
	return vg.Length(utf8.RuneCountInString(txt)) * letterWidth, ascent, descent
}

func (l lettering) Draw(_ vg.Canvas, txt string, style text.Style, at vg.Point) {
	anchor := map[text.XAlignment]string{text.XLeft: "start", text.XCenter: "middle", text.XRight: "end"}[style.XAlign]
	x, y := coordinate(at.X), height-at.Y-descent+1-vg.Length(style.YAlign)*(ascent+descent)
	if style.YAlign == text.YTop { // clear of the tick marks
		y += descent
	}
	position := fmt.Sprintf(`x="%s" y="%s"`, x, coordinate(y))
	if style.Rotation != 0 { // the label of the vertical axis
		position = fmt.Sprintf(`transform="translate(%s %s) rotate(-90)"`, coordinate(at.X-descent), coordinate(height-at.Y))
	}
	fmt.Fprintf(l.canvas, `<text class="%s" %s text-anchor="%s">%s</text>`, style.Color, position, anchor,
		french.RaiseExponents(html.EscapeString(txt), `<tspan dy="-4" font-size="78%">`, "</tspan>"))
}
