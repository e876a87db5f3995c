// Package diagnosis tells whether a result of a student's own program is right, or which mistakes it holds.
package diagnosis

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"retroprop/internal/mistake"
	"retroprop/internal/nn"
)

// An Outcome is the kind of a diagnosis.
type Outcome int

// The outcomes.
const (
	Right       Outcome = iota
	Convention          // right, under another convention
	Mistaken            // known mistakes explain it
	NotFinite           // it holds nan or inf
	Imprecise           // it is too coarse, for its size, to be judged
	Undecided           // several explanations fit
	Misshapen           // no mistake explains it, and its shape is wrong
	Unexplained         // no mistake explains it
)

// A Report is the diagnosis of an answer.
type Report struct {
	Outcome          Outcome
	Subject          Subject
	Answer, Expected *mat.Dense
	Mistakes         []mistake.Mistake

	misfit int // the first wrong cell of an answer that has the right shape
}

const (
	// float32Error is the error of a few operations in float32 on numbers of size 1.
	float32Error = 3e-7
	// sumError is the relative error of a long sum in float32, with room to spare.
	sumError = 2e-5
	// Within these sizes, which hold a batch of 100 MNIST images, every pair of mistakes is tried.
	mostMultiplicationsForPairs = 3e7
	mostCellsForPairs           = 20_000
)

// A search is one answer and what it is compared with.
type search struct {
	Report
	net    nn.Network
	tables map[mistake.Quantity]*mat.Dense
	gauge  gauge
}

// Diagnose judges an answer for a subject that the network has.
func Diagnose(net nn.Network, batch nn.Batch, subject Subject, answer *mat.Dense) Report {
	tables := mistake.Tables(net, batch, nn.Backprop(net, batch))
	s := search{Report: Report{Subject: subject, Answer: answer, Expected: tables[subject.quantity]}, net: net, tables: tables}
	s.Outcome = s.judge()
	return s.Report
}

func (s *search) judge() Outcome {
	if !nn.Finite(s.Answer.RawMatrix().Data...) {
		s.Mistakes = []mistake.Mistake{s.whyNotFinite()}
		return NotFinite
	}

	// In float32, ŷ − 1 has an absolute error, however small its value; and a large logit has few decimals.
	p, noise := precisionOf(s.Answer.RawMatrix().Data), float32Error*s.gain()
	relative, absolute := min(1e-3, sumError*max(1, largest(s.tables[mistake.S])/5)), 0.0
	if p.digits <= float32Digits {
		absolute = min(noise, largest(s.Expected)/20)
	}
	s.gauge = newGauge(s.Answer, p.trusted(), relative, absolute)
	if s.bothZero() || (s.gauge.fits(s.Expected) && s.gauge.sees(s.Expected)) {
		return Right
	}
	if s.gauge.fits(s.Expected) {
		return Imprecise
	}

	found, undecided := s.identify(p)
	s.Mistakes = found.Mistakes
	switch {
	case undecided:
		return Undecided
	case slices.ContainsFunc(s.Mistakes, func(m mistake.Mistake) bool { return m.Convention == "" }):
		return Mistaken
	case len(s.Mistakes) > 0:
		return Convention
	case !sameShape(s.Answer, s.Expected):
		return Misshapen
	case p.digits > 0 && p.digits <= float32Digits && newGauge(s.Answer, p, relative, noise).fits(s.Expected):
		return Imprecise
	}
	s.misfit = s.gauge.misfit(s.Expected)
	return Unexplained
}

// gain is how much an error on ŷ may have grown on its way to the subject.
func (s *search) gain() float64 {
	gain := 1.0
	for _, factor := range s.Subject.factors {
		gain *= largest(s.tables[factor])
	}
	return gain
}

// bothZero reports that the right result is zero, or a mean whose terms cancel, and so is the answer.
func (s *search) bothZero() bool {
	var terms float64
	if s.Subject.terms != 0 {
		terms = largest(s.tables[s.Subject.terms]) * s.gain()
	}
	return sameShape(s.Answer, s.Expected) && largest(s.Expected) <= 1e-14*terms && largest(s.Answer) <= float32Error*terms
}

func (s *search) identify(p precision) (found mistake.Explanation, undecided bool) {
	n, _ := s.tables[mistake.X].Dims()
	depth := mistake.OneAndAGeneral
	switch cells := len(s.Answer.RawMatrix().Data); {
	case cells*p.trusted().digits < 3: // so few digits would fit some mistake by chance
		return found, false
	case cells < 3:
		depth = mistake.TwoGeneral
	case float64(n)*s.net.Cost() <= mostMultiplicationsForPairs && n*(s.net.L+s.net.K) <= mostCellsForPairs:
		depth = mistake.AnyTwo
	}

	suspects := slices.DeleteFunc(slices.Clone(mistake.All()), func(m mistake.Mistake) bool { return m.NeedsHidden() && !s.net.HasHidden() })
	q := s.Subject.quantity
	work := s.work(s.likeliestRate())
	if found, undecided = work.Identify(q, suspects, depth, s.explains); undecided {
		// On a confident network, rarer formulas tend to −δ. That an answer is the opposite is a fact whatever its cause.
		found, _ = work.Identify(q, mistake.Among("sign"), mistake.One, s.explains)
	}
	return found, undecided && found.Mistakes == nil
}

func (s *search) explains(result *mat.Dense) bool {
	if s.gauge.fits(result) && s.gauge.sees(result) {
		return true
	}
	// A wrong shape is evidence enough where the numbers are only rounding errors, as in the row means of Δ.
	isZero := func(m *mat.Dense) bool { return largest(m) <= sumError*largest(s.Expected) }
	return sameShape(result, s.Answer) && !sameShape(result, s.Expected) && isZero(result) && isZero(s.Answer)
}

func (s *search) work(rate float64) *mistake.Work {
	given := map[mistake.Quantity]*mat.Dense{}
	for q := mistake.X; q <= mistake.B; q++ {
		given[q] = s.tables[q]
	}
	if !s.net.HasHidden() {
		given[mistake.H] = s.tables[mistake.X]
	}
	return mistake.NewWork(given, s.net.Activation, rate)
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
	perUnit := gap(s.work(1).With(mistake.Among(mistake.UpdatedFirst)[0]).Result(s.Subject.quantity))
	if rate := floats.Dot(gap(s.Answer), perUnit) / floats.Dot(perUnit, perUnit); rate > 0 && rate <= 100 && len(right) > 2 {
		return rate
	}
	return 0
}
