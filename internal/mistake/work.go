package mistake

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// A Work is a student's computation: what she was given, and her mistakes. It computes on demand and
// remembers, so it is not safe for concurrent use. Its tables must not be changed.
type Work struct {
	given      map[Quantity]*mat.Dense
	activation nn.Activation
	rate       float64
	mistakes   []Mistake

	known [quantities]*mat.Dense
	// The quantities before spoiled are those of the parent, which has one mistake fewer.
	parent  *Work
	spoiled Quantity
}

// NewWork starts from some quantities, which need not be inputs: an exercise may give ŷ and ask for δ.
// Without a hidden layer, H is given.
func NewWork(given map[Quantity]*mat.Dense, activation nn.Activation, rate float64) *Work {
	return &Work{given: given, activation: activation, rate: rate}
}

// With is the same work with one more mistake.
func (w *Work) With(m Mistake) *Work {
	next := NewWork(w.given, w.activation, w.rate)
	next.mistakes, next.parent, next.spoiled = append(slices.Clip(w.mistakes), m), w, m.first()
	return next
}

// Result is what the student finds for a quantity.
func (w *Work) Result(q Quantity) *mat.Dense {
	result := w.get(q)
	for _, m := range w.mistakes {
		if m.Spoils(q) {
			result = m.finish(w, result)
		}
	}
	return result
}

func (w *Work) get(q Quantity) *mat.Dense {
	if q < w.spoiled {
		return w.parent.get(q)
	}
	if w.known[q] == nil {
		w.known[q] = w.compute(q)
	}
	return w.known[q]
}

func (w *Work) compute(q Quantity) *mat.Dense {
	for _, m := range w.mistakes {
		if wrong, ok := m.rules[q]; ok {
			return wrong(w)
		}
	}
	return w.unspoiled(q)
}

// unspoiled is a quantity as it would be if its own formula were right.
func (w *Work) unspoiled(q Quantity) *mat.Dense {
	if given := w.given[q]; given != nil {
		return given
	}
	return w.right(q)
}

func (w *Work) examples() float64 { return float64(rows(w.get(Y))) }
func (w *Work) classes() float64  { return float64(cols(w.get(Y))) }
