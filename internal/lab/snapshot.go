package lab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/dataset"
	"retroprop/internal/nn"
)

const (
	// snapshotsBytes bounds the snapshots of one run. A longer run keeps one every few epochs.
	snapshotsBytes = 4 << 20
	mostPictures   = 20
	mostMisses     = 5
)

// A Snapshot is what the page shows of the network after an epoch. It is never modified once published.
type Snapshot struct {
	Epoch     int
	Net       *nn.Network // nil for images, whose weights are too many to keep at each epoch
	Pictures  [][]int8    // for images: the first columns of the first layer, each scaled to ±127
	Confusion []int32     // of the test examples: one row for each true class
	Worst     []Miss      // for images: the test examples of highest loss, worst first

	classes int
}

// A Miss is a test example and what the network made of it.
type Miss struct {
	Example, Class, Predicted int
	Loss                      float64
	YHat                      []float64
}

func snapshotBytes(shape nn.Shape, set *dataset.Set) int {
	if set.Side > 0 {
		return mostPictures*shape.D + 4*shape.K*shape.K + mostMisses*(8*shape.K+64) + 1000
	}
	return 8*shape.Size() + 4*shape.K*shape.K + 400
}

func newSnapshot(epoch int, net nn.Network, set *dataset.Set) *Snapshot {
	s := &Snapshot{Epoch: epoch, Confusion: make([]int32, net.K*net.K), classes: net.K}
	if set.Side == 0 {
		s.Net = new(net.Clone())
		return s
	}

	first := net.Output.W
	if net.HasHidden() {
		first = net.Hidden.W
	}
	_, columns := first.Dims()
	weights := make([]float64, net.D)
	for column := range min(columns, mostPictures) {
		picture, largest := make([]int8, net.D), floats.Norm(mat.Col(weights, column, first), math.Inf(1))
		for at, w := range weights {
			if share := w / largest; nn.Finite(share) {
				picture[at] = int8(127 * share)
			}
		}
		s.Pictures = append(s.Pictures, picture)
	}
	return s
}

func (s *Snapshot) note(m Miss) {
	s.Confusion[m.Class*s.classes+m.Predicted]++
	if s.Pictures == nil || (len(s.Worst) == mostMisses && !(m.Loss > s.Worst[mostMisses-1].Loss)) {
		return
	}
	m.YHat = slices.Clone(m.YHat)
	at := slices.IndexFunc(s.Worst, func(other Miss) bool { return other.Loss < m.Loss })
	if at < 0 {
		at = len(s.Worst)
	}
	s.Worst = slices.Insert(s.Worst, at, m)
	s.Worst = s.Worst[:min(len(s.Worst), mostMisses)]
}
