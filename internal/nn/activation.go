package nn

import "math"

// An Activation is the function σ of the hidden layer.
type Activation struct {
	Name string
	// Eval returns σ(u) and σ′(u). The slope is computed from u, not from σ(u), which rounds to 1
	// long before the slope reaches 0.
	Eval func(u float64) (h, slope float64)
}

// The activations of the course.
var (
	Sigmoid = Activation{"sigmoid", sigmoid}
	Tanh    = Activation{"tanh", tanh}
	ReLU    = Activation{"relu", relu}
)

// Activations lists every activation, the default first.
func Activations() []Activation { return []Activation{Sigmoid, Tanh, ReLU} }

// ActivationNamed finds an activation by the name it has in links and in JSON.
func ActivationNamed(name string) (Activation, bool) {
	for _, activation := range Activations() {
		if activation.Name == name {
			return activation, true
		}
	}
	return Activation{}, false
}

// Is reports whether a and other are the same activation.
func (a Activation) Is(other Activation) bool { return a.Name == other.Name }

// sigmoid is σ(u) = 1/(1 + e^−u), with σ′ = σ(1 − σ).
func sigmoid(u float64) (h, slope float64) {
	q := math.Exp(-math.Abs(u))
	high, low := 1/(1+q), q/(1+q)
	if u < 0 {
		return low, high * low
	}
	return high, high * low
}

// tanh has the slope 1 − tanh² u.
func tanh(u float64) (h, slope float64) {
	q := math.Exp(-2 * math.Abs(u))
	return math.Tanh(u), 4 * q / ((1 + q) * (1 + q))
}

// relu is max(u, 0). By convention its slope at the kink is 0.
func relu(u float64) (h, slope float64) {
	if u <= 0 {
		return 0, 0
	}
	return u, 1
}
