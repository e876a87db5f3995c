//go:build !amd64

package nn

func combine(dst, from []float64, terms []term) { combinePortable(dst, from, terms) }
