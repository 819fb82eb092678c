.macro m a, b:vararg
1: \b
.if \a
m \a-1, s_cbranch_scc1 1b
.endif
.endm
.irpc n, 12
m \n, s_nop \@
.endr
