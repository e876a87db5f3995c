package quantity

import (
	"math"
	"slices"
	"strings"

	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// Tables lists the tables in the order a pass computes them.
func (t *Network) Tables() []*Table {
	tables := []*Table{
		t.X, t.Target, t.Wh, t.Bh, t.W, t.B, t.U, t.H, t.S, t.YHat, t.Losses, t.Loss,
		t.LossGradient, t.Delta, t.GradW, t.GradB, t.GradH, t.Slope, t.DeltaH, t.GradWh, t.GradBh,
	}
	return slices.DeleteFunc(tables, func(table *Table) bool { return table == nil })
}

// Distinguish renames a table and all those computed after it, so that a second pass can be shown
// beside the first.
func (t *Network) Distinguish(from *Table, prefix string, badge sheet.Badge) {
	tables := t.Tables()
	for _, table := range tables[slices.Index(tables, from):] {
		if table != t.X { // which is also H in logistic regression
			table.Distinguish(prefix, badge)
		}
	}
}

// Distinguish renames a table: gradW becomes wrongGradW.
func (t *Table) Distinguish(prefix string, badge sheet.Badge) *Table {
	t.Name, t.Badge = prefix+strings.ToUpper(t.Name[:1])+t.Name[1:], badge
	return t
}

// AfterStep names the tables of the pass that follows one step of descent on a batch.
func (t *Network) AfterStep(rate float64) *Network {
	net := t.Net.Clone()
	net.Step(t.Pass.Grad, rate)
	next := ForBatch(net, t.Batch, nn.Backprop(net, t.Batch))

	after := next.Parameters()
	for at, before := range t.Parameters() {
		moved := after[at].Value
		moved.Entry = moved.Entry[:1] + "'" + moved.Entry[1:]
		moved.Explain = func(row, col int) Expr {
			return Minus(before.Value.At(row, col), Product(Named(`\eta`, rate), before.Gradient.At(row, col)))
		}
	}
	next.Distinguish(after[0].Value, "next", sheet.Badge{Label: "après", Tone: sheet.Accent})
	return next
}

// Abs is |a|.
func Abs(a Expr) Expr { return Call(`\lvert @\rvert`, math.Abs, a) }
