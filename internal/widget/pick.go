package widget

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"retroprop/internal/param"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// pickKey holds « figure.table ». The cell within the table is the entry under study, so picking a
// cell also moves the derivations to it.
const pickKey = "cell"

// AnchorOf is the fragment that brings a reader without JavaScript back to the cell she picked.
// It is empty for any other action.
func AnchorOf(action string) string {
	pick, isPick := strings.CutPrefix(action, pickKey+"=")
	if name, _, _ := strings.Cut(pick, "."); isPick && figureNamed(name) != nil {
		return "#figure-" + name
	}
	return ""
}

// A focus is the cell that a figure explains.
type focus struct {
	cell    quantity.Ref // its Table is nil when there is none
	sources []quantity.Ref
	picked  bool // by the reader, in this figure
}

func (f *figure) findFocus() focus {
	table, picked := f.subject, false
	if name, here := strings.CutPrefix(f.Form.Word(param.Spec{Key: pickKey, Local: true}, ""), f.name+"."); here {
		for found := range f.reachable() {
			if found.Name == name {
				table, picked = found, true
				break
			}
		}
	}
	if table == nil || table.Given() {
		return focus{}
	}
	cell := f.studied(table)
	return focus{cell, table.Explain(cell.Row, cell.Col).Sources(), picked}
}

// reachable yields the computed tables of the figure, then step by step those they come from.
func (f *figure) reachable() iter.Seq[*quantity.Table] {
	return func(yield func(*quantity.Table) bool) {
		queue := slices.Concat(f.shown, f.offered)
		for at := 0; at < len(queue); at++ {
			table := queue[at]
			if table.Given() {
				continue
			}
			if !yield(table) {
				return
			}
			rows, cols := table.Dims()
			for cell := range rows * cols {
				for _, source := range table.Explain(cell/cols, cell%cols).Sources() {
					if !slices.Contains(queue, source.Table) {
						queue = append(queue, source.Table)
					}
				}
			}
		}
	}
}

// explanation is the formula of the focus. A pick also brings up the tables it reads that the figure
// lacks, so that the reader can follow any number back to her inputs.
func (f *figure) explanation() []sheet.Panel {
	cell := f.focus.cell
	if cell.Table == nil {
		return nil
	}
	panels := []sheet.Panel{sheet.Formula{Text: quantity.Substitution(cell, f.Decimals), Faulty: cell.Table.Faulty}}
	if !f.focus.picked || (f.Medium == Slide && slices.ContainsFunc(f.shown, func(t *quantity.Table) bool { return t.Name == cell.Table.Name })) {
		return panels
	}

	var missing []term
	known := slices.Clone(f.shown)
	for _, ref := range append([]quantity.Ref{cell}, f.focus.sources...) {
		if !slices.ContainsFunc(known, func(t *quantity.Table) bool { return t.Name == ref.Table.Name }) {
			missing, known = append(missing, of(ref.Table)), append(known, ref.Table)
		}
	}
	if len(missing) > 0 {
		panels = append(panels, f.equation("D’où viennent ces nombres", missing))
	}
	return panels
}

// cell prepares one number for display. Scale is the size that gets the deepest shade.
func (f *figure) cell(ref quantity.Ref, scale float64) sheet.Cell {
	cell := ref.Cell(f.Decimals, scale)
	cell.Role = f.focus.role(ref)
	if !ref.Table.Given() && f.Medium != Paper {
		cell.Pick = f.pickAction(ref)
	}
	return cell
}

func (f *figure) pickAction(ref quantity.Ref) string {
	action := make([]byte, 0, 64)
	action = append(append(append(append(action, pickKey+"="...), f.name...), '.'), ref.Table.Name...)
	set := func(key string, index int) {
		if key != "" {
			action = strconv.AppendInt(append(append(append(action, ','), key...), '='), int64(index+1), 10)
		}
	}
	set(ref.Table.RowKey, ref.Row)
	set(ref.Table.ColKey, ref.Col)
	return string(action)
}

func (f focus) role(ref quantity.Ref) sheet.Role {
	same := func(other quantity.Ref) bool {
		return other.Table != nil && other.Row == ref.Row && other.Col == ref.Col && other.Table.Name == ref.Table.Name
	}
	switch {
	case same(f.cell):
		return sheet.Picked
	case slices.ContainsFunc(f.sources, same):
		return sheet.Source
	}
	return sheet.Idle
}
