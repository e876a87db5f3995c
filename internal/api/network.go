package api

import (
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/french"
	"retroprop/internal/nn"
)

func networkKeys(more ...string) []string {
	return append([]string{"X", "classes", "W", "b", "Wh", "bh", "activation"}, more...)
}

// Backprop answers with every result of a forward and a backward pass.
func Backprop(body []byte) (Reply, error) {
	r := newRequest(body, networkKeys()...)
	net, batch := r.network(func(shape nn.Shape, n int) {
		r.afford(passNumbers(shape, n), float64(n)*shape.Cost())
	})
	if r.err != nil {
		return nil, r.err
	}

	p := nn.Backprop(net, batch)
	reply := Reply{"S": rowsOf(p.S), "Yhat": rowsOf(p.YHat), "losses": p.Losses, "loss": p.Loss, "Delta": rowsOf(p.Delta)}
	if net.HasHidden() {
		reply["U"], reply["H"], reply["DeltaH"] = rowsOf(p.U), rowsOf(p.H), rowsOf(p.DeltaH)
	}
	reply.addWeights("grad", p.Grad)
	return reply, nil
}

// passNumbers counts the results of a pass.
func passNumbers(shape nn.Shape, n int) int { return n*(3*shape.K+3*shape.L+1) + 1 + shape.Size() }

// Descent answers with the losses of a gradient descent and the weights it ends on.
func Descent(body []byte) (Reply, error) {
	r := newRequest(body, networkKeys("rate", "steps")...)
	var rate float64
	var steps int
	net, batch := r.network(func(shape nn.Shape, n int) {
		rate, steps = r.rate(), r.whole("steps", 0, mostSteps)
		r.afford(steps+1+shape.Size(), float64(steps+1)*float64(n)*shape.Cost())
	})
	if r.err != nil {
		return nil, r.err
	}

	descent := nn.Descend(net, batch, rate, steps, (*nn.Pass).Backward)
	reply := Reply{"losses": descent.Losses, "diverged": descent.Diverged()}
	if nn.Finite(descent.Final.Flat...) {
		reply.addWeights("", descent.Final.Weights)
	}
	return reply, nil
}

func (r Reply) addWeights(prefix string, w nn.Weights) {
	r[prefix+"W"], r[prefix+"b"] = rowsOf(w.Output.W), w.Output.B
	if w.HasHidden() {
		r[prefix+"Wh"], r[prefix+"bh"] = rowsOf(w.Hidden.W), w.Hidden.B
	}
}

// network reads a network and its batch. It calls admit with their sizes before it allocates them.
func (r *request) network(admit func(shape nn.Shape, n int)) (nn.Network, nn.Batch) {
	x := r.matrix("X", mostExamples)
	n, d := x.Dims()
	shape, inputs, input := nn.Shape{D: d}, d, "X"

	var hidden nn.Layer
	if r.has("Wh") || r.has("bh") {
		hidden = r.layer("Wh", "bh", d, "X")
		shape.L, inputs, input = len(hidden.B), len(hidden.B), "Wh"
	}
	output := r.layer("W", "b", inputs, input)
	if shape.K = len(output.B); shape.K < 2 {
		r.refuse("W", "« W » doit avoir au moins deux colonnes : une par classe.")
	}

	var classes []int
	for _, class := range r.sized("classes", n, "ligne de « X »") {
		classes = append(classes, r.class("classes", class, shape.K))
	}
	activation := r.activation()
	admit(shape, n)
	if r.err != nil {
		return nn.Network{}, nn.Batch{}
	}

	net := nn.NewNetwork(shape, activation)
	net.Output.Set(output.W.RawMatrix().Data, output.B)
	if shape.HasHidden() {
		net.Hidden.Set(hidden.W.RawMatrix().Data, hidden.B)
	}
	return net, nn.NewBatch(x, classes, shape.K)
}

// layer reads weights that have one row for each column of the matrix named input.
func (r *request) layer(weightsKey, biasKey string, inputs int, input string) nn.Layer {
	weights := r.matrix(weightsKey, largestSize)
	rows, cols := weights.Dims()
	if rows != inputs {
		r.refuse(weightsKey, "« %s » a %s ; il en faut %d, une par colonne de « %s ».%s",
			weightsKey, french.Count(rows, "ligne"), inputs, input, transposeHint(weights, inputs))
	}
	return nn.Layer{W: weights, B: r.sized(biasKey, cols, "colonne de « "+weightsKey+" »")}
}

func transposeHint(weights *mat.Dense, inputs int) string {
	if _, cols := weights.Dims(); cols == inputs {
		return " Cette matrice est peut-être transposée."
	}
	return ""
}

func (r *request) rate() float64 {
	rate := r.number("rate")
	if rate <= 0 {
		r.refuse("rate", "Le pas « rate » doit être strictement positif.")
	}
	return rate
}

func (r *request) activation() nn.Activation {
	var names []string
	for _, a := range nn.Activations() {
		names = append(names, a.Name)
	}
	activation, _ := nn.ActivationNamed(r.word("activation", names...))
	return activation
}
