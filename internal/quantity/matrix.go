package quantity

import (
	"math"

	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// nouns says what an index runs over, by its query key. Others are just rows and columns.
var nouns = map[string]string{"i": "exemple", "d": "entrée", "j": "unité", "k": "classe", "sk": "classe"}

// Matrix prepares a table for display, with a function that prepares each cell.
func (t *Table) Matrix(transposed bool, cell func(ref Ref, scale float64) sheet.Cell) sheet.Matrix {
	m := sheet.Matrix{Name: t.Name, Symbol: sheet.Math(t.Symbol), Badge: t.Badge, RowNoun: nouns[t.RowKey], ColNoun: nouns[t.ColKey]}
	m.Rows, m.Cols = t.Dims()
	if transposed {
		m.Name, m.Symbol, m.Rows, m.Cols = t.Name+"T", sheet.Math("{"+t.Symbol+`}\T`), m.Cols, m.Rows
		m.RowNoun, m.ColNoun = m.ColNoun, m.RowNoun
	}
	scale := t.Scale()
	m.Cells = make([]sheet.Cell, m.Rows*m.Cols)
	for at := range m.Cells {
		ref := Ref{Table: t, Row: at / m.Cols, Col: at % m.Cols}
		if transposed {
			ref.Row, ref.Col = ref.Col, ref.Row
		}
		m.Cells[at] = cell(ref, scale)
	}
	return m
}

// InRow sets tables side by side, with cells that cannot be picked. It skips nil ones.
func InRow(decimals int, tables ...*Table) sheet.Equation {
	var row sheet.Equation
	for _, table := range tables {
		if table != nil {
			matrix := table.Matrix(false, func(ref Ref, scale float64) sheet.Cell { return ref.Cell(decimals, scale) })
			row.Terms = append(row.Terms, sheet.Term{Matrix: matrix})
		}
	}
	return row
}

// Cell prepares one number for display. Scale is the size that gets the deepest shade.
func (r Ref) Cell(decimals int, scale float64) sheet.Cell {
	return sheet.Cell{Value: r.Value(), Text: r.Text(decimals), Shade: sheet.Shade(r.Value(), scale)}
}

// Scale is the largest finite size in a table. A lone number has nothing to compare with, and gets 0.
func (t *Table) Scale() float64 {
	rows, cols := t.Dims()
	var size float64
	for at := range rows * cols {
		if v := t.Values.At(at/cols, at%cols); nn.Finite(v) && rows*cols > 1 {
			size = max(size, math.Abs(v))
		}
	}
	return size
}
