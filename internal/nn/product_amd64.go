package nn

import "golang.org/x/sys/cpu"

func combine(dst, from []float64, terms []term) {
	if !cpu.X86.HasAVX {
		combinePortable(dst, from, terms)
		return
	}
	_ = from[terms[len(terms)-1].offset+len(dst)-1] // the assembly checks no bounds, and offsets only grow
	combineAVX(&dst[0], &from[0], len(dst), &terms[0], len(terms))
}

// combineAVX is combinePortable for a positive count of terms. It keeps a block of columns in
// registers while it goes through the terms.
//
//go:noescape
func combineAVX(dst, from *float64, columns int, terms *term, count int)
