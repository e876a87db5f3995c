package mistake

import (
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

const trainable = "sign off-diagonal-sign quotient-reversed diagonal-only transposed reshaped missing-sum missing-mean slope-of-h updated-first"

// Trainable lists the mistakes that a network can be trained with, in the order of the course.
var Trainable = sync.OnceValue(func() []Mistake {
	// Of the variants of a mistake, the first is the one that the course shows.
	found := slices.CompactFunc(Among(strings.Fields(trainable)...), func(a, b Mistake) bool { return a.ID == b.ID })
	for at, m := range found {
		if m.ID == "transposed" {
			found[at].on = []Quantity{GradW}
		}
	}
	return append(found, Mistake{ID: "zero-start", Name: "Le départ à zéro", start: func(net nn.Network) { clear(net.Flat) }})
})

// Named finds a trainable mistake by its id.
func Named(id string) (Mistake, bool) {
	for _, m := range Trainable() {
		if m.ID == id {
			return m, true
		}
	}
	return Mistake{}, false
}

// NeedsHidden reports whether the mistake only exists with a hidden layer.
func (m Mistake) NeedsHidden() bool {
	first := m.first()
	return m.hidden || m.start != nil || first <= H || (GradH <= first && first < quantities)
}

// Start returns the network that training begins with.
func (m Mistake) Start(net nn.Network) nn.Network {
	if m.start != nil {
		net = net.Clone()
		m.start(net)
	}
	return net
}

// Backward returns the faulty backward pass, for a descent of the given rate.
// A table of the wrong shape is poured row by row into the right one.
func (m Mistake) Backward(rate float64) nn.BackwardRule {
	return func(p *nn.Pass, net nn.Network, batch nn.Batch) {
		tables := Tables(net, batch, p)
		forward := map[Quantity]*mat.Dense{}
		for _, q := range []Quantity{X, Y, W, U, H, YHat, Slope} {
			forward[q] = tables[q]
		}
		work := NewWork(forward, net.Activation, rate).With(m)
		for _, q := range []Quantity{Delta, GradW, GradB, GradH, DeltaH, GradWh, GradBh, Slope} {
			if table := tables[q]; table != nil {
				copy(table.RawMatrix().Data, work.Result(q).RawMatrix().Data)
			}
		}
	}
}

// Backprop runs the forward pass, then the faulty backward pass.
func (m Mistake) Backprop(net nn.Network, batch nn.Batch, rate float64) *nn.Pass {
	p := nn.NewPass(net.Shape, batch.Len())
	p.Forward(net, batch)
	m.Backward(rate)(p, net, batch)
	return p
}

// Jacobian is the softmax Jacobian that the mistake gives for a prediction.
func (m Mistake) Jacobian(yHat []float64) *mat.Dense {
	return NewWork(map[Quantity]*mat.Dense{YHat: row(yHat)}, nn.Activation{}, 0).With(m).get(Jacobian)
}
