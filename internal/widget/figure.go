package widget

import (
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// A figure collects panels. Those that hold cells are built last, once it is known which cell is
// explained and so which ones light up.
type figure struct {
	*Example
	name  string
	parts []func() []sheet.Panel
	shown []*quantity.Table
	// offered are tables that can be picked although no matrix shows them, as through a diagram's edges.
	offered []*quantity.Table

	subject *quantity.Table // explained while the reader has picked nothing here
	focus   focus
}

// Figure computes the panels of a figure of FigureNames.
func (e *Example) Figure(name string) []sheet.Panel {
	f := e.compose(name)
	var panels []sheet.Panel
	for _, part := range f.parts {
		panels = append(panels, part()...)
	}
	if e.Medium == Paper {
		return forPaper(panels)
	}
	return panels
}

func (e *Example) compose(name string) *figure {
	f := &figure{Example: e, name: name}
	figureNamed(name)(f)
	f.focus = f.findFocus()
	return f
}

// add appends panels that hold no cell.
func (f *figure) add(panels ...sheet.Panel) {
	f.parts = append(f.parts, func() []sheet.Panel { return panels })
}

// say appends a note.
func (f *figure) say(kind sheet.NoteKind, sentence string, values ...any) {
	f.add(note(kind, sentence, values...))
}

func note(kind sheet.NoteKind, sentence string, values ...any) sheet.Note {
	return sheet.Note{Kind: kind, Text: sheet.Say(sentence, values...)}
}

// show appends a row of matrices.
func (f *figure) show(terms ...term) {
	for _, t := range terms {
		f.shown = append(f.shown, t.table)
	}
	f.parts = append(f.parts, func() []sheet.Panel { return []sheet.Panel{f.equation("", terms)} })
}

// explain appends the formula of the picked cell, or else of the subject's entry under study.
func (f *figure) explain(subject *quantity.Table) {
	f.subject = subject
	f.parts = append(f.parts, f.explanation)
}

// A term is a table in a row of matrices.
type term struct {
	sheet.Term
	table      *quantity.Table
	transposed bool
}

func of(table *quantity.Table) term { return term{table: table} }

func after(operator string, table *quantity.Table) term {
	return term{Term: sheet.Term{Operator: operator}, table: table}
}

func times(table *quantity.Table) term  { return after("×", table) }
func plus(table *quantity.Table) term   { return after("+", table) }
func minus(table *quantity.Table) term  { return after("−", table) }
func equals(table *quantity.Table) term { return after("=", table) }

func through(function string, table *quantity.Table) term {
	return term{Term: sheet.Term{Function: function}, table: table}
}

func (t term) transpose() term {
	t.transposed = true
	return t
}

func (t term) scaled(factor sheet.Text) term {
	t.Factor = factor
	return t
}

func oneOver(n int) sheet.Text { return sheet.Math(`\dfrac{1}{#}`, n) }

func (f *figure) equation(label string, terms []term) sheet.Equation {
	equation := sheet.Equation{Label: label, Terms: make([]sheet.Term, len(terms))}
	for at, t := range terms {
		equation.Terms[at] = t.Term
		equation.Terms[at].Matrix = f.matrix(t.table, t.transposed)
	}
	return equation
}
