// Package linalg is the large dense algebra, on row-major matrices.
//
// Routines on lower triangles never rely on the strict upper triangle, and may
// scribble on it. All stop promptly when their context is cancelled, leaving
// their output undefined, and give the same bits on any number of cores.
//
// Everything rests on two micro-kernels (micro.go), a product and a forward
// substitution, which work on tiles of 4×12 entries held in registers. Their
// left operand is read in place, four rows at a time. Their right operand is
// first packed into strips of twelve columns (panel.go), few enough to stay in
// the second-level cache. The factorisation, solves and inverses advance by
// blocks of at most maxDepth columns; each step is a small substitution and a
// large product, shared among the cores in stripes of columns.
//
// The micro-kernels have twins in assembly, AVX2 on amd64 and NEON on arm64,
// chosen at run time unless the build tag noasm is set. Those for amd64 treat
// subnormal numbers as zero: short length scales breed them, and many of those
// processors take a hundred times longer over each.
package linalg
