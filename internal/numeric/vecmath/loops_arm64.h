// The loops shared by the assembly files. They count the elements down in R6.
//
// A loop's body is a macro STEP(ON, GET, PUT), which reads elements with
// GET(group, pointer), works on them with ON(instruction, operands), and writes
// them with PUT(group, pointer). The same STEP takes eight elements at a time,
// then two, then the last, so all get the same arithmetic.

#include "instructions_arm64.h"

// EIGHTS and TWOS run BODY for as long as that many elements remain.
#define EIGHTS(BODY) \
	JMP  eights; \
eight: \
	BODY; \
eights: \
	SUBS $8, R6; \
	BGE  eight; \
	ADD  $8, R6

#define TWOS(BODY) \
	JMP  twos; \
two: \
	BODY; \
twos: \
	SUBS $2, R6; \
	BGE  two

// LAST follows TWOS, and runs BODY if an element is left over.
#define LAST(BODY) \
	TBZ $0, R6, done; \
	BODY; \
done:

// EACH runs STEP over all the elements.
#define EACH(STEP) \
	EIGHTS(STEP(ON_FOUR, LOAD8, STORE8)); \
	TWOS(STEP(ON_ONE, LOAD2, STORE2)); \
	LAST(STEP(ON_ONE, LOAD1, STORE1))

// EACH_WITH_LABEL is EACH for a STEP that has a loop of its own, and takes a label for it.
#define EACH_WITH_LABEL(STEP) \
	EIGHTS(STEP(ON_FOUR, LOAD8, STORE8, innerEight)); \
	TWOS(STEP(ON_ONE, LOAD2, STORE2, innerTwo)); \
	LAST(STEP(ON_ONE, LOAD1, STORE1, innerLast))

// SPLAT puts the number at an address in both lanes of v. It overwrites R15.
#define SPLAT(address, v) MOVD address, R15; VDUP R15, v.D2

// TOTAL adds all the lanes of the group VA into F0.
#define TOTAL \
	ON_ONE(FADD, VA, VA, VA+1); \
	ON_ONE(FADD, VA+2, VA+2, VA+3); \
	ON_ONE(FADD, VA, VA, VA+2); \
	VDUP  V0.D[1], V1.D2; \
	FADDD F1, F0
