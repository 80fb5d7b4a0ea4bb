// FLUSH_SUBNORMALS sets the FTZ and DAZ modes until RESTORE_MODES. The scheduler
// never preempts assembly, so no other code runs under them.
#define FLUSH_SUBNORMALS \
	VSTMXCSR 0(SP); \
	MOVL     0(SP), AX; \
	ORL      $0x8040, AX; \
	MOVL     AX, 4(SP); \
	VLDMXCSR 4(SP)

#define RESTORE_MODES VLDMXCSR 0(SP)
