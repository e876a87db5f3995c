#include "textflag.h"

// The three steps on one register of running sums, at some bytes into a block.
#define LOAD(at, sum) VMOVUPD at(DI), sum
#define ADD(at, sum) VMULPD at(SI)(AX*8), Y8, Y9; VADDPD Y9, sum, sum
#define STORE(at, sum) VMOVUPD sum, at(DI)

#define COLUMNS_4(step) step(0, Y0)
#define COLUMNS_8(step) COLUMNS_4(step); step(32, Y1)
#define COLUMNS_32(step) COLUMNS_8(step); step(64, Y2); step(96, Y3); step(128, Y4); step(160, Y5); step(192, Y6); step(224, Y7)

// While at least width columns remain: load their sums, add every term, store them.
#define BLOCKS(width, block, term, done, load, add, store) \
block:                           \
	CMPQ         CX, $width      \
	JLT          done            \
	load                         \
	MOVQ         R8, BX          \
term:                            \
	VBROADCASTSD 0(BX), Y8       \
	MOVQ         8(BX), AX       \
	add                          \
	ADDQ         $16, BX         \
	CMPQ         BX, R9          \
	JNE          term            \
	store                        \
	ADDQ         $(8*width), DI  \
	ADDQ         $(8*width), SI  \
	SUBQ         $width, CX      \
	JMP          block           \
done:

#define LOAD_2 VMOVUPD (DI), X0
#define ADD_2 VMULPD (SI)(AX*8), X8, X9; VADDPD X9, X0, X0
#define STORE_2 VMOVUPD X0, (DI)
#define LOAD_1 VMOVSD (DI), X0
#define ADD_1 VMULSD (SI)(AX*8), X8, X9; VADDSD X9, X0, X0
#define STORE_1 VMOVSD X0, (DI)

// func combineAVX(dst, from *float64, columns int, terms *term, count int)
TEXT ·combineAVX(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ columns+16(FP), CX
	MOVQ terms+24(FP), R8
	MOVQ count+32(FP), R9
	SHLQ $4, R9
	ADDQ R8, R9 // the end of the terms, which take 16 bytes each

	BLOCKS(32, block32, term32, done32, COLUMNS_32(LOAD), COLUMNS_32(ADD), COLUMNS_32(STORE))
	BLOCKS(8, block8, term8, done8, COLUMNS_8(LOAD), COLUMNS_8(ADD), COLUMNS_8(STORE))
	BLOCKS(4, block4, term4, done4, COLUMNS_4(LOAD), COLUMNS_4(ADD), COLUMNS_4(STORE))
	BLOCKS(2, block2, term2, done2, LOAD_2, ADD_2, STORE_2)
	BLOCKS(1, block1, term1, done1, LOAD_1, ADD_1, STORE_1)
	VZEROUPPER
	RET
