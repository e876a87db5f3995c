package lab

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/dataset"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
)

const (
	evaluationRows = 100
	// openingExamples is how many training examples measure the loss before any training.
	openingExamples = 1000
	// sliceCost is the work between two looks at whether anyone still watches: some milliseconds.
	sliceCost = 1e8
)

// An Epoch is what one pass over the training examples gave. Epoch 0 is the untrained network.
type Epoch struct {
	TrainLoss, TrainAccuracy float64 // over the examples, as they were seen
	TestLoss, TestAccuracy   float64
	// The mean norm of each layer's gradient, over the batches.
	HiddenGradient, OutputGradient float64
	Snapshot                       *Snapshot // nil for some epochs of a long run
}

// A trainer runs stochastic gradient descent, in slices that can be left and resumed.
type trainer struct {
	Settings
	set      *dataset.Set
	net      nn.Network
	backward nn.BackwardRule
	rng      *rand.Rand
	buffers  map[int]*buffer // by number of rows

	order  []int
	epoch  int // the one under way
	seen   int // examples of this epoch
	totals Epoch
}

type buffer struct {
	batch nn.Batch
	pass  *nn.Pass
}

func newTrainer(s Settings, set *dataset.Set) *trainer {
	t := &trainer{
		Settings: s, set: set, net: s.start(set), backward: (*nn.Pass).Backward,
		rng: rand.New(rand.NewPCG(uint64(s.Seed), orderStream)), buffers: map[int]*buffer{},
		order: make([]int, set.Train.Len()),
	}
	if m, faulty := mistake.Named(s.Mistake); faulty {
		t.net, t.backward = m.Start(t.net), m.Backward(s.Rate)
	}
	for at := range t.order {
		t.order[at] = at
	}
	return t
}

// advance does a slice of work. It reports whether that finished an epoch.
func (t *trainer) advance() (Epoch, bool) {
	if t.epoch == 0 {
		opening := t.evaluate(t.set.Train, min(openingExamples, t.set.Train.Len()), nil)
		return t.finish(Epoch{TrainLoss: opening.loss, TrainAccuracy: opening.accuracy}), true
	}

	if t.seen == 0 && t.Shuffle {
		t.rng.Shuffle(len(t.order), func(a, b int) { t.order[a], t.order[b] = t.order[b], t.order[a] })
	}
	for cost := 0.0; t.seen < len(t.order) && nn.Finite(t.totals.TrainLoss); cost += float64(t.Batch+1) * t.net.Cost() {
		if cost > sliceCost {
			return Epoch{}, false
		}
		t.step(t.order[t.seen:min(t.seen+t.Batch, len(t.order))])
	}
	examples := float64(len(t.order))
	batches := math.Ceil(examples / float64(t.Batch))
	return t.finish(Epoch{
		TrainLoss: t.totals.TrainLoss / examples, TrainAccuracy: t.totals.TrainAccuracy / examples,
		HiddenGradient: t.totals.HiddenGradient / batches, OutputGradient: t.totals.OutputGradient / batches,
	}), true
}

// step is one iteration: the passes and the update of the course, on one batch.
func (t *trainer) step(examples []int) {
	b := t.forward(t.set.Train, len(examples), func(row int) int { return examples[row] })
	t.backward(b.pass, t.net, b.batch)
	t.net.Step(b.pass.Grad, t.Rate)

	t.seen += len(examples)
	t.totals.TrainLoss += b.pass.Loss * float64(len(examples))
	for row, example := range examples {
		if nn.Predicted(b.pass.S.RawRowView(row)) == int(t.set.Train.Classes[example]) {
			t.totals.TrainAccuracy++
		}
	}
	t.totals.OutputGradient += norm(b.pass.Grad.Output.W)
	if t.net.HasHidden() {
		t.totals.HiddenGradient += norm(b.pass.Grad.Hidden.W)
	}
}

func norm(m *mat.Dense) float64 {
	data := m.RawMatrix().Data
	return math.Sqrt(floats.Dot(data, data))
}

// forward loads some examples and runs them. A short batch has buffers of its own, so it divides by its own size.
func (t *trainer) forward(part dataset.Part, rows int, example func(row int) int) *buffer {
	b := t.buffers[rows]
	if b == nil {
		b = &buffer{nn.Batch{X: mat.NewDense(rows, t.net.D, nil), Y: mat.NewDense(rows, t.net.K, nil)}, nn.NewPass(t.net.Shape, rows)}
		t.buffers[rows] = b
	}
	clear(b.batch.Y.RawMatrix().Data)
	for row := range rows {
		at := example(row)
		part.Fill(b.batch.X.RawRowView(row), at)
		b.batch.Y.Set(row, int(part.Classes[at]), 1)
	}
	b.pass.Forward(t.net, b.batch)
	return b
}

// finish tests the network and opens the next epoch.
func (t *trainer) finish(e Epoch) Epoch {
	if t.epoch%t.snapshotStride() == 0 || t.epoch == t.Epochs {
		e.Snapshot = newSnapshot(t.epoch, t.net, t.set)
	}
	test := t.evaluate(t.set.Test, t.set.Test.Len(), e.Snapshot)
	e.TestLoss, e.TestAccuracy = test.loss, test.accuracy
	t.epoch, t.seen, t.totals = t.epoch+1, 0, Epoch{}
	return e
}

func (t *trainer) snapshotStride() int {
	return 1 + t.Epochs*snapshotBytes(t.net.Shape, t.set)/snapshotsBytes
}

type score struct{ loss, accuracy float64 }

// evaluate scores the first examples of a part, and notes each in the snapshot if there is one.
func (t *trainer) evaluate(part dataset.Part, count int, snapshot *Snapshot) score {
	var total score
	for first := 0; first < count; first += evaluationRows {
		pass := t.forward(part, min(evaluationRows, count-first), func(row int) int { return first + row }).pass
		for row, loss := range pass.Losses {
			class, predicted := int(part.Classes[first+row]), nn.Predicted(pass.S.RawRowView(row))
			if total.loss += loss; predicted == class {
				total.accuracy++
			}
			if snapshot != nil {
				snapshot.note(Miss{first + row, class, predicted, loss, pass.YHat.RawRowView(row)})
			}
		}
	}
	return score{total.loss / float64(count), total.accuracy / float64(count)}
}
