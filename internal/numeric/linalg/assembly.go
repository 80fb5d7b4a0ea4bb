//go:build (amd64 || arm64) && !noasm

package linalg

import "golang.org/x/sys/cpu"

// useAssembly is a variable so that tests can run both paths.
var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasFMA || cpu.ARM64.HasASIMD

//go:noescape
func multiplySIMD(c *float64, cStride int, a *float64, aStride, rows, depth int, b *float64, stripStride, strips int, alpha float64)

//go:noescape
func substituteSIMD(a *float64, aStride, rows int, strip *float64)

//go:noescape
func transposeSIMD(dst *float64, dstStride int, src *float64, srcStride, rows, cols int)

//go:noescape
func copyStripSIMD(dst *float64, dstStride int, src *float64, srcStride, rows int)
