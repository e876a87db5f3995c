package mistake

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// Operations on tables, in the manner of NumPy: each returns a new one.

func row(values []float64) *mat.Dense { return mat.NewDense(1, len(values), values) }
func scalar(v float64) *mat.Dense     { return row([]float64{v}) }

func rows(a *mat.Dense) int { return a.RawMatrix().Rows }
func cols(a *mat.Dense) int { return a.RawMatrix().Cols }

func transpose(a *mat.Dense) *mat.Dense { return mat.DenseCopyOf(a.T()) }

func byRow(a *mat.Dense, fill func(i int, out, in []float64)) *mat.Dense {
	out := mat.NewDense(rows(a), cols(a), nil)
	for i := range rows(a) {
		fill(i, out.RawRowView(i), a.RawRowView(i))
	}
	return out
}

func pairwise(a, b *mat.Dense, cell func(a, b float64) float64) *mat.Dense {
	return byRow(a, func(i int, out, in []float64) {
		for at, other := range b.RawRowView(i) {
			out[at] = cell(in[at], other)
		}
	})
}

func each(a *mat.Dense, cell func(float64) float64) *mat.Dense {
	return pairwise(a, a, func(v, _ float64) float64 { return cell(v) })
}

func scaled(a *mat.Dense, factor float64) *mat.Dense {
	return byRow(a, func(_ int, out, in []float64) { floats.ScaleTo(out, factor, in) })
}

func times(a, b *mat.Dense) *mat.Dense {
	return byRow(a, func(i int, out, in []float64) { floats.MulTo(out, in, b.RawRowView(i)) })
}

func plusRow(a, b *mat.Dense) *mat.Dense {
	return byRow(a, func(_ int, out, in []float64) { floats.AddTo(out, in, b.RawRowView(0)) })
}

func ones(like *mat.Dense) *mat.Dense { return each(like, func(float64) float64 { return 1 }) }

func product(a, b *mat.Dense) *mat.Dense {
	out := mat.NewDense(rows(a), cols(b), nil)
	nn.Affine(out, a, nn.Layer{W: b})
	return out
}

// gradient is inputᵀ·delta / N.
func gradient(input, delta *mat.Dense) *mat.Dense {
	layer := nn.Layer{W: mat.NewDense(cols(input), cols(delta), nil), B: make([]float64, cols(delta))}
	nn.LayerGradient(layer, input, delta)
	return layer.W
}

func columnMeans(a *mat.Dense) *mat.Dense {
	means := make([]float64, cols(a))
	for i := range rows(a) {
		floats.AddScaled(means, 1/float64(rows(a)), a.RawRowView(i))
	}
	return row(means)
}

func rowSums(a *mat.Dense) *mat.Dense {
	sums := mat.NewDense(rows(a), 1, nil)
	for i := range rows(a) {
		sums.Set(i, 0, floats.Sum(a.RawRowView(i)))
	}
	return sums
}

func softmax(s *mat.Dense) *mat.Dense {
	noTarget := make([]float64, cols(s))
	return byRow(s, func(_ int, out, in []float64) { nn.Softmax(out, in, noTarget) })
}

// hardMax is the one-hot vector of the largest number of each row, moved by shift places.
func hardMax(a *mat.Dense, shift int) *mat.Dense {
	return byRow(a, func(_ int, out, in []float64) { out[(nn.Predicted(in)+shift+len(in))%len(in)] = 1 })
}

func activated(activation nn.Activation, u *mat.Dense) *mat.Dense {
	unused := make([]float64, cols(u))
	return byRow(u, func(_ int, h, u []float64) { activation.Apply(h, unused, u) })
}

func slopes(activation nn.Activation, u *mat.Dense) *mat.Dense {
	unused := make([]float64, cols(u))
	return byRow(u, func(_ int, slope, u []float64) { activation.Apply(unused, slope, u) })
}
