package widget

import (
	"slices"

	"retroprop/internal/example"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// A Medium is what the figures are computed for.
type Medium int

// The media.
const (
	Screen Medium = iota
	Slide         // large tables are elided, and a figure keeps to one idea
	Paper         // nothing can be pressed
)

// slideSide is the most rows or columns that a slide shows of a table: the course's own example fits.
const slideSide = 5

func (f *figure) matrix(table *quantity.Table, transposed bool) sheet.Matrix {
	m := table.Matrix(transposed, f.cell)
	if f.Medium != Slide {
		return m
	}
	studied := f.studied(table)
	if transposed {
		studied.Row, studied.Col = studied.Col, studied.Row
	}
	return m.Elided(slideSide, studied.Row, studied.Col)
}

// forPaper removes the controls and the buttons from some panels.
func forPaper(panels []sheet.Panel) []sheet.Panel {
	var kept []sheet.Panel
	for _, panel := range panels {
		switch p := panel.(type) {
		case sheet.Control, sheet.Buttons:
		case sheet.Note:
			p.Buttons = nil
			kept = append(kept, p)
		case sheet.Group:
			if p.Panels = forPaper(p.Panels); len(p.Panels) > 0 {
				kept = append(kept, p)
			}
		default:
			kept = append(kept, p)
		}
	}
	return kept
}

// Inputs shows the numbers of one of the reader's examples, for a medium that has no card.
func (e *Example) Inputs(kind example.Kind) []sheet.Panel {
	if kind == example.LogitsExample {
		return e.still(e.logits().S, e.logits().Target)
	}
	t := e.batch()
	panels := e.still(t.X, t.Target, t.Wh, t.Bh, t.W, t.B)
	if !e.WithHidden {
		return append(panels, note(sheet.Remark, "Pas de couche cachée."))
	}
	options := e.Control("activation").Options
	chosen := slices.IndexFunc(options, func(o sheet.Option) bool { return o.Value == e.Deep.Activation.Name })
	return append(panels, note(sheet.Remark, "Activation : #.", options[chosen].Label))
}

// Results shows every table that a pass computes on the batch.
func (e *Example) Results() []sheet.Panel {
	return e.still(slices.DeleteFunc(e.batch().Tables(), (*quantity.Table).Given)...)
}

func (e *Example) still(tables ...*quantity.Table) []sheet.Panel {
	return []sheet.Panel{quantity.InRow(e.Decimals, tables...)}
}
