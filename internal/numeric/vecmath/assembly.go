//go:build (amd64 || arm64) && !noasm

package vecmath

import "golang.org/x/sys/cpu"

// useAssembly is a variable so that tests can run both paths.
var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasFMA || cpu.ARM64.HasASIMD

//go:noescape
func addSIMD(dst, a, b []float64)

//go:noescape
func mulSIMD(dst, a, b []float64)

//go:noescape
func divSIMD(dst, a, b []float64)

//go:noescape
func scaleSIMD(dst, x []float64, c float64)

//go:noescape
func quadraticSIMD(dst, x []float64, c0, c1, c2 float64)

//go:noescape
func clampSIMD(dst, x []float64, low, high float64)

//go:noescape
func fillSIMD(dst []float64, c float64)

//go:noescape
func axpySIMD(dst, x []float64, c float64)

//go:noescape
func mulAddSIMD(dst, a, b []float64)

//go:noescape
func sumSIMD(x []float64) float64

//go:noescape
func dotSIMD(a, b []float64) float64

//go:noescape
func expSIMD(dst, x []float64, scale float64)

//go:noescape
func log1pSIMD(dst, x []float64, scale float64)

//go:noescape
func sqrtSIMD(dst, x []float64, scale float64)

//go:noescape
func sinCosSIMD(sin, cos, x []float64, period float64)

//go:noescape
func subtractFromSIMD(dst, y []float64, x float64)

//go:noescape
func distancesSIMD(dst []float64, x *float64, xStride int, y *float64, yStride int, scale []float64)

//go:noescape
func weightedSquaresSIMD(w, x, y []float64, scale float64) float64

//go:noescape
func absolutesSIMD(dst []float64, x *float64, xStride int, y *float64, yStride int, scale []float64, limit float64)

//go:noescape
func weightedAbsolutesSIMD(w, x, y []float64, scale, limit float64) float64

//go:noescape
func combineRowsSIMD(dst []float64, m *float64, stride int, x []float64)

//go:noescape
func subtractOuterSIMD(m *float64, stride int, x, y []float64)

//go:noescape
func subtractBothOutersSIMD(m *float64, x, y []float64)
