#include "textflag.h"

// These follow C's calling convention. libc_linux.go describes them.

GLOBL ·returnZero(SB), NOPTR|RODATA, $8
DATA ·returnZero(SB)/8, $returnZero<>(SB)
TEXT returnZero<>(SB), NOSPLIT|NOFRAME, $0
	MOVD ZR, R0
	RET

GLOBL ·startCall(SB), NOPTR|RODATA, $8
DATA ·startCall(SB)/8, $startCall<>(SB)
TEXT startCall<>(SB), NOSPLIT|NOFRAME, $0
	MOVD 0(R0), R16 // Under branch protection, a jump to a function must go through R16 or R17.
	MOVD 24(R0), R2
	MOVD 16(R0), R1
	MOVD 8(R0), R0
	JMP  (R16)
