package widget

import (
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/check"
	"retroprop/internal/nn"
	"retroprop/internal/quantity"
)

// gradientOf is the chain of lines that all give one cell of the gradient of a parameter.
func gradientOf(t *quantity.Network, parameter, gradient *quantity.Table, row, col int, lines ...line) chain {
	return derivative(gradient.Values.At(row, col), probe(t, parameter, row, col, check.Loss), lines...)
}

// productEntry is (aᵀb) at (row, col), through the whole matrix product.
func productEntry(a, b *mat.Dense, row, col int) float64 {
	var product mat.Dense
	product.Mul(a.T(), b)
	return product.At(row, col)
}

func weightGradient(e *Example) derivation {
	v := e.layerTerms(e.one())
	t, j, k := v.t, v.j, v.k
	return derive(at("ijk", v.i, j, k), gradientOf(t, t.W, t.GradW, j, k,
		is("chaine", func() float64 { return sum(t.Net.K, func(c int) float64 { return v.delta[c] * v.logitSlope(c) }) }),
		is("substitution", func() float64 {
			return sum(t.Net.K, func(c int) float64 { return v.delta[c] * v.h[j] * kronecker(c, k) })
		}),
		is("resultat", func() float64 { return v.h[j] * v.delta[k] }),
	))
}

func biasGradient(e *Example) derivation {
	v := e.layerTerms(e.one())
	t, k := v.t, v.k
	return derive(at("ik", v.i, k), gradientOf(t, t.B, t.GradB, 0, k,
		is("chaine", func() float64 { return sum(t.Net.K, func(c int) float64 { return v.delta[c] * kronecker(c, k) }) }),
		is("resultat", func() float64 { return v.delta[k] }),
	))
}

// batchGradientLines go from the mean of the examples' gradients to one matrix product, for either layer.
func batchGradientLines(input, delta *mat.Dense, row, col int) []line {
	n, _ := delta.Dims()
	return []line{
		is("moyenne", func() float64 {
			return sum(n, func(i int) float64 { return nn.ExampleGradient(input.RawRowView(i), delta.RawRowView(i)).At(row, col) }) / float64(n)
		}),
		is("substitution", func() float64 {
			return sum(n, func(i int) float64 { return input.At(i, row) * delta.At(i, col) }) / float64(n)
		}),
		is("transposition", func() float64 {
			return sum(n, func(i int) float64 { return input.T().At(row, i) * delta.At(i, col) }) / float64(n)
		}),
		is("resultat", func() float64 { return productEntry(input, delta, row, col) / float64(n) }),
	}
}

func columnMean(delta *mat.Dense, col int) line {
	n, _ := delta.Dims()
	return is("moyenne", func() float64 { return sum(n, func(i int) float64 { return delta.At(i, col) }) / float64(n) })
}

func batchWeightGradient(e *Example) derivation {
	t := e.batch()
	w := e.studied(t.W)
	return derive(at("jk", w.Row, w.Col), gradientOf(t, t.W, t.GradW, w.Row, w.Col, batchGradientLines(t.Pass.H, t.Pass.Delta, w.Row, w.Col)...))
}

func batchBiasGradient(e *Example) derivation {
	t, k := e.batch(), e.Index("k")
	return derive(at("k", k), gradientOf(t, t.B, t.GradB, 0, k, columnMean(t.Pass.Delta, k)))
}

func outerProductFigure(f *figure) {
	t := f.one()
	f.show(of(t.H).transpose(), times(t.Delta), equals(t.GradW))
	f.explain(t.GradW)
}

func batchProductFigure(f *figure) {
	t := f.batch()
	f.show(of(t.H).transpose().scaled(oneOver(f.Batch.Len())), times(t.Delta), equals(t.GradW), of(t.GradB))
	f.explain(t.GradW)
	f.add(unitNotes(t)...)
}
