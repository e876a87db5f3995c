package mistake_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/example"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
)

// The expected rows were worked out apart from this code, on the course's network with η = 0.5.
func TestMistakesOnTheCourseNetwork(t *testing.T) {
	n := example.Read(nil)
	delta := func(p *nn.Pass) *mat.Dense { return p.Delta }
	gradW := func(p *nn.Pass) *mat.Dense { return p.Grad.Output.W }
	gradH := func(p *nn.Pass) *mat.Dense { return p.GradH }
	gradWh := func(p *nn.Pass) *mat.Dense { return p.Grad.Hidden.W }
	for _, c := range []struct {
		id       string
		read     func(*nn.Pass) *mat.Dense
		firstRow []float64
	}{
		{"sign", gradW, []float64{-0.165, 0.193, -0.029}},
		{"off-diagonal-sign", delta, []float64{-0.585, -0.851, -0.266}},
		{"quotient-reversed", delta, []float64{-0.585, 0.851, -0.266}},
		{"diagonal-only", delta, []float64{0, -0.851, 0}},
		{"transposed", gradW, []float64{0.165, 0.183, 0.104}},
		{"reshaped", gradH, []float64{-0.468, 0.144, 0.169, 0.607}},
		{"missing-mean", gradW, []float64{0.823, -0.966, 0.144}},
		{"missing-mean", gradWh, []float64{-0.339, -0.173, 0.320, 0.836}},
		{"slope-of-h", gradWh, []float64{-0.072, -0.052, 0.087, 0.169}},
		{"updated-first", gradWh, []float64{-0.089, -0.040, 0.058, 0.143}},
		{"zero-start", gradWh, []float64{0, 0, 0, 0}},
	} {
		m, _ := mistake.Named(c.id)
		if got := c.read(m.Backprop(m.Start(n.Deep), n.Batch, 0.5)).RawRowView(0); !floats.EqualApprox(got, c.firstRow, 6e-4) {
			t.Errorf("%s gives %.3f, want %v", c.id, got, c.firstRow)
		}
	}

	m, _ := mistake.Named("missing-sum")
	first := nn.NewBatch(mat.NewDense(1, 2, n.Batch.X.RawRowView(0)), n.Classes[:1], 3)
	if got := gradW(m.Backprop(n.Deep, first, 0.5)).RawRowView(0); !floats.EqualApprox(got, []float64{0, -0.540, 0}, 6e-4) {
		t.Errorf("missing-sum gives %.3f", got)
	}
}

func TestNoMistakeIsTheRightPass(t *testing.T) {
	n := example.Read(nil)
	if got, want := (mistake.Mistake{}).Backprop(n.Deep, n.Batch, 0.5).Grad.Flat, nn.Backprop(n.Deep, n.Batch).Grad.Flat; !floats.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWrongJacobianLeadsToItsWrongDelta(t *testing.T) {
	n := example.Read(nil)
	for _, m := range mistake.Among("off-diagonal-sign", "quotient-reversed", "diagonal-only") {
		p := m.Backprop(n.Deep, n.Batch, 0.5)
		for i := range n.Batch.Len() {
			jacobian := m.Jacobian(p.YHat.RawRowView(i))
			var delta mat.Dense
			delta.Mul(mat.NewDense(1, 3, nn.LossGradient(p.YHat.RawRowView(i), n.Batch.Y.RawRowView(i))), jacobian)
			if !floats.EqualApprox(delta.RawRowView(0), p.Delta.RawRowView(i), 1e-14) {
				t.Errorf("%s: the chain rule gives %v, the mistake %v", m.ID, delta.RawRowView(0), p.Delta.RawRowView(i))
			}
		}
	}
}
