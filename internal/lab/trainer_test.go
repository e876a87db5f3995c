package lab

import (
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/dataset"
	"retroprop/internal/nn"
)

var library = sync.OnceValue(dataset.NewLibrary)

func open(tb testing.TB, s Settings) *dataset.Set {
	tb.Helper()
	set, err := library().Open(s.Dataset, uint64(s.Seed))
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func small() Settings {
	return Settings{Dataset: "moons", Hidden: 5, Activation: "tanh", Init: Xavier, Rate: 0.3, Batch: 10, Epochs: 6, Shuffle: true, Seed: 1}
}

func finish(t *testing.T, s Settings) Progress {
	t.Helper()
	p, err := New(library(), UsualLimits()).Finish(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The exact figures are those of PyTorch in float64; the others are what the classic practicals reach.
func TestAccuracies(t *testing.T) {
	for _, c := range []struct {
		Settings
		atLeast float64
	}{
		{Settings{Dataset: "mnist", Init: Zeros, Rate: 0.1, Batch: 100, Epochs: 20}, 0.9224},
		{Settings{Dataset: "mnist", Hidden: 100, Init: Xavier, Rate: 1, Batch: 100, Epochs: 10, Shuffle: true}, 0.97},
		{Settings{Dataset: "digits", Hidden: 32, Init: Xavier, Rate: 0.5, Batch: 32, Epochs: 100, Shuffle: true}, 0.95},
		{Settings{Dataset: "penguins", Init: Zeros, Rate: 0.5, Batch: 10, Epochs: 100, Shuffle: true}, 0.95},
	} {
		t.Run(c.Dataset, func(t *testing.T) {
			if c.Dataset == "mnist" && raceDetector {
				t.Skip("whole MNIST runs take many minutes under the race detector; the plain run covers them")
			}
			t.Parallel()
			c.Activation, c.Seed = "sigmoid", 1
			p := finish(t, c.Settings)
			first, last := p.Epochs[1], p.Epochs[c.Epochs]
			if last.TestAccuracy < c.atLeast || p.Diverged {
				t.Errorf("accuracy %v, diverged %v", last.TestAccuracy, p.Diverged)
			}
			got := []float64{first.TestAccuracy, first.TestLoss, last.TestAccuracy, last.TestLoss}
			if !c.Shuffle && !floats.EqualApprox(got, []float64{0.9024, 0.3635602939, 0.9224, 0.2727079766}, 1e-10) {
				t.Errorf("accuracies and losses %v", got)
			}
		})
	}
}

func TestAnEpochIsTheDescentOfTheCourseBatchByBatch(t *testing.T) {
	s := small()
	s.Batch, s.Epochs, s.Shuffle = 100, 1, false // the last batch has 40 examples
	p := finish(t, s)

	net, seen := s.start(p.Set), 0.0
	for first := 0; first < 240; first += 100 {
		x, classes := mat.NewDense(min(100, 240-first), 2, nil), []int{}
		for row := range min(100, 240-first) {
			p.Set.Train.Fill(x.RawRowView(row), first+row)
			classes = append(classes, int(p.Set.Train.Classes[first+row]))
		}
		d := nn.Descend(net, nn.NewBatch(x, classes, 2), s.Rate, 1, (*nn.Pass).Backward)
		net, seen = d.Final, seen+d.Losses[0]*float64(len(classes))
	}
	if !floats.Equal(p.Final.Flat, net.Flat) || math.Abs(p.Epochs[1].TrainLoss-seen/240) > 1e-15 {
		t.Errorf("weights %v, want %v; loss %v, want %v", p.Final.Flat, net.Flat, p.Epochs[1].TrainLoss, seen/240)
	}
}

func TestTheSameSettingsGiveTheSameRunAndAShorterOneIsItsStart(t *testing.T) {
	s := small()
	whole := finish(t, s)
	s.Epochs = 3
	if start := finish(t, s); start.Epochs[3].TestLoss != whole.Epochs[3].TestLoss || !floats.Equal(start.Final.Flat, whole.Epochs[3].Snapshot.Net.Flat) {
		t.Error("the first epochs differ")
	}
	s.Seed++
	if finish(t, s).Epochs[3].TestLoss == whole.Epochs[3].TestLoss {
		t.Error("the seed has no effect")
	}
}

func TestSnapshotsAgreeWithTheScores(t *testing.T) {
	s := small()
	s.Dataset, s.Epochs = "digits", 1
	p := finish(t, s)
	e := p.Epochs[1]
	var right, all int32
	for at, count := range e.Snapshot.Confusion {
		if all += count; at/10 == at%10 {
			right += count
		}
	}
	if int(all) != p.Set.Test.Len() || float64(right)/float64(all) != e.TestAccuracy {
		t.Errorf("%d right of %d, but accuracy %v", right, all, e.TestAccuracy)
	}

	worse, inputs := 0, mat.NewDense(1, 64, nil)
	for at, class := range p.Set.Test.Classes {
		p.Set.Test.Fill(inputs.RawRowView(0), at)
		if nn.Backprop(*p.Final, nn.NewBatch(inputs, []int{int(class)}, 10)).Loss >= e.Snapshot.Worst[mostMisses-1].Loss {
			worse++
		}
	}
	if worse != mostMisses {
		t.Errorf("%d examples are as bad as the %d worst", worse, mostMisses)
	}
}

func TestDivergenceStopsARun(t *testing.T) {
	for _, change := range []func(*Settings){
		func(s *Settings) { s.Rate = 1e4 },
		func(s *Settings) { s.Rate, s.Activation = 1e9, "relu" },
		func(s *Settings) { s.Mistake = "sign" },
	} {
		s := small()
		s.Epochs = 100
		change(&s)
		if p := finish(t, s); !p.Diverged || p.Last() == s.Epochs {
			t.Errorf("%+v: diverged %v at epoch %d", s, p.Diverged, p.Last())
		}
	}
	still, rough := small(), Settings{Dataset: "digits", Init: Xavier, Rate: 10, Batch: 10, Epochs: 1, Shuffle: true, Seed: 1}
	still.Rate = 1e-9
	if finish(t, still).Diverged || finish(t, rough).Diverged {
		t.Error("a run that stands still, or that learns after a rough start, is said to diverge")
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	s := small()
	s.Dataset = "digits"
	trainer := newTrainer(s, open(t, s))
	if allocations := testing.AllocsPerRun(20, func() { trainer.step(trainer.order[:32]) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
