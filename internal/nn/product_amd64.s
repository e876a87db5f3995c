#include "textflag.h"

// Adds four lanes of the current row, times the factor in Y8, to a running sum.
#define ADD_LANES(at, mask, sum) \
	VMASKMOVPD at(SI)(AX*8), mask, Y9 \
	VMULPD     Y8, Y9, Y9             \
	VADDPD     Y9, sum, sum

// func combineAVX(dst, from *float64, terms *term, count int, mask *int64)
TEXT ·combineAVX(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ terms+16(FP), BX
	MOVQ count+24(FP), CX
	MOVQ mask+32(FP), DX

	VMOVUPD    0(DX), Y4
	VMOVUPD    32(DX), Y5
	VMOVUPD    64(DX), Y6
	VMOVUPD    96(DX), Y7
	VMASKMOVPD 0(DI), Y4, Y0
	VMASKMOVPD 32(DI), Y5, Y1
	VMASKMOVPD 64(DI), Y6, Y2
	VMASKMOVPD 96(DI), Y7, Y3

next:
	VBROADCASTSD 0(BX), Y8 // term.factor
	MOVQ         8(BX), AX // term.offset
	ADD_LANES(0, Y4, Y0)
	ADD_LANES(32, Y5, Y1)
	ADD_LANES(64, Y6, Y2)
	ADD_LANES(96, Y7, Y3)
	ADDQ         $16, BX
	DECQ         CX
	JNZ          next

	VMASKMOVPD Y0, Y4, 0(DI)
	VMASKMOVPD Y1, Y5, 32(DI)
	VMASKMOVPD Y2, Y6, 64(DI)
	VMASKMOVPD Y3, Y7, 96(DI)
	VZEROUPPER
	RET
