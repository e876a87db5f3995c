// Package mistake holds the wrong formulas that students write, each once. The same definition trains
// a network in the lab, names a slip in an exercise, and diagnoses a program.
package mistake

import (
	"maps"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"retroprop/internal/nn"
)

// A Mistake replaces the formula of some quantities and leaves the others right.
// Its texts are French, with formulas between dollar signs.
type Mistake struct {
	ID   string // in links and JSON; the variants of a mistake share it
	Name string
	Why  string
	// InCode tells what to look for in a program, where that is not plain from Why.
	InCode string
	// Convention is set when the result is right under another convention, which it names.
	Convention string
	// Line is the address of the line of the course that it contradicts. If it is empty, that is the
	// line of the quantity asked for.
	Line string

	rules rules
	// finish spoils the quantity asked for, whatever led to it, if it is one of those in on.
	finish func(w *Work, result *mat.Dense) *mat.Dense
	on     []Quantity
	// twin is the id of a mistake that gives the same results, and that is named when both are suspected.
	twin string
	// hidden is set when a formula of the output layer reads the hidden one.
	hidden bool
	start  func(net nn.Network)
}

type (
	rule  func(w *Work) *mat.Dense
	rules map[Quantity]rule
)

// All lists every mistake, variants included. The list must not be changed.
var All = sync.OnceValue(func() []Mistake {
	return slices.Concat(general(), inLayers(), inSoftmax(), inTarget(), inLoss(), inLossGradient(), inJacobian(),
		inDelta(), inGradients(), inWayBack(), inSlope(), inUpdate())
})

// Among lists the mistakes that have these ids, variants included. It panics on an unknown id.
func Among(ids ...string) []Mistake {
	var found []Mistake
	for _, id := range ids {
		before := len(found)
		for _, m := range All() {
			if m.ID == id {
				found = append(found, m)
			}
		}
		if len(found) == before {
			panic("mistake: unknown id " + id)
		}
	}
	return found
}

// variants gives the same name and texts to several ways of making a mistake.
func (m Mistake) variants(ways ...rules) []Mistake {
	all := make([]Mistake, len(ways))
	for at, way := range ways {
		all[at] = m
		all[at].rules = way
	}
	return all
}

// Spoils reports whether a general mistake applies to a quantity.
func (m Mistake) Spoils(q Quantity) bool { return slices.Contains(m.on, q) }

// first is the earliest quantity whose formula the mistake replaces.
func (m Mistake) first() Quantity {
	if len(m.rules) == 0 {
		return quantities
	}
	return slices.Min(slices.Collect(maps.Keys(m.rules)))
}
