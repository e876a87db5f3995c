package mistake

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// A Quantity is a table of a pass. Each is computed from those before it.
type Quantity int

// The quantities. Those up to B can only be given. The Jacobian is that of the first example.
const (
	X Quantity = iota
	Y
	Wh
	Bh
	W
	B

	weighted // XWʰ: the costly product, which no mistake changes
	U
	H
	S
	YHat
	target // the Y* that the student's formulas use
	Losses
	Loss
	LossGradient
	Jacobian
	Delta
	GradW
	GradB
	NextW
	GradH
	Slope
	DeltaH
	GradWh
	GradBh

	quantities
)

// Tables holds the quantities of a pass that has been run. Those of a missing hidden layer are nil.
func Tables(net nn.Network, batch nn.Batch, p *nn.Pass) map[Quantity]*mat.Dense {
	tables := map[Quantity]*mat.Dense{
		X: batch.X, Y: batch.Y, W: net.Output.W, B: row(net.Output.B), H: p.H, S: p.S, YHat: p.YHat,
		Losses: mat.NewDense(len(p.Losses), 1, p.Losses), Loss: scalar(p.Loss),
		Delta: p.Delta, GradW: p.Grad.Output.W, GradB: row(p.Grad.Output.B),
	}
	if net.HasHidden() {
		tables[Wh], tables[Bh], tables[U], tables[Slope] = net.Hidden.W, row(net.Hidden.B), p.U, p.Slope
		tables[GradH], tables[DeltaH], tables[GradWh], tables[GradBh] = p.GradH, p.DeltaH, p.Grad.Hidden.W, row(p.Grad.Hidden.B)
	}
	return tables
}

// right applies the right formula of a quantity to inputs that may be wrong.
func (w *Work) right(q Quantity) *mat.Dense {
	switch q {
	case weighted:
		return product(w.get(X), w.get(Wh))
	case U:
		return plusRow(w.get(weighted), w.get(Bh))
	case H:
		return activated(w.activation, w.get(U))
	case S:
		return plusRow(product(w.get(H), w.get(W)), w.get(B))
	case YHat:
		return softmax(w.get(S))
	case target:
		return w.get(Y)
	case Losses:
		return w.lossesWith(crossEntropy)
	case Loss:
		return columnMeans(w.get(Losses))
	case LossGradient:
		return w.byExample(func(out, yHat, y []float64) { copy(out, nn.LossGradient(yHat, y)) })
	case Jacobian:
		return nn.Jacobian(w.get(YHat).RawRowView(0))
	case Delta:
		return w.byExample(outputError)
	case GradW:
		return gradient(w.get(H), w.get(Delta))
	case GradB:
		return columnMeans(w.get(Delta))
	case NextW:
		return w.update(func(weight, gradient, rate float64) float64 { return weight - rate*gradient })
	case GradH:
		return product(w.get(Delta), transpose(w.get(W)))
	case Slope:
		return slopes(w.activation, w.get(U))
	case DeltaH:
		return times(w.get(GradH), w.get(Slope))
	case GradWh:
		return gradient(w.get(X), w.get(DeltaH))
	case GradBh:
		return columnMeans(w.get(DeltaH))
	}
	panic("mistake: a formula reads a quantity that was not given")
}

func crossEntropy(yHat, y float64) float64 {
	if y == 0 {
		return 0
	}
	return -y * math.Log(yHat)
}

// outputError is ŷ − y*. The exact form in package nn only holds for a ŷ that sums to 1.
func outputError(delta, yHat, y []float64) {
	if math.Abs(floats.Sum(yHat)-1) < 1e-12 {
		nn.OutputError(delta, yHat, y)
	} else {
		floats.SubTo(delta, yHat, y)
	}
}

// byExample fills an N×K table, each row from that example's prediction and target.
func (w *Work) byExample(fill func(out, yHat, y []float64)) *mat.Dense {
	y := w.get(target)
	return byRow(w.get(YHat), func(i int, out, yHat []float64) { fill(out, yHat, y.RawRowView(i)) })
}

// byClass fills an N×K table, each cell from its probability and its target.
func (w *Work) byClass(cell func(yHat, y float64) float64) *mat.Dense {
	return pairwise(w.get(YHat), w.get(target), cell)
}

// lossesWith sums a term over the classes of each example.
func (w *Work) lossesWith(term func(yHat, y float64) float64) *mat.Dense {
	return rowSums(w.byClass(term))
}

func (w *Work) update(cell func(weight, gradient, rate float64) float64) *mat.Dense {
	return pairwise(w.get(W), w.get(GradW), func(weight, gradient float64) float64 { return cell(weight, gradient, w.rate) })
}
