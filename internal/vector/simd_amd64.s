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

// VPSHUFB looks up a nibble of each of 32 rows in a table of 16 bytes. The sums stop at 255.

// func siftAVX2(tables, signs, distances []byte)
TEXT ·siftAVX2(SB), NOSPLIT, $0-72
	MOVQ         tables_base+0(FP), BX
	MOVQ         tables_len+8(FP), CX
	MOVQ         signs_base+24(FP), SI
	MOVQ         distances_base+48(FP), DI
	MOVQ         distances_len+56(FP), DX
	MOVL         $15, AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1                    // the low nibble of each byte

block:
	TESTQ DX, DX
	JLE   done
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

column:
	VMOVDQU        (SI), Y2
	PREFETCHT0     2048(SI)
	VBROADCASTI128 (BX)(AX*1), Y4
	VBROADCASTI128 16(BX)(AX*1), Y5
	VPSRLW         $4, Y2, Y3
	VPAND          Y1, Y2, Y2
	VPAND          Y1, Y3, Y3
	VPSHUFB        Y2, Y4, Y2
	VPSHUFB        Y3, Y5, Y3
	VPADDUSB       Y2, Y3, Y2
	VPADDUSB       Y2, Y0, Y0
	ADDQ           $32, SI
	ADDQ           $32, AX
	CMPQ           AX, CX
	JB             column

	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	SUBQ    $32, DX
	JMP     block

done:
	VZEROUPPER
	RET
