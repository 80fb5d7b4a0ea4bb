//go:build !noasm

package linalg

import "golang.org/x/sys/cpu"

// useAVX512 is a variable so that tests can run with and without it.
var useAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL

//go:noescape
func multiplyAVX512(c *float64, cStride int, a *float64, aStride, depth int, b *float64, stripStride, pairs int, alpha float64)
