// Package lab trains the course's network on a data set, and shares the machine among many runs.
package lab

import (
	"fmt"
	"math"
	"math/rand/v2"

	"retroprop/internal/dataset"
	"retroprop/internal/french"
	"retroprop/internal/nn"
)

// The limits of a run.
const (
	MostHidden = 1_000
	MostBatch  = 200_000
	MostEpochs = 5_000
	MostSeed   = 1_000_000_000

	mostMultiplications = 2e12
	mostBytes           = 64 << 20
)

// The ways to draw the first weights. Biases always start at 0.
const (
	Xavier = "xavier" // uniform within ±√(6/(inputs + outputs))
	Normal = "normal" // standard deviation 0.1
	Zeros  = "zeros"
)

// Settings describe a run completely: the same settings give the same numbers.
type Settings struct {
	Dataset    string
	Hidden     int // 0 for logistic regression
	Activation string
	Init       string
	Rate       float64
	Batch      int
	Epochs     int
	Shuffle    bool
	Seed       int
	Mistake    string // an id of package mistake, or empty
}

// Streams of the seed, after those of package dataset.
const (
	weightsStream = iota + 101
	orderStream
)

// Normalized drops what has no effect, so that equivalent settings share a run.
func (s Settings) Normalized() Settings {
	if s.Hidden == 0 {
		s.Activation = nn.Sigmoid.Name
	}
	return s
}

func (s Settings) shape(set *dataset.Set) nn.Shape {
	return nn.Shape{D: set.Inputs, L: s.Hidden, K: len(set.Classes)}
}

// epochCost counts the multiplications of an epoch. A test example needs only the forward pass,
// and each batch ends with an update of every parameter.
func (s Settings) epochCost(set *dataset.Set) float64 {
	shape, examples := s.shape(set), float64(set.Train.Len())
	return shape.Cost()*(examples+float64(set.Test.Len())/3) + float64(4*shape.Size()+2000)*math.Ceil(examples/float64(s.Batch))
}

// bytes estimates what a run holds between two turns at work: its weights, its order and its history.
func (s Settings) bytes(set *dataset.Set) int {
	shape := s.shape(set)
	history := min(snapshotsBytes, (s.Epochs+1)*snapshotBytes(shape, set)) + 100*s.Epochs
	return 8*(shape.Size()+3*set.Train.Len()) + history
}

// bufferBytes estimates what it adds while at work, for full and last batches of training and of testing.
func (s Settings) bufferBytes(set *dataset.Set) int {
	shape := s.shape(set)
	rows := 2*min(s.Batch, set.Train.Len()) + 3*evaluationRows
	return 8 * (rows*(shape.D+5*shape.L+4*shape.K) + 5*shape.Size())
}

func (s Settings) check(set *dataset.Set) error {
	if cost := float64(s.Epochs) * s.epochCost(set); cost > mostMultiplications {
		return french.Refusal(french.Typeset(fmt.Sprintf(
			"Cet entraînement demanderait environ %s multiplications ; la limite est de %s. Réduisez le nombre d’époques ou d’unités cachées, ou agrandissez le lot.",
			french.Scientific(cost, 1), french.Scientific(mostMultiplications, 0))))
	}
	if s.bytes(set)+s.bufferBytes(set) > mostBytes {
		return french.Refusal("Cet entraînement demanderait trop de mémoire. Réduisez la taille du lot ou le nombre d’unités cachées.")
	}
	return nil
}

func (s Settings) start(set *dataset.Set) nn.Network {
	activation, _ := nn.ActivationNamed(s.Activation)
	net := nn.NewNetwork(s.shape(set), activation)
	rng := rand.New(rand.NewPCG(uint64(s.Seed), weightsStream))
	for _, layer := range []nn.Layer{net.Hidden, net.Output} {
		if layer.W == nil {
			continue
		}
		inputs, outputs := layer.W.Dims()
		weights := layer.W.RawMatrix().Data
		for at := range weights {
			switch s.Init {
			case Xavier:
				weights[at] = (2*rng.Float64() - 1) * math.Sqrt(6/float64(inputs+outputs))
			case Normal:
				weights[at] = 0.1 * rng.NormFloat64()
			}
		}
	}
	return net
}
