package export

import (
	"slices"
	"strconv"

	"retroprop/internal/sheet"
)

// Excerpts offers each matrix of a figure as source code, and each plot under address/N.svg.
func Excerpts(figure sheet.Figure, address string) []sheet.Excerpt {
	var excerpts []sheet.Excerpt
	for _, m := range matrices([]sheet.Block{figure}) {
		name := m.Symbol
		if m.Badge.Label != "" {
			name = slices.Concat(name, sheet.Words(" ("+m.Badge.Label+")"))
		}
		excerpts = append(excerpts, sheet.Excerpt{Name: name, LaTeX: Matrix(m), NumPy: numPyOf(m)})
	}
	for at, plot := range sheet.PanelsOf[sheet.Plot](figure.Panels) {
		excerpts = append(excerpts, sheet.Excerpt{Name: sheet.Words(plot.Title), File: address + "/" + strconv.Itoa(at+1) + ".svg"})
	}
	return excerpts
}

func numPyOf(m sheet.Matrix) string {
	values := make([]float64, len(m.Cells))
	for at, cell := range m.Cells {
		values[at] = cell.Value
	}
	switch {
	case len(values) == 1:
		return m.Name + " = " + Float(values[0])
	case m.Rows == 1:
		return Array(m.Name, values, 0)
	}
	return Array(m.Name, values, m.Cols)
}

func matrices(blocks []sheet.Block) []sheet.Matrix {
	var all []sheet.Matrix
	for _, block := range blocks {
		figure, _ := block.(sheet.Figure)
		for _, equation := range sheet.PanelsOf[sheet.Equation](figure.Panels) {
			for _, term := range equation.Terms {
				all = append(all, term.Matrix)
			}
		}
	}
	return all
}
