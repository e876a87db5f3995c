package diagnosis

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// float32Digits is the most digits that printing a float32 gives.
const float32Digits = 9

// A precision is how finely an answer is written: the most decimals, and the most significant
// digits, of any of its numbers.
type precision struct{ decimals, digits int }

func precisionOf(values []float64) precision {
	p := precision{decimals: math.MinInt32}
	for _, v := range values {
		if v == 0 {
			continue
		}
		bits := 64
		if float64(float32(v)) == v { // tolist() shows a float32 with seventeen digits
			bits = 32
		}
		mantissa, written, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, bits), "e")
		exponent, _ := strconv.Atoi(written)
		digits := max(1, len(mantissa)-1)
		p.digits, p.decimals = max(p.digits, digits), max(p.decimals, digits-1-exponent)
	}
	p.decimals = max(p.decimals, 0)
	return p
}

// trusted takes numbers as short as 1 or 0.5 for printed ones whose zeros were dropped.
// Otherwise (1, −1, 0) would be a fair rounding of most errors.
func (p precision) trusted() precision {
	if p.digits < 2 {
		return precision{max(p.decimals, 4), 4}
	}
	return p
}

// rounding is how far printing may have moved a number.
func (p precision) rounding(v float64) float64 {
	unit := math.Pow10(-p.decimals)
	if v != 0 {
		unit = max(unit, math.Pow10(int(math.Floor(math.Log10(math.Abs(v))))+1-p.digits))
	}
	return unit / 2
}

// A gauge compares results with an answer, as finely as her numbers allow.
type gauge struct {
	answer   *mat.Dense
	rounding []float64 // of each cell
	finest   float64   // the least of them
	relative float64   // to the largest cell of a result
	absolute float64
}

func newGauge(answer *mat.Dense, p precision, relative, absolute float64) gauge {
	g := gauge{answer: answer, relative: relative, absolute: absolute}
	for _, v := range answer.RawMatrix().Data {
		g.rounding = append(g.rounding, p.rounding(v))
	}
	g.finest = floats.Min(g.rounding)
	return g
}

// misfit is the first cell where a result of the answer's shape is too far from it, or −1.
func (g gauge) misfit(result *mat.Dense) int {
	slack := g.absolute + g.relative*largest(result)
	for at, v := range result.RawMatrix().Data {
		if !(math.Abs(v-g.answer.RawMatrix().Data[at]) <= g.rounding[at]+slack) || math.IsInf(v, 0) {
			return at
		}
	}
	return -1
}

func (g gauge) fits(result *mat.Dense) bool {
	return sameShape(g.answer, result) && g.misfit(result) < 0
}

// shows reports whether a result fits, and stands out from zero: one that does not would fit any tiny answer.
func (g gauge) shows(result *mat.Dense) bool {
	return g.fits(result) && largest(result) > 2*(g.finest+g.absolute)
}

// sameShape does not tell a row from a column, since programs print both as a list.
func sameShape(a, b *mat.Dense) bool {
	aRows, aCols := a.Dims()
	bRows, bCols := b.Dims()
	return (aRows == bRows && aCols == bCols) || (min(aRows, aCols) == 1 && aRows == bCols && aCols == bRows)
}

func largest(m *mat.Dense) (size float64) {
	for _, v := range m.RawMatrix().Data {
		if v = math.Abs(v); v > size {
			size = v
		}
	}
	return size
}
