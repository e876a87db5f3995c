package diagnosis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/mistake"
)

// Within these sizes, which hold a batch of 100 MNIST images, every pair of mistakes is tried.
const (
	mostMultiplicationsForPairs = 3e7
	mostCellsForPairs           = 20_000
)

// suspects are fewer for an answer with few digits, which would fit some mistake by chance.
func (s *search) suspects(p precision) ([]mistake.Mistake, mistake.Depth) {
	n, _ := s.tables[mistake.X].Dims()
	all := slices.DeleteFunc(slices.Clone(mistake.All()), func(m mistake.Mistake) bool { return m.NeedsHidden() && !s.net.HasHidden() })
	switch cells := len(s.Answer.RawMatrix().Data); {
	case cells*p.trusted().digits < 3:
		return mistake.Among("sign"), mistake.One
	case cells == 1 || (cells == 2 && p.digits < 6):
		return all, mistake.TwoGeneral
	case cells > 2 && float64(n)*s.net.Cost() <= mostMultiplicationsForPairs && n*(s.net.L+s.net.K) <= mostCellsForPairs:
		return all, mistake.AnyTwo
	}
	return all, mistake.OneAndAGeneral
}

func (s *search) identify(suspects []mistake.Mistake, depth mistake.Depth) (mistakes []mistake.Mistake, undecided bool) {
	q, work := s.Subject.quantity, mistake.NewWork(s.inputs(), s.net.Activation, s.likeliestRate())
	found, undecided := work.Identify(q, suspects, depth, s.explains)
	if undecided {
		// That an answer is the opposite, or right under another convention, is a fact whatever else gives it too.
		facts := slices.DeleteFunc(slices.Clone(suspects), func(m mistake.Mistake) bool { return m.Convention == "" && m.ID != "sign" })
		found, _ = work.Identify(q, facts, min(depth, mistake.TwoGeneral), s.explains)
	}

	// A transposed layout does not use up one of the two mistakes.
	transposed := slices.DeleteFunc(mistake.Among("transposed"), func(m mistake.Mistake) bool { return !m.Spoils(q) })
	if found.Mistakes == nil && !undecided && len(transposed) > 0 && !sameShape(s.Answer, s.Expected) {
		found, undecided = work.With(transposed[0]).Identify(q, suspects, min(depth, mistake.OneAndAGeneral), s.explains)
	}
	return found.Mistakes, undecided
}

func (s *search) explains(result *mat.Dense) bool {
	// A wrong shape is evidence enough where the numbers are only rounding errors, as in the row means of Δ.
	isZero := func(m *mat.Dense) bool { return largest(m) <= sumError*largest(s.Expected) }
	return s.gauge.shows(result) || (sameShape(result, s.Answer) && !sameShape(result, s.Expected) && isZero(result) && isZero(s.Answer))
}

func (s *search) inputs() map[mistake.Quantity]*mat.Dense {
	given := map[mistake.Quantity]*mat.Dense{}
	for q := mistake.X; q <= mistake.B; q++ {
		given[q] = s.tables[q]
	}
	if !s.net.HasHidden() {
		given[mistake.H] = s.tables[mistake.X]
	}
	return given
}

// likeliestRate is the step η that would best explain the answer by weights updated too soon.
// That result is affine in η, which the student does not give.
func (s *search) likeliestRate() float64 {
	if s.Subject.quantity < mistake.GradH || !sameShape(s.Answer, s.Expected) {
		return 0
	}
	right := s.Expected.RawMatrix().Data
	gap := func(m *mat.Dense) []float64 {
		return floats.SubTo(make([]float64, len(right)), m.RawMatrix().Data, right)
	}
	perUnit := gap(mistake.NewWork(s.inputs(), s.net.Activation, 1).With(mistake.Among(mistake.UpdatedFirst)[0]).Result(s.Subject.quantity))
	// Where η would only scale the result, it could stand in for any other factor.
	onlyScales := math.Abs(floats.Dot(perUnit, right)) > 0.999*floats.Norm(perUnit, 2)*floats.Norm(right, 2)
	if rate := floats.Dot(gap(s.Answer), perUnit) / floats.Dot(perUnit, perUnit); rate > 0 && rate <= 100 && !onlyScales {
		return rate
	}
	return 0
}
