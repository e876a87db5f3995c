package nn

import "gonum.org/v1/gonum/mat"

// A Shape gives the sizes of a network: D inputs, L hidden units, K classes.
// L = 0 is logistic regression.
type Shape struct{ D, L, K int }

// HasHidden reports whether the network has a hidden layer.
func (s Shape) HasHidden() bool { return s.L > 0 }

// Size is the number of weights and biases.
func (s Shape) Size() int {
	if !s.HasHidden() {
		return (s.D + 1) * s.K
	}
	return (s.D+1)*s.L + (s.L+1)*s.K
}

// Cost counts the multiplications of both passes for one example. An exponential counts for 40.
func (s Shape) Cost() float64 { return float64(3*s.Size() + 40*(s.L+s.K)) }

// A Layer maps a row x to xW + b.
type Layer struct {
	W *mat.Dense
	B []float64
}

// Weights holds one number for each parameter: its value, or its gradient.
// The layers are views into Flat, in the order Wʰ, bʰ, W, b.
type Weights struct {
	Shape
	Flat   []float64
	Hidden Layer // Wʰ is D×L; empty in logistic regression
	Output Layer // W is L×K, or D×K in logistic regression
}

// NewWeights returns zeros of the given shape.
func NewWeights(shape Shape) Weights {
	w := Weights{Shape: shape, Flat: make([]float64, shape.Size())}
	rest := w.Flat
	take := func(rows, cols int) Layer {
		layer := Layer{W: mat.NewDense(rows, cols, rest[:rows*cols]), B: rest[rows*cols:][:cols:cols]}
		rest = rest[(rows+1)*cols:]
		return layer
	}
	if shape.HasHidden() {
		w.Hidden = take(shape.D, shape.L)
		w.Output = take(shape.L, shape.K)
	} else {
		w.Output = take(shape.D, shape.K)
	}
	return w
}

// Set copies weights, given row by row, and biases into the layer.
func (l Layer) Set(weights, biases []float64) {
	copy(l.W.RawMatrix().Data, weights)
	copy(l.B, biases)
}

// A Network is the model: x → u → h → s → ŷ.
type Network struct {
	Weights
	Activation Activation
}

// NewNetwork returns a network whose parameters are all zero.
func NewNetwork(shape Shape, activation Activation) Network {
	return Network{NewWeights(shape), activation}
}

// Clone returns a network that shares no memory with n.
func (n Network) Clone() Network {
	clone := NewNetwork(n.Shape, n.Activation)
	copy(clone.Flat, n.Flat)
	return clone
}

// A Batch is N examples with their targets.
type Batch struct {
	X *mat.Dense // N×D
	Y *mat.Dense // N×K, rows y*
}

// NewBatch pairs each row of x with the one-hot vector of its class.
func NewBatch(x *mat.Dense, classes []int, k int) Batch {
	y := mat.NewDense(len(classes), k, nil)
	for i, class := range classes {
		y.Set(i, class, 1)
	}
	return Batch{x, y}
}

// Len is the number N of examples.
func (b Batch) Len() int {
	n, _ := b.X.Dims()
	return n
}

// Class is the class of example i.
func (b Batch) Class(i int) int { return Predicted(b.Y.RawRowView(i)) }
