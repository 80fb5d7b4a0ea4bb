// Package vecmath applies arithmetic and elementary functions to whole slices.
//
// Elementwise routines run over len(dst) and allocate nothing, and dst may be
// the same slice as an input. An element's result does not depend on its place
// in the slice, so Gram matrices come out exactly symmetric.
//
// Each routine checks its lengths, and then runs either its AVX2 or NEON twin (in
// the assembly file of the same name) or, on other processors and under the build
// tag noasm, the Go loop that follows. They may differ in the last bit.
package vecmath
