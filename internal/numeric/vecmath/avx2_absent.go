//go:build !amd64 || noasm

package vecmath

var useAVX2 = false

// These stand in for the assembly so that the package compiles; none is reached.

const absent = "vecmath: this build has no AVX2 code"

func addAVX2(_, _, _ []float64)                                                    { panic(absent) }
func mulAVX2(_, _, _ []float64)                                                    { panic(absent) }
func divAVX2(_, _, _ []float64)                                                    { panic(absent) }
func scaleAVX2(_, _ []float64, _ float64)                                          { panic(absent) }
func quadraticAVX2(_, _ []float64, _, _, _ float64)                                { panic(absent) }
func clampAVX2(_, _ []float64, _, _ float64)                                       { panic(absent) }
func fillAVX2(_ []float64, _ float64)                                              { panic(absent) }
func axpyAVX2(_, _ []float64, _ float64)                                           { panic(absent) }
func mulAddAVX2(_, _, _ []float64)                                                 { panic(absent) }
func sumAVX2(_ []float64) float64                                                  { panic(absent) }
func dotAVX2(_, _ []float64) float64                                               { panic(absent) }
func expAVX2(_, _ []float64, _ float64)                                            { panic(absent) }
func log1pAVX2(_, _ []float64, _ float64)                                          { panic(absent) }
func sqrtAVX2(_, _ []float64, _ float64)                                           { panic(absent) }
func sinCosAVX2(_, _, _ []float64, _ float64)                                      { panic(absent) }
func subtractFromAVX2(_, _ []float64, _ float64)                                   { panic(absent) }
func distancesAVX2(_ []float64, _ *float64, _ int, _ *float64, _ int, _ []float64) { panic(absent) }
func weightedSquaresAVX2(_, _, _ []float64, _ float64) float64                     { panic(absent) }
func combineRowsAVX2(_ []float64, _ *float64, _ int, _ []float64)                  { panic(absent) }
func subtractOuterAVX2(_ *float64, _ int, _, _ []float64)                          { panic(absent) }
func subtractBothOutersAVX2(_ *float64, _, _ []float64)                            { panic(absent) }
