//go:build !(amd64 || arm64) || noasm

package vecmath

var useAssembly = false

// These stand in for the assembly so that the package compiles; none is reached.

const absent = "vecmath: this build has no assembly"

func addSIMD(_, _, _ []float64)                                                    { panic(absent) }
func mulSIMD(_, _, _ []float64)                                                    { panic(absent) }
func divSIMD(_, _, _ []float64)                                                    { panic(absent) }
func scaleSIMD(_, _ []float64, _ float64)                                          { panic(absent) }
func quadraticSIMD(_, _ []float64, _, _, _ float64)                                { panic(absent) }
func clampSIMD(_, _ []float64, _, _ float64)                                       { panic(absent) }
func fillSIMD(_ []float64, _ float64)                                              { panic(absent) }
func axpySIMD(_, _ []float64, _ float64)                                           { panic(absent) }
func mulAddSIMD(_, _, _ []float64)                                                 { panic(absent) }
func sumSIMD(_ []float64) float64                                                  { panic(absent) }
func dotSIMD(_, _ []float64) float64                                               { panic(absent) }
func expSIMD(_, _ []float64, _ float64)                                            { panic(absent) }
func log1pSIMD(_, _ []float64, _ float64)                                          { panic(absent) }
func sqrtSIMD(_, _ []float64, _ float64)                                           { panic(absent) }
func sinCosSIMD(_, _, _ []float64, _ float64)                                      { panic(absent) }
func subtractFromSIMD(_, _ []float64, _ float64)                                   { panic(absent) }
func distancesSIMD(_ []float64, _ *float64, _ int, _ *float64, _ int, _ []float64) { panic(absent) }
func weightedSquaresSIMD(_, _, _ []float64, _ float64) float64                     { panic(absent) }
func combineRowsSIMD(_ []float64, _ *float64, _ int, _ []float64)                  { panic(absent) }
func subtractOuterSIMD(_ *float64, _ int, _, _ []float64)                          { panic(absent) }
func subtractBothOutersSIMD(_ *float64, _, _ []float64)                            { panic(absent) }

func absolutesSIMD(_ []float64, _ *float64, _ int, _ *float64, _ int, _ []float64, _ float64) {
	panic(absent)
}
func weightedAbsolutesSIMD(_, _, _ []float64, _, _ float64) float64 { panic(absent) }
