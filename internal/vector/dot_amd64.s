#include "textflag.h"

// AVX2 multiplies only unsigned by signed bytes, so each a*b is taken as |a| * (b with a's sign applied).
// A pair of such products is at most 2*127*127, which fits the 16 bits that VPMADDUBSW gives it.

// func dotAVX2(a, b []byte) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ     a_base+0(FP), SI
	MOVQ     a_len+8(FP), CX
	MOVQ     b_base+24(FP), DI
	XORQ     AX, AX
	VPXOR    Y0, Y0, Y0        // eight 32-bit sums
	VPCMPEQW Y1, Y1, Y1
	VPSRLW   $15, Y1, Y1       // sixteen 16-bit ones

loop:
	CMPQ       AX, CX
	JAE        done
	VMOVDQU    (SI)(AX*1), Y2
	VMOVDQU    (DI)(AX*1), Y3
	PREFETCHT0 1024(DI)(AX*1) // a scan reads the rows that follow next
	VPSIGNB    Y2, Y3, Y3
	VPABSB     Y2, Y2
	VPMADDUBSW Y3, Y2, Y2
	VPMADDWD   Y1, Y2, Y2
	VPADDD     Y2, Y0, Y0
	ADDQ       $32, AX
	JMP        loop

done:
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4E, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xB1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+48(FP)
	RET
