package exercise

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// dice draws whole numbers only, with no library routine between the generator and the result, so that
// a seed gives the same question on every machine and in every release.
type dice struct {
	seed   int
	source *rand.PCG
}

func newDice(slug string, seed int) *dice {
	hash := fnv.New64a()
	hash.Write([]byte(slug))
	return &dice{seed, rand.NewPCG(uint64(seed), hash.Sum64())}
}

// between draws from low to high, both included.
func (d *dice) between(low, high int) int { return low + int(d.source.Uint64()%uint64(high-low+1)) }

func (d *dice) among(choices ...int) int { return choices[d.between(0, len(choices)-1)] }

// list draws count numbers until they pass a rule.
func (d *dice) list(count int, one func() int, rule func([]int) bool) []int {
	for {
		values := make([]int, count)
		for at := range values {
			values[at] = one()
		}
		if rule(values) {
			return values
		}
	}
}

// signed draws numbers of both signs, with sizes from low to high.
func (d *dice) signed(count, low, high int, rule func([]int) bool) []int {
	return d.list(count, func() int { return d.among(-1, 1) * d.between(low, high) }, func(values []int) bool {
		return slices.Min(values) < 0 && slices.Max(values) > 0 && rule(values)
	})
}

func anything([]int) bool { return true }

// apart is the rule that no two sizes are closer than gap.
func apart(gap int) func([]int) bool {
	return func(values []int) bool {
		for at, a := range values {
			for _, b := range values[:at] {
				if size(size(a)-size(b)) < gap {
					return false
				}
			}
		}
		return true
	}
}

func size(n int) int { return max(n, -n) }

func total(values []int) (sum int) {
	for _, v := range values {
		sum += v
	}
	return sum
}

func largestAt(values []int) int { return slices.Index(values, slices.Max(values)) }

// over divides whole numbers by a power of ten.
func over(unit float64, values []int) []float64 {
	numbers := make([]float64, len(values))
	for at, v := range values {
		numbers[at] = float64(v) / unit
	}
	return numbers
}
