package widget

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"retroprop/internal/check"
	"retroprop/internal/example"
	"retroprop/internal/french"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
)

// randomExample draws every size, index and setting, and each number with the given function.
func randomExample(rng *rand.Rand, number func() float64) (*Example, string) {
	query := url.Values{}
	whole := func(key string, low, high int) int {
		n := low + rng.IntN(high-low+1)
		query.Add(key, strconv.Itoa(n))
		return n
	}
	numbers := func(key string, count int) {
		for range count {
			query.Add(key, french.ForLink(number()))
		}
	}
	size := 2 + rng.IntN(9)
	n, d, l, k := whole("N", 1, 8), whole("D", 1, 6), whole("L", 1, 8), whole("K", 2, 10)
	for _, index := range []struct {
		key  string
		high int
	}{{"c", size}, {"sk", size}, {"p", size}, {"q", size}, {"i", n}, {"d", d}, {"j", l}, {"k", k}, {"stage", 12}, {"col", 10}} {
		whole(index.key, 1, index.high)
	}
	for range n {
		whole("classes", 1, k)
	}
	for at, key := range []string{"s", "X", "Wh", "bh", "W", "b", "W0"} {
		numbers(key, []int{size, n * d, d * l, l, l * k, k, d * k}[at])
	}
	weights := make([]float64, size)
	for at := range weights {
		weights[at] = rng.NormFloat64()
	}
	for _, share := range nn.NewOutput(weights, weights).YHat {
		query.Add("y", french.ForLink(share))
	}
	whole("hidden", 0, 1)
	query.Set("activation", nn.Activations()[rng.IntN(3)].Name)
	query.Set("steps", "2")
	query.Set(mistakeKey, mistake.Trainable()[rng.IntN(len(mistake.Trainable()))].ID)
	return New(example.Read(query), Screen), query.Encode()
}

func ordinary(rng *rand.Rand) func() float64 { return rng.NormFloat64 }

func extreme(rng *rand.Rand) func() float64 {
	scale := math.Pow10(rng.IntN(10))
	return func() float64 {
		return []float64{0, 1e-200, rng.NormFloat64(), scale, -scale, scale * (2*rng.Float64() - 1)}[rng.IntN(6)]
	}
}

func TestEveryLineOfAChainAgreesAndFiniteDifferencesConfirmIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		e, query := randomExample(rng, ordinary(rng))
		for name, derive := range derivations {
			for _, c := range derive(e).chains {
				for _, l := range c.lines {
					if l.words == "" && !(math.Abs(l.value()-c.want) <= 1e-11*max(1, math.Abs(c.want))) {
						t.Fatalf("%s, line %s = %v, want %v, on %s", name, l.name, l.value(), c.want, query)
					}
				}
				if c.probe != nil {
					if r := c.probe.Check(c.want, c.probe.Step); r.Verdict > check.Kink {
						t.Fatalf("%s: finite differences give %+v for %v, on %s", name, r, c.want, query)
					}
				}
			}
		}
	}
}

func TestFiniteDifferencesNeverCryWolf(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 600 {
		e, query := randomExample(rng, extreme(rng))
		e.Epsilon = math.Pow10(-rng.IntN(17))
		for name, derive := range derivations {
			for _, c := range derive(e).chains {
				if c.probe == nil {
					continue
				}
				steps := []float64{c.probe.Step}
				if strings.HasSuffix(name, "-lot") || name == "delta-difference" { // the probes that take the reader's ε
					steps = append(steps, e.Epsilon)
				}
				for _, step := range steps {
					if r := c.probe.Check(c.want, step); r.Verdict == check.Contradicted {
						t.Fatalf("%s, step %v: %+v against %v, on %s", name, step, r, c.want, query)
					}
				}
			}
		}
	}
}

func TestAWrongFormulaIsContradicted(t *testing.T) {
	e := New(example.Read(nil), Screen)
	for name, derive := range derivations {
		for _, c := range derive(e).chains {
			if c.probe != nil {
				note := e.confirmation([]check.Result{c.probe.Check(c.want+0.001, c.probe.Step)})
				if !strings.Contains(fmt.Sprint(note.Text), "contredisent") {
					t.Errorf("%s lets a gap of 0.001 through: %v", name, note.Text)
				}
			}
		}
	}
}
