package check

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"retroprop/internal/nn"
)

// Logit probes something read from an example, as a function of logit q.
func Logit(out nn.Output, q int, read func(nn.Output) float64) Probe {
	logits := slices.Clone(out.S)
	scale := max(1, math.Abs(read(out)))
	return Probe{
		F: func(s float64) float64 {
			logits[q] = s
			return read(nn.NewOutput(logits, out.Target))
		},
		At: out.S[q], Step: usualStep,
		magnitude: scale * (1 + floats.Norm(out.S, math.Inf(1))), curvature: scale,
	}
}

// Probability probes the loss as a function of ŷ_k alone. The nudge is relative, to keep ŷ_k positive.
func Probability(out nn.Output, k int) Probe {
	at := out.YHat[k]
	// The other terms are constants, which would only add rounding errors.
	term := func(yHat float64) float64 { return -out.Target[k] * math.Log(yHat) }
	if out.Target[k] == 0 {
		return Probe{F: func(float64) float64 { return 0 }, At: at, Step: usualStep}
	}
	return Probe{F: term, At: at, Step: usualStep * at, magnitude: 1 + math.Abs(term(at)), curvature: 1 / (at * at * at)}
}

// Activation probes σ at u.
func Activation(activation nn.Activation, u float64) Probe {
	return Probe{
		F: func(t float64) float64 {
			h, _ := activation.Eval(t)
			return h
		},
		At: u, Step: usualStep, magnitude: 1 + math.Abs(u), curvature: 1,
		kink: func(step float64) bool { return activation.Is(nn.ReLU) && math.Abs(u) <= step },
	}
}

// HiddenOutput probes something read from a single example, as a function of h_j.
func HiddenOutput(net nn.Network, batch nn.Batch, pass *nn.Pass, j int, read func(nn.Output) float64) Probe {
	at, weights := pass.H.At(0, j), net.Output.W.RawRowView(j)
	gain := floats.Norm(weights, math.Inf(1))
	logits := make([]float64, net.K)
	return Probe{
		F: func(h float64) float64 {
			floats.AddScaledTo(logits, pass.S.RawRowView(0), h-at, weights)
			return read(nn.NewOutput(logits, batch.Y.RawRowView(0)))
		},
		At: at, Step: usualStep / max(1, gain), magnitude: magnitude(net, batch, pass), curvature: 8 * gain * gain * gain,
	}
}

// Parameter probes something read from a forward pass, as a function of net.Flat[index].
// Pass is the pass of net on batch.
func Parameter(net nn.Network, batch nn.Batch, pass *nn.Pass, index int, read func(*nn.Pass) float64) Probe {
	moved, scratch := net.Clone(), nn.NewPass(net.Shape, batch.Len())
	probe := Probe{
		F: func(value float64) float64 {
			moved.Flat[index] = value
			scratch.Forward(moved, batch)
			return read(scratch)
		},
		At: net.Flat[index], magnitude: magnitude(net, batch, pass),
	}

	// A unit of this parameter moves a pre-activation by at most reach, and a logit by at most gain.
	var reach, gain float64
	if hidden := (net.D + 1) * net.L; index < hidden {
		j, inputs := index%net.L, column(batch.X, index/net.L)
		reach = floats.Norm(inputs, math.Inf(1))
		gain = reach * floats.Norm(net.Output.W.RawRowView(j), math.Inf(1))
		probe.kink = func(step float64) bool {
			for i, x := range inputs {
				if net.Activation.Is(nn.ReLU) && x != 0 && math.Abs(pass.U.At(i, j)) <= step*math.Abs(x)*(1+1e-9) {
					return true
				}
			}
			return false
		}
	} else {
		gain = floats.Norm(column(pass.H, (index-hidden)/net.K), math.Inf(1))
	}
	probe.Step = usualStep / max(1, reach, gain)
	probe.curvature = 8 * gain * (gain + reach) * (gain + reach)
	return probe
}

// Loss reads the mean loss of a pass.
func Loss(pass *nn.Pass) float64 { return pass.Loss }

type matrix interface {
	Dims() (rows, cols int)
	At(row, col int) float64
}

// column returns a column of a layer's input. The one past the last is the 1 that multiplies the bias.
func column(input matrix, col int) []float64 {
	rows, cols := input.Dims()
	values := slices.Repeat([]float64{1}, rows)
	for row := range rows {
		if col < cols {
			values[row] = input.At(row, col)
		}
	}
	return values
}

// magnitude bounds the terms that a forward pass adds up, each weighted by its effect on the logits.
func magnitude(net nn.Network, batch nn.Batch, pass *nn.Pass) float64 {
	largest := func(values []float64) float64 { return floats.Norm(values, math.Inf(1)) }
	terms := func(layer nn.Layer, input float64) float64 {
		rows, _ := layer.W.Dims()
		return float64(rows)*input*largest(layer.W.RawMatrix().Data) + largest(layer.B)
	}
	h := largest(pass.H.RawMatrix().Data)
	if net.HasHidden() {
		h += terms(net.Hidden, largest(batch.X.RawMatrix().Data))
	}
	return 1 + h + terms(net.Output, h)
}
