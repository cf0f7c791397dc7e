#include "textflag.h"

// These follow C's calling convention. libc_linux.go describes them.

GLOBL ·returnZero(SB), NOPTR|RODATA, $8
DATA ·returnZero(SB)/8, $returnZero<>(SB)
TEXT returnZero<>(SB), NOSPLIT|NOFRAME, $0
	XORL AX, AX
	RET

GLOBL ·startCall(SB), NOPTR|RODATA, $8
DATA ·startCall(SB)/8, $startCall<>(SB)
TEXT startCall<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ 0(DI), AX
	MOVQ 24(DI), DX
	MOVQ 16(DI), SI
	MOVQ 8(DI), DI
	JMP  AX
