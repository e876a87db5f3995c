package nn

import "golang.org/x/sys/cpu"

// lanes is the number of columns that combineAVX handles.
const lanes = 16

// laneMasks, read from position lanes − n, enables the first n lanes.
var laneMasks = [2 * lanes]int64{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}

func combine(dst, from []float64, terms []term) {
	if !cpu.X86.HasAVX {
		combinePortable(dst, from, terms)
		return
	}
	_ = from[terms[len(terms)-1].offset+len(dst)-1] // the assembly checks no bounds, and offsets only grow
	for at := 0; at < len(dst); at += lanes {
		combineAVX(&dst[at], &from[at], &terms[0], len(terms), &laneMasks[lanes-min(lanes, len(dst)-at)])
	}
}

// combineAVX is combinePortable on the lanes that mask enables. Count must be positive.
//
//go:noescape
func combineAVX(dst, from *float64, terms *term, count int, mask *int64)
