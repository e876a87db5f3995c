package nn

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// The matrix products of a pass. Unlike mat.Dense.Mul they allocate nothing and start no goroutine,
// and they skip zero inputs: four pixels in five, in MNIST. Terms are added in order and never fused,
// so every machine gets the same bits.

// addProduct adds a·b to dst.
func addProduct(dst, a, b *mat.Dense) {
	raw := a.RawMatrix()
	accumulate(dst, raw.Data, raw.Rows, raw.Cols, raw.Stride, 1, b)
}

// addTransposedProduct adds aᵀ·b to dst.
func addTransposedProduct(dst, a, b *mat.Dense) {
	raw := a.RawMatrix()
	accumulate(dst, raw.Data, raw.Cols, raw.Rows, 1, raw.Stride, b)
}

// transpose stores aᵀ in dst.
func transpose(dst, a *mat.Dense) {
	rows, _ := a.Dims()
	to := dst.RawMatrix().Data
	for row := range rows {
		for col, v := range a.RawRowView(row) {
			to[col*rows+row] = v
		}
	}
}

// A term is a row of a matrix, by its offset, and the factor it gets.
type term struct {
	factor float64
	offset int
}

// accumulate adds a·b to dst, where a is rows×inner with the given strides: each row of the result
// is a combination of the rows of b.
func accumulate(dst *mat.Dense, a []float64, rows, inner, rowStride, innerStride int, b *mat.Dense) {
	to, from := dst.RawMatrix(), b.RawMatrix()
	if to.Rows != rows || from.Rows != inner || to.Cols != from.Cols {
		panic(mat.ErrShape)
	}
	const chunk = 64
	var terms [chunk]term
	// Chunks outermost, so that their rows of b stay in the cache.
	for first := 0; first < inner; first += chunk {
		last := min(first+chunk, inner)
		for row := range rows {
			count, at := 0, row*rowStride+first*innerStride
			for offset := first * from.Stride; offset < last*from.Stride; offset += from.Stride {
				terms[count%chunk] = term{a[at], offset}
				if math.Float64bits(a[at])<<1 != 0 { // a test on bits needs no branch
					count++
				}
				at += innerStride
			}
			if count > 0 {
				combine(to.Data[row*to.Stride:][:to.Cols], from.Data, terms[:count])
			}
		}
	}
}

// combinePortable adds each term's row of from, times its factor, to dst.
func combinePortable(dst, from []float64, terms []term) {
	for _, t := range terms {
		for at, v := range from[t.offset:][:len(dst)] {
			dst[at] += float64(t.factor * v) // the conversion forbids fusing
		}
	}
}
