package diagnosis_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/diagnosis"
	"retroprop/internal/example"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
)

func subject(key string) diagnosis.Subject {
	s, _ := diagnosis.SubjectNamed(key)
	return s
}

func ids(r diagnosis.Report) (ids []string) {
	for _, m := range r.Mistakes {
		ids = append(ids, m.ID)
	}
	return ids
}

func apply(m mat.Matrix, cell func(float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(func(_, _ int, v float64) float64 { return cell(v) }, m)
	return &out
}

func toDecimals(n int) func(float64) float64 {
	return func(v float64) float64 { return math.Round(v*math.Pow10(n)) / math.Pow10(n) }
}

func randomCase(rng *rand.Rand, shape nn.Shape, n int) (nn.Network, nn.Batch) {
	net := nn.NewNetwork(shape, nn.Activations()[rng.IntN(3)])
	for at := range net.Flat {
		net.Flat[at] = rng.NormFloat64() / math.Sqrt(float64(shape.D))
	}
	x, classes := mat.NewDense(n, shape.D, nil), make([]int, n)
	for i := range classes {
		classes[i] = rng.IntN(shape.K)
	}
	return net, nn.NewBatch(apply(x, func(float64) float64 { return rng.NormFloat64() }), classes, shape.K)
}

// Any shapes, equal and degenerate ones included: every pair of mistakes gets computed.
func TestRandomAnswersAreNeitherRightNorNamed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		net, batch := randomCase(rng, nn.Shape{D: 1 + rng.IntN(3), L: rng.IntN(4), K: 2 + rng.IntN(2)}, 1+rng.IntN(4))
		for _, s := range diagnosis.Subjects(net.HasHidden()) {
			right := diagnosis.Diagnose(net, batch, s, mat.NewDense(1, 1, []float64{math.NaN()})).Expected
			if r := diagnosis.Diagnose(net, batch, s, right); r.Outcome != diagnosis.Right {
				t.Errorf("%v, %s: the right answer gets %q", net.Shape, s.Key, r.Headline())
			}
			r := diagnosis.Diagnose(net, batch, s, apply(right, func(float64) float64 { return 3 * rng.NormFloat64() }))
			if r.Outcome != diagnosis.Unexplained || r.Remark() == nil {
				t.Errorf("%v, %s: a random answer gets %q %v", net.Shape, s.Key, r.Headline(), ids(r))
			}
			if r := diagnosis.Diagnose(net, batch, s, mat.NewDense(2, 7, nil)); r.Outcome != diagnosis.Misshapen {
				t.Errorf("%v, %s: a 2×7 answer gets %q", net.Shape, s.Key, r.Headline())
			}
		}
	}
}

// On the page's own batch, a printed result is never given the name of another mistake.
func TestNoMistakeIsMisnamedOnTheCourseNetwork(t *testing.T) {
	n := example.Read(nil)
	right := mistake.Tables(n.Deep, n.Batch, nn.Backprop(n.Deep, n.Batch))
	given := map[mistake.Quantity]*mat.Dense{}
	for q := mistake.X; q <= mistake.B; q++ {
		given[q] = right[q]
	}
	sameResults := map[string]string{"quotient-reversed": "sign", "slope-sign": "sign", "missing-sum": "diagonal-only"}
	var wrong, named int
	for key, q := range map[string]mistake.Quantity{
		"Yhat": mistake.YHat, "losses": mistake.Losses, "loss": mistake.Loss, "Delta": mistake.Delta, "gradW": mistake.GradW,
		"gradb": mistake.GradB, "DeltaH": mistake.DeltaH, "gradWh": mistake.GradWh, "gradbh": mistake.GradBh,
	} {
		for _, m := range mistake.All() {
			answer := mistake.NewWork(given, nn.Sigmoid, 0.3).With(m).Result(q)
			if mat.EqualApprox(answer, right[q], 1e-5) || m.ID == "bias-as-column" || !nn.Finite(answer.RawMatrix().Data...) {
				continue
			}
			r := diagnosis.Diagnose(n.Deep, n.Batch, subject(key), apply(answer, toDecimals(4)))
			switch wrong++; {
			case slices.Equal(ids(r), []string{m.ID}) || slices.Equal(ids(r), []string{sameResults[m.ID]}):
				named++
			case r.Outcome != diagnosis.Undecided:
				t.Errorf("%s with %s gets %q %v", key, m.ID, r.Headline(), ids(r))
			default:
				t.Logf("%s with %s is undecided", key, m.ID)
			}
		}
	}
	if t.Logf("%d named of %d", named, wrong); named < wrong*95/100 {
		t.Fail()
	}
}

func TestTinyGradients(t *testing.T) {
	// The logits are (25, 0, 1): the gradient is about 5e-11.
	net := nn.NewNetwork(nn.Shape{D: 2, K: 3}, nn.Sigmoid)
	net.Output.Set([]float64{25, 0, 1, 0, 0, 0}, nil)
	batch := nn.NewBatch(mat.NewDense(1, 2, []float64{1, 2}), []int{0}, 3)
	e24, e25 := math.Exp(-24), math.Exp(-25)
	right := mat.NewDense(2, 3, []float64{-e24 - e25, e25, e24, -2 * (e24 + e25), 2 * e25, 2 * e24})
	for name, c := range map[string]struct {
		change func(float64) float64
		want   diagnosis.Outcome
	}{
		"exact":         {func(v float64) float64 { return v }, diagnosis.Right},
		"float32":       {func(v float64) float64 { return float64(float32(v)) }, diagnosis.Right},
		"opposite":      {func(v float64) float64 { return -v }, diagnosis.Mistaken},
		"2 % too large": {func(v float64) float64 { return 1.02 * v }, diagnosis.Unexplained},
		"zeros":         {func(float64) float64 { return 0 }, diagnosis.Imprecise},
	} {
		if r := diagnosis.Diagnose(net, batch, subject("gradW"), apply(right, c.change)); r.Outcome != c.want {
			t.Errorf("%s: %q %v", name, r.Headline(), ids(r))
		}
	}
}

func TestAGradientThatCancelsIsZero(t *testing.T) {
	net := nn.NewNetwork(nn.Shape{D: 1, K: 3}, nn.Sigmoid)
	batch := nn.NewBatch(mat.NewDense(3, 1, []float64{1, 2, 3}), []int{0, 1, 2}, 3)
	for _, answer := range [][]float64{{0, 0, 0}, {2e-8, -1e-8, 3e-8}} {
		if r := diagnosis.Diagnose(net, batch, subject("gradb"), mat.NewDense(1, 3, answer)); r.Outcome != diagnosis.Right {
			t.Errorf("%v: %q", answer, r.Headline())
		}
	}
}

// The slowest case: an answer of MNIST's size that nothing explains.
func BenchmarkUnexplained(b *testing.B) {
	net, batch := randomCase(rand.New(rand.NewPCG(1, 2)), nn.Shape{D: 784, L: 100, K: 10}, 100)
	for b.Loop() {
		diagnosis.Diagnose(net, batch, subject("gradWh"), net.Hidden.W)
	}
}

func TestCorrectCodeIsNotBlamedAndWrongCodeIsNotPassed(t *testing.T) {
	for name, c := range map[string]struct {
		x, w, b []float64 // one input, two classes, and every example of class 1
		key     string
		answer  []float64
		want    string
	}{
		"Δ/N when N = K":             {[]float64{1, 2}, []float64{0, 0}, nil, "Delta", []float64{-0.25, 0.25, -0.25, 0.25}, "early-mean"},
		"ŷ − 1 rounds to 0":          {[]float64{1}, []float64{40, 0}, nil, "Delta", []float64{0, 4.248354255291589e-18}, "C’est juste."},
		"the same in float32":        {[]float64{1}, []float64{20, 0}, nil, "gradW", []float64{0, 2.0611537e-09}, "C’est juste."},
		"−ln of the float32 below 1": {[]float64{1}, []float64{16, 0}, []float64{0.3, 0}, "loss", []float64{1.1920930376163597e-07}, "pas assez précis"},
		"large logits, no bias":      {[]float64{100}, []float64{6.0125, 1}, []float64{0.3, -0.4}, "S", []float64{601.25, 100}, "missing-bias"},
		"two digits, opposite":       {[]float64{1}, []float64{1.6234, 0}, nil, "loss", []float64{-0.18}, "sign"},
		"ε in the logarithm":         {[]float64{1}, []float64{0, 30}, nil, "loss", []float64{20.723172265094703}, "guarded-log"},
	} {
		net := nn.NewNetwork(nn.Shape{D: 1, K: 2}, nn.Sigmoid)
		net.Output.Set(c.w, c.b)
		n := len(c.x)
		r := diagnosis.Diagnose(net, nn.NewBatch(mat.NewDense(n, 1, c.x), make([]int, n), 2), subject(c.key), mat.NewDense(n, len(c.answer)/n, c.answer))
		if !slices.Equal(ids(r), []string{c.want}) && !strings.Contains(r.Headline(), c.want) {
			t.Errorf("%s: %q %v", name, r.Headline(), ids(r))
		}
	}

	n := example.Read(nil)
	answer := apply(nn.Backprop(n.Deep, n.Batch).Grad.Output.W.T(), func(v float64) float64 { return -5 * v })
	if r := diagnosis.Diagnose(n.Deep, n.Batch, subject("gradW"), answer); !slices.Equal(ids(r), []string{"transposed", "sign", "missing-mean"}) {
		t.Errorf("two mistakes in PyTorch's layout: %q %v", r.Headline(), ids(r))
	}
}
