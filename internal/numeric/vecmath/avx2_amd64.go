//go:build !noasm

package vecmath

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can run both paths.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func addAVX2(dst, a, b []float64)

//go:noescape
func mulAVX2(dst, a, b []float64)

//go:noescape
func divAVX2(dst, a, b []float64)

//go:noescape
func scaleAVX2(dst, x []float64, c float64)

//go:noescape
func quadraticAVX2(dst, x []float64, c0, c1, c2 float64)

//go:noescape
func clampAVX2(dst, x []float64, low, high float64)

//go:noescape
func fillAVX2(dst []float64, c float64)

//go:noescape
func axpyAVX2(dst, x []float64, c float64)

//go:noescape
func mulAddAVX2(dst, a, b []float64)

//go:noescape
func sumAVX2(x []float64) float64

//go:noescape
func dotAVX2(a, b []float64) float64

//go:noescape
func expAVX2(dst, x []float64, scale float64)

//go:noescape
func log1pAVX2(dst, x []float64, scale float64)

//go:noescape
func sqrtAVX2(dst, x []float64, scale float64)

//go:noescape
func sinCosAVX2(sin, cos, x []float64, period float64)

//go:noescape
func subtractFromAVX2(dst, y []float64, x float64)

//go:noescape
func distancesAVX2(dst []float64, x *float64, xStride int, y *float64, yStride int, scale []float64)

//go:noescape
func weightedSquaresAVX2(w, x, y []float64, scale float64) float64

//go:noescape
func combineRowsAVX2(dst []float64, m *float64, stride int, x []float64)

//go:noescape
func subtractOuterAVX2(m *float64, stride int, x, y []float64)

//go:noescape
func subtractBothOutersAVX2(m *float64, x, y []float64)
