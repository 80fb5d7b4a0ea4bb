//go:build !noasm

package linalg

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can run both paths.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func multiplyAVX2(c *float64, cStride int, a *float64, aStride, rows, depth int, b *float64, stripStride, strips int, alpha float64)

//go:noescape
func substituteAVX2(a *float64, aStride, rows, depth int, strip *float64)

//go:noescape
func transposeAVX2(dst *float64, dstStride int, src *float64, srcStride, rows, cols int)

//go:noescape
func copyStripAVX2(dst *float64, dstStride int, src *float64, srcStride, rows int)
