// Package mistake holds the wrong formulas that students write, each once. A mistake replaces one
// stage of the backward pass and leaves the others right.
package mistake

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// A Mistake is a wrong way to train. Its nil stages are done right.
type Mistake struct {
	ID   string // in links and JSON
	Name string // French

	// Jacobian spoils the softmax Jacobian in place; δ then follows from the chain rule.
	Jacobian func(jacobian *mat.Dense)

	delta    func(delta, target []float64)                             // spoils the right δ in place
	gradient func(dst nn.Layer, input, delta, targets *mat.Dense)      // for the output layer
	back     func(net nn.Network, p *nn.Pass, rate float64) mat.Matrix // what stands for Wᵀ in δWᵀ
	slope    func(activation nn.Activation, h float64) float64
	after    func(p *nn.Pass) // spoils the finished gradients
	start    func(net nn.Network)
}

// NeedsHidden reports whether the mistake only exists with a hidden layer.
func (m Mistake) NeedsHidden() bool { return m.back != nil || m.slope != nil || m.start != nil }

// Start returns the network that training begins with.
func (m Mistake) Start(net nn.Network) nn.Network {
	if m.start != nil {
		net = net.Clone()
		m.start(net)
	}
	return net
}

// Backward returns the faulty backward pass, for a descent of the given rate.
func (m Mistake) Backward(rate float64) nn.BackwardRule {
	return func(p *nn.Pass, net nn.Network, batch nn.Batch) {
		for i := range batch.Len() {
			delta, target := p.Delta.RawRowView(i), batch.Y.RawRowView(i)
			nn.OutputError(delta, p.YHat.RawRowView(i), target)
			if m.delta != nil {
				m.delta(delta, target)
			}
		}
		if m.gradient != nil {
			m.gradient(p.Grad.Output, p.H, p.Delta, batch.Y)
		} else {
			nn.LayerGradient(p.Grad.Output, p.H, p.Delta)
		}
		if net.HasHidden() {
			m.hiddenLayer(p, net, batch, rate)
		}
		if m.after != nil {
			m.after(p)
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

func (m Mistake) hiddenLayer(p *nn.Pass, net nn.Network, batch nn.Batch, rate float64) {
	back := net.Output.W.T()
	if m.back != nil {
		back = m.back(net, p, rate)
	}
	if m.slope != nil {
		p.Slope.Apply(func(_, _ int, h float64) float64 { return m.slope(net.Activation, h) }, p.H)
	}
	p.SendBack(mat.DenseCopyOf(back))
	nn.LayerGradient(p.Grad.Hidden, batch.X, p.DeltaH)
}

func negate(delta, _ []float64) { floats.Scale(-1, delta) }
