package mistake

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// All lists the mistakes in the order of the course.
func All() []Mistake {
	return []Mistake{
		sign(), offDiagonalSign(), quotientReversed(), diagonalOnly(),
		transposed(), reshaped(), missingSum(), missingMean(),
		slopeOfH(), updatedFirst(), zeroStart(),
	}
}

// Named finds a mistake by its id.
func Named(id string) (Mistake, bool) {
	for _, m := range All() {
		if m.ID == id {
			return m, true
		}
	}
	return Mistake{}, false
}

// sign is δ = y* − ŷ.
func sign() Mistake { return Mistake{ID: "sign", Name: "Le signe inversé", delta: negate} }

// offDiagonalSign is J_pq = +ŷ_p ŷ_q for p ≠ q, which gives δ_k = −ŷ_k away from the true class.
func offDiagonalSign() Mistake {
	return Mistake{
		ID: "off-diagonal-sign", Name: "Les signes moins perdus",
		Jacobian: offDiagonal(-1),
		delta: func(delta, target []float64) {
			for k := range delta {
				delta[k] *= 2*target[k] - 1
			}
		},
	}
}

// quotientReversed is (f/g)′ = (fg′ − f′g)/g², which gives −J.
func quotientReversed() Mistake {
	return Mistake{
		ID: "quotient-reversed", Name: "Le quotient à l’envers",
		Jacobian: func(j *mat.Dense) { j.Scale(-1, j) },
		delta:    negate,
	}
}

// diagonalOnly is J = diag(ŷ(1 − ŷ)), which gives δ = y* ⊙ (ŷ − 1).
func diagonalOnly() Mistake {
	return Mistake{ID: "diagonal-only", Name: "La jacobienne diagonale", Jacobian: offDiagonal(0), delta: floats.Mul}
}

func offDiagonal(factor float64) func(*mat.Dense) {
	return func(j *mat.Dense) {
		j.Apply(func(p, q int, entry float64) float64 {
			if p == q {
				return entry
			}
			return factor * entry
		}, j)
	}
}

// transposed computes the K×L table ΔᵀH/N. To train with it, it is poured row by row into the shape of W.
func transposed() Mistake {
	return Mistake{ID: "transposed", Name: "Le gradient transposé", after: func(p *nn.Pass) {
		copy(p.Grad.Output.W.RawMatrix().Data, mat.DenseCopyOf(p.Grad.Output.W.T()).RawMatrix().Data)
	}}
}

// reshaped sends the error back through W reshaped to K×L, where Wᵀ is due.
func reshaped() Mistake {
	return Mistake{ID: "reshaped", Name: "Lignes et colonnes mêlées", back: func(net nn.Network, _ *nn.Pass, _ float64) mat.Matrix {
		return mat.NewDense(net.K, net.L, net.Output.W.RawMatrix().Data)
	}}
}

// missingSum keeps only the path through the true class: hᵀ(y* ⊙ δ).
func missingSum() Mistake {
	return Mistake{ID: "missing-sum", Name: "La somme oubliée", gradient: func(dst nn.Layer, input, delta, targets *mat.Dense) {
		var kept mat.Dense
		kept.MulElem(delta, targets)
		nn.LayerGradient(dst, input, &kept)
	}}
}

// missingMean sums the gradients of the examples.
func missingMean() Mistake {
	return Mistake{ID: "missing-mean", Name: "Le 1/N oublié", after: func(p *nn.Pass) {
		floats.Scale(float64(len(p.Losses)), p.Grad.Flat)
	}}
}

// slopeOfH is σ′(h) where σ′(u) is due.
func slopeOfH() Mistake {
	return Mistake{ID: "slope-of-h", Name: "La pente prise en h", slope: func(activation nn.Activation, h float64) float64 {
		_, slope := activation.Eval(h)
		return slope
	}}
}

// updatedFirst sends the error back through W − η∇W.
func updatedFirst() Mistake {
	return Mistake{ID: "updated-first", Name: "W modifié trop tôt", back: func(net nn.Network, p *nn.Pass, rate float64) mat.Matrix {
		updated := mat.DenseCopyOf(net.Output.W)
		floats.AddScaled(updated.RawMatrix().Data, -rate, p.Grad.Output.W.RawMatrix().Data)
		return updated.T()
	}}
}

// zeroStart trains from parameters that are all zero.
func zeroStart() Mistake {
	return Mistake{ID: "zero-start", Name: "Le départ à zéro", start: func(net nn.Network) { clear(net.Flat) }}
}
