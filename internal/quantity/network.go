package quantity

import (
	"math"

	"retroprop/internal/nn"
	"retroprop/internal/sheet"
)

// Network holds the tables of a whole pass, for one example or for a batch.
// In logistic regression H is X, and the tables of the hidden layer are nil.
type Network struct {
	*Output
	Net   nn.Network
	Batch nn.Batch
	Pass  *nn.Pass

	X, Wh, Bh, U, H, W, B *Table
	Loss                  *Table // the mean, for a batch
	GradW, GradB          *Table
	GradH, Slope, DeltaH  *Table
	GradWh, GradBh        *Table
}

// ForBatch names the tables of a pass over a batch.
func ForBatch(net nn.Network, batch nn.Batch, pass *nn.Pass) *Network {
	t := newNetwork(notation{batch: true}, net, batch, pass)
	t.Loss = &Table{Name: "loss", Symbol: `\Loss`, Entry: `\Loss`, Values: Row([]float64{pass.Loss}), Explain: func(int, int) Expr {
		return Mean(Terms(batch.Len(), func(i int) Expr { return t.Losses.At(i, 0) }))
	}}
	return t
}

// ForExample runs example i of a batch alone, and names the tables of that pass.
func ForExample(net nn.Network, batch nn.Batch, i int) *Network {
	one := nn.Batch{X: Row(batch.X.RawRowView(i)), Y: Row(batch.Y.RawRowView(i))}
	return ForSingle(net, one, nn.Backprop(net, one))
}

// ForSingle names the tables of a pass over one example.
func ForSingle(net nn.Network, one nn.Batch, pass *nn.Pass) *Network {
	t := newNetwork(notation{}, net, one, pass)
	t.Losses.Name = "exampleLoss"
	return t
}

func newNetwork(n notation, net nn.Network, batch nn.Batch, pass *nn.Pass) *Network {
	t := &Network{Net: net, Batch: batch, Pass: pass}
	t.Output = newOutput(n, "k", pass.S, batch.Y, pass.YHat, pass.Delta, pass.Losses)
	t.X = n.rows(pair{"X", "x"}, pair{"X", `\vx`}, Table{Entry: "x_{@}", ColKey: "d", Values: batch.X})
	t.H = t.X
	if net.HasHidden() {
		t.addHiddenLayer(n)
	}

	t.W, t.B = layerTables("", t.H.ColKey, "k", net.Output)
	t.S.Explain = explainAffine(t.H, t.W, t.B)
	t.GradW, t.GradB = n.gradientTables(t.W, t.B, t.H, t.Delta, pass.Grad.Output)
	return t
}

func (t *Network) addHiddenLayer(n notation) {
	pass := t.Pass
	t.Wh, t.Bh = layerTables("h", "d", "j", t.Net.Hidden)
	t.U = n.rows(pair{"U", "u"}, pair{"U", `\vu`}, Table{Entry: "u_{@}", ColKey: "j", Values: pass.U})
	t.H = n.rows(pair{"H", "h"}, pair{`\mH`, `\vh`}, Table{Entry: `\h{@}`, Tone: sheet.Hidden, ColKey: "j", Values: pass.H})
	t.Slope = n.rows(pair{"Slope", "slope"}, pair{`\sigma'(U)`, `\sigma'(\vu)`}, Table{Entry: `\sigma'(u_{@})`, ColKey: "j", Values: pass.Slope})
	t.GradH = n.rows(pair{"GradH", "gradh"}, pair{`\mD W\T`, `\vd W\T`}, Table{
		Entry: n.either(`(\mD W\T)_{@}`, `\dfrac{\partial\ell}{\partial\h{@}}`), ColKey: "j", Values: pass.GradH,
	})
	t.DeltaH = n.rows(pair{"DeltaH", "deltaH"}, pair{`\mDh`, `\vdh`}, Table{Entry: `\dh{@}`, Tone: sheet.Error, ColKey: "j", Values: pass.DeltaH})

	t.U.Explain = explainAffine(t.X, t.Wh, t.Bh)
	t.H.Explain = func(i, j int) Expr { return Activate(t.Net.Activation, t.U.At(i, j)) }
	t.Slope.Explain = func(i, j int) Expr { return Slope(t.Net.Activation, t.U.At(i, j), t.H.At(i, j)) }
	t.GradH.Explain = func(i, j int) Expr {
		return Sum(Terms(t.Net.K, func(k int) Expr { return Product(t.Delta.At(i, k), t.W.At(j, k)) })...)
	}
	t.DeltaH.Explain = func(i, j int) Expr { return Product(t.GradH.At(i, j), t.Slope.At(i, j)) }
	t.GradWh, t.GradBh = n.gradientTables(t.Wh, t.Bh, t.X, t.DeltaH, pass.Grad.Hidden)
}

// Activate is the formula of σ(u).
func Activate(activation nn.Activation, u Expr) Expr {
	switch {
	case activation.Is(nn.Tanh):
		return Call(`\tanh(@)`, math.Tanh, u)
	case activation.Is(nn.ReLU):
		return Call(`\max(0\,;\,@)`, func(v float64) float64 { return max(0, v) }, u)
	}
	return Quotient(Const(1), Sum(Const(1), Exp(Neg(u))))
}

// Slope is the formula of σ′(u), given h = σ(u).
func Slope(activation nn.Activation, u, h Expr) Expr {
	switch {
	case activation.Is(nn.Tanh):
		return Minus(Const(1), Square(h))
	case activation.Is(nn.ReLU):
		return Call(`\ind{@ > 0}`, func(v float64) float64 {
			_, slope := activation.Eval(v)
			return slope
		}, u)
	}
	return Product(h, Minus(Const(1), h))
}

// layerTables names the parameters of a layer. The suffix is "h" for the hidden one.
func layerTables(suffix, rowKey, colKey string, layer nn.Layer) (w, b *Table) {
	raised := ""
	if suffix != "" {
		raised = "^" + suffix
	}
	w = &Table{Name: "W" + suffix, Symbol: "W" + raised, Entry: "W" + raised + "_{@}", RowKey: rowKey, ColKey: colKey, Values: layer.W}
	b = &Table{Name: "b" + suffix, Symbol: `\vb` + raised, Entry: "b" + raised + "_{@}", ColKey: colKey, Values: Row(layer.B)}
	return w, b
}

func explainAffine(input, w, b *Table) func(i, col int) Expr {
	inputs, _ := w.Dims()
	return func(i, col int) Expr {
		products := Terms(inputs, func(row int) Expr { return Product(input.At(i, row), w.At(row, col)) })
		return Sum(append(products, b.At(0, col))...)
	}
}

func (n notation) gradientTables(w, b, input, delta *Table, gradient nn.Layer) (gradW, gradB *Table) {
	gradientOf := func(of *Table) *Table {
		return &Table{
			Name:   n.either("grad", "exampleGrad") + of.Name,
			Symbol: n.either(`\nabla_{`+of.Symbol+`}\Loss`, `\partial\ell/\partial `+of.Symbol),
			Entry:  `\dfrac{\partial` + n.either(`\Loss`, `\ell`) + `}{\partial ` + of.Entry + "}",
			RowKey: of.RowKey, ColKey: of.ColKey,
		}
	}
	overExamples := func(term func(i int) Expr) Expr {
		if !n.batch {
			return term(0)
		}
		count, _ := delta.Dims()
		return Mean(Terms(count, term))
	}

	gradW, gradB = gradientOf(w), gradientOf(b)
	gradW.Values, gradB.Values = gradient.W, Row(gradient.B)
	gradW.Explain = func(row, col int) Expr {
		return overExamples(func(i int) Expr { return Product(input.At(i, row), delta.At(i, col)) })
	}
	gradB.Explain = func(_, col int) Expr { return overExamples(func(i int) Expr { return delta.At(i, col) }) }
	return gradW, gradB
}

// A Parameter is a table of weights or biases, with its gradient.
type Parameter struct {
	Value, Gradient *Table
	Offset          int // of its first cell in nn.Weights.Flat
}

// Parameters lists the parameters in the order of nn.Weights.Flat.
func (t *Network) Parameters() []Parameter {
	var parameters []Parameter
	offset := 0
	for _, p := range [][2]*Table{{t.Wh, t.GradWh}, {t.Bh, t.GradBh}, {t.W, t.GradW}, {t.B, t.GradB}} {
		if p[0] != nil {
			parameters = append(parameters, Parameter{p[0], p[1], offset})
			rows, cols := p[0].Dims()
			offset += rows * cols
		}
	}
	return parameters
}

// FlatIndex is the position in nn.Weights.Flat of a cell of one of the network's parameters.
func (t *Network) FlatIndex(parameter *Table, row, col int) int {
	for _, p := range t.Parameters() {
		if p.Value == parameter {
			_, cols := parameter.Dims()
			return p.Offset + row*cols + col
		}
	}
	panic("quantity: " + parameter.Name + " is not a parameter of this network")
}
