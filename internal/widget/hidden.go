package widget

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
	"retroprop/internal/sheet"
)

// hiddenTerms gives short names to one example's pass through the hidden layer.
type hiddenTerms struct {
	layerTerms
	x, u, slope, gradH, deltaH []float64
	w                          *mat.Dense
	d, units, classes          int
}

func (e *Example) hiddenTerms() hiddenTerms {
	t := e.deepOne()
	return hiddenTerms{
		layerTerms: e.layerTerms(t),
		x:          t.Batch.X.RawRowView(0), u: t.Pass.U.RawRowView(0), slope: t.Pass.Slope.RawRowView(0),
		gradH: t.Pass.GradH.RawRowView(0), deltaH: t.Pass.DeltaH.RawRowView(0),
		w: t.Net.Output.W, d: e.Index("d"), units: t.Net.L, classes: t.Net.K,
	}
}

// backEntry is (δWᵀ)_j, through the whole product.
func (v hiddenTerms) backEntry() float64 {
	var product mat.Dense
	product.Mul(v.t.Pass.Delta, v.w.T())
	return product.At(0, v.j)
}

// hiddenError is the chain of lines that all give δʰ_j. Nudging bʰ_j is nudging u_j.
func (v hiddenTerms) hiddenError(lines ...line) chain {
	return gradientOf(v.t, v.t.Bh, v.t.DeltaH, 0, v.j, lines...)
}

func hiddenChain(e *Example) derivation {
	v := e.hiddenTerms()
	yHat := v.t.Pass.YHat.RawRowView(0)
	// What follows δ: ∂s/∂h, ∂h/∂u and the column ∂u/∂Wʰ_dj.
	rest := func(first ...mat.Matrix) float64 {
		column := mat.NewVecDense(v.units, nil)
		column.SetVec(v.j, v.x[v.d])
		product := first[0]
		for _, factor := range append(first[1:], v.w.T(), mat.NewDiagDense(v.units, v.slope), column) {
			var next mat.Dense
			next.Mul(product, factor)
			product = &next
		}
		return product.At(0, 0)
	}
	return derive(at("idj", v.i, v.d, v.j), gradientOf(v.t, v.t.Wh, v.t.GradWh, v.d, v.j,
		is("cinq-facteurs", func() float64 { return rest(v.t.LossGradient.Values, nn.Jacobian(yHat)) }),
		is("delta", func() float64 { return rest(v.t.Pass.Delta) }),
	))
}

// logitByUnit is ∂s_k/∂h_j, from s_k = Σ_j′ h_j′ W_j′k + b_k.
func (v hiddenTerms) logitByUnit(k int) float64 {
	return sum(v.units, func(j int) float64 { return kronecker(j, v.j) * v.w.At(j, k) })
}

func hiddenLogitSlope(e *Example) derivation {
	v := e.hiddenTerms()
	read := func(out nn.Output) float64 { return out.S[v.k] }
	return derive(at("jk", v.j, v.k), derivative(v.w.At(v.j, v.k), check.HiddenOutput(v.t.Net, v.t.Batch, v.t.Pass, v.j, read),
		is("linearite", func() float64 { return v.logitByUnit(v.k) }),
		is("resultat", func() float64 { return v.w.At(v.j, v.k) }),
	))
}

func hiddenActivationSlope(e *Example) derivation {
	v := e.hiddenTerms()
	return derive(at("ij", v.i, v.j), derivative(v.slope[v.j], check.Activation(v.t.Net.Activation, v.u[v.j]),
		is("pente", func() float64 {
			_, slope := v.t.Net.Activation.Eval(v.u[v.j])
			return slope
		}),
	))
}

func hiddenLinearSlopes(e *Example) derivation {
	v := e.hiddenTerms()
	u := func(p *nn.Pass) float64 { return p.U.At(0, v.j) }
	return derive(at("idj", v.i, v.d, v.j),
		derivative(v.x[v.d], probe(v.t, v.t.Wh, v.d, v.j, u), is("poids", func() float64 { return v.x[v.d] })),
		derivative(1, probe(v.t, v.t.Bh, 0, v.j, u), is("biais", func() float64 { return 1 })),
	)
}

func hiddenBackThroughWeights(e *Example) derivation {
	v := e.hiddenTerms()
	return derive(at("ij", v.i, v.j), derivative(v.gradH[v.j], check.HiddenOutput(v.t.Net, v.t.Batch, v.t.Pass, v.j, lossOf),
		is("chaine", func() float64 { return sum(v.classes, func(k int) float64 { return v.delta[k] * v.logitByUnit(k) }) }),
		is("substitution", func() float64 { return sum(v.classes, func(k int) float64 { return v.delta[k] * v.w.At(v.j, k) }) }),
		is("transposition", func() float64 { return sum(v.classes, func(k int) float64 { return v.delta[k] * v.w.T().At(k, v.j) }) }),
		is("resultat", v.backEntry),
	))
}

func hiddenDiagonal(e *Example) derivation {
	v := e.hiddenTerms()
	return derive(at("ij", v.i, v.j), v.hiddenError(
		is("chaine", func() float64 {
			return sum(v.units, func(j int) float64 { return v.gradH[j] * kronecker(j, v.j) * v.slope[j] })
		}),
		is("resultat", func() float64 { return v.gradH[v.j] * v.slope[v.j] }),
	))
}

// sigmoidDerivative takes t = u_j, whatever the activation of the reader's network.
func sigmoidDerivative(e *Example) derivation {
	v := e.hiddenTerms()
	t := v.u[v.j]
	sigma, want := nn.Sigmoid.Eval(t)
	exp := math.Exp(-t)
	return derive(at("ij", v.i, v.j), derivative(want, check.Activation(nn.Sigmoid, t),
		is("inverse", func() float64 { return -(-exp) / ((1 + exp) * (1 + exp)) }),
		is("separation", func() float64 { return 1 / (1 + exp) * (exp / (1 + exp)) }),
		is("plus-un-moins-un", func() float64 { return 1 / (1 + exp) * ((1 + exp - 1) / (1 + exp)) }),
		is("fraction", func() float64 { return 1 / (1 + exp) * (1 - 1/(1+exp)) }),
		is("resultat", func() float64 { return sigma * (1 - sigma) }),
	)).noting(!v.t.Net.Activation.Is(nn.Sigmoid), `Votre réseau utilise une autre activation ; ces lignes restent celles de la sigmoïde.`)
}

func hiddenError(e *Example) derivation {
	v := e.hiddenTerms()
	withSigmoid := is("sigmoide", func() float64 { return v.backEntry() * v.h[v.j] * (1 - v.h[v.j]) })
	if !v.t.Net.Activation.Is(nn.Sigmoid) {
		withSigmoid.words = "sigmoïde seulement"
	}
	return derive(at("ij", v.i, v.j), v.hiddenError(
		is("general", func() float64 { return v.backEntry() * v.slope[v.j] }),
		withSigmoid,
	))
}

func hiddenWeightGradient(e *Example) derivation {
	v := e.hiddenTerms()
	return derive(at("idj", v.i, v.d, v.j), gradientOf(v.t, v.t.Wh, v.t.GradWh, v.d, v.j,
		is("chaine", func() float64 {
			return sum(v.units, func(j int) float64 { return v.deltaH[j] * v.x[v.d] * kronecker(j, v.j) })
		}),
		is("un-terme", func() float64 { return v.x[v.d] * v.deltaH[v.j] }),
		is("resultat", func() float64 { return nn.ExampleGradient(v.x, v.deltaH).At(v.d, v.j) }),
	))
}

func hiddenBiasGradient(e *Example) derivation {
	v := e.hiddenTerms()
	return derive(at("ij", v.i, v.j), gradientOf(v.t, v.t.Bh, v.t.GradBh, 0, v.j,
		is("chaine", func() float64 { return sum(v.units, func(j int) float64 { return v.deltaH[j] * kronecker(j, v.j) }) }),
		is("resultat", func() float64 { return v.deltaH[v.j] }),
	))
}

func hiddenBatchWeightGradient(e *Example) derivation {
	t, d, j := e.deepBatch(), e.Index("d"), e.Index("j")
	return derive(at("dj", d, j), gradientOf(t, t.Wh, t.GradWh, d, j, batchGradientLines(t.Batch.X, t.Pass.DeltaH, d, j)...))
}

func hiddenBatchBiasGradient(e *Example) derivation {
	t, j := e.deepBatch(), e.Index("j")
	return derive(at("j", j), gradientOf(t, t.Bh, t.GradBh, 0, j, columnMean(t.Pass.DeltaH, j)))
}

func backThroughWeightsFigure(f *figure) {
	t := f.deepOne()
	f.show(of(t.Delta), times(t.W).transpose(), equals(t.GradH))
	f.explain(t.GradH)
}

func activationJacobianFigure(f *figure) {
	t := f.deepOne()
	jacobian := quantity.Derived(quantity.Table{
		Name: "activationJacobian", Symbol: `\partial\vh/\partial\vu`, Entry: `\dfrac{\partial\h{#}}{\partial u_{#}}`, RowKey: "j", ColKey: secondIndex,
	}, t.Net.L, t.Net.L, onDiagonal(t.Slope))
	f.show(of(t.Slope), through("diag", jacobian))
	f.explain(jacobian)
}

func hiddenErrorFigure(f *figure) {
	t := f.deepOne()
	f.show(of(t.GradH), after("⊙", t.Slope), equals(t.DeltaH))
	f.explain(t.DeltaH)
	f.add(unitNotes(t)...)
}

func hiddenGradientFigure(f *figure) {
	t := f.deepOne()
	f.show(of(t.X).transpose(), times(t.DeltaH), equals(t.GradWh))
	f.explain(t.GradWh)
}

func hiddenBatchFigure(f *figure) {
	t := f.deepBatch()
	f.show(of(t.X).transpose().scaled(oneOver(f.Batch.Len())), times(t.DeltaH))
	f.show(equals(t.GradWh), of(t.GradBh))
	f.explain(t.GradWh)
	f.add(unitNotes(t)...)
}

func activationFigure(f *figure) {
	v := f.hiddenTerms()
	reach := max(5, 1.1*floats.Norm(v.u, math.Inf(1)))
	tags := make([]string, v.units)
	for j := range tags {
		tags[j] = strconv.Itoa(j + 1)
	}
	plot := func(title, symbol string, tone sheet.Tone, heights []float64, fn func(float64) float64) sheet.Plot {
		// Far from 0 the curves are straight, so the samples gather near it.
		line := curve(sheet.Ink, sheet.Math(symbol), -1, 1, func(t float64) float64 { return math.Sinh(t*math.Asinh(50*reach)) / 50 })
		line.X, line.Y = line.Y, line.X
		for at, u := range line.X {
			line.Y[at] = fn(u)
		}
		return sheet.Plot{
			Title: title, X: sheet.Axis{Label: "pré-activation u"}, Y: sheet.Axis{FromZero: true},
			Description: fmt.Sprintf("L’unité %d est en %s, où la courbe vaut %s.", v.j+1, f.format(v.u[v.j]), f.format(heights[v.j])),
			Series:      []sheet.Series{line, {Label: sheet.Words("vos unités"), Tone: tone, Mark: sheet.Points, X: v.u, Y: heights, Tags: tags}},
		}
	}
	eval := v.t.Net.Activation.Eval
	f.add(sheet.Group{Panels: []sheet.Panel{
		plot("L’activation", `\sigma(u)`, sheet.Hidden, v.h, func(u float64) float64 { h, _ := eval(u); return h }),
		plot("Sa pente", `\sigma'(u)`, sheet.Error, v.slope, func(u float64) float64 { _, slope := eval(u); return slope }),
	}})
	f.add(unitNotes(v.t)...)
}
