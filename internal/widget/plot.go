package widget

import (
	"gonum.org/v1/gonum/floats"

	"retroprop/internal/sheet"
)

const curvePoints = 61

// curve samples a function from low to high.
func curve(tone sheet.Tone, label sheet.Text, low, high float64, fn func(float64) float64) sheet.Series {
	series := sheet.Series{Label: label, Tone: tone, Mark: sheet.Solid, X: floats.Span(make([]float64, curvePoints), low, high)}
	for _, x := range series.X {
		series.Y = append(series.Y, fn(x))
	}
	return series
}

func point(tone sheet.Tone, label sheet.Text, x, y float64) sheet.Series {
	return sheet.Series{Label: label, Tone: tone, Mark: sheet.Points, X: []float64{x}, Y: []float64{y}}
}

// tangent is the line of a given slope through (x, y), drawn as far as reach on either side.
func tangent(tone sheet.Tone, label sheet.Text, x, y, slope, reach float64) sheet.Series {
	return sheet.Series{
		Label: label, Tone: tone, Mark: sheet.Dashed, Guide: true,
		X: []float64{x - reach, x + reach}, Y: []float64{y - slope*reach, y + slope*reach},
	}
}

// lossCurve plots losses against iterations.
func lossCurve(tone sheet.Tone, mark sheet.Mark, label sheet.Text, losses []float64) sheet.Series {
	series := sheet.Series{Label: label, Tone: tone, Mark: mark, Y: losses}
	for step := range losses {
		series.X = append(series.X, float64(step))
	}
	return series
}

func lossPlot(title, description string, series ...sheet.Series) sheet.Plot {
	return sheet.Plot{
		Title: title, Description: description, Series: series,
		X: sheet.Axis{Label: "itération", Whole: true}, Y: sheet.Axis{Label: "coût moyen", FromZero: true},
	}
}
