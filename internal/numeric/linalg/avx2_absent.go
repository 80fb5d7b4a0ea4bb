//go:build !amd64 || noasm

package linalg

var useAVX2 = false

// These stand in for the assembly so that the package compiles; none is reached.

const absent = "linalg: this build has no AVX2 code"

func multiplyAVX2(*float64, int, *float64, int, int, int, *float64, int, int, float64) { panic(absent) }
func substituteAVX2(*float64, int, int, int, *float64)                                 { panic(absent) }
func transposeAVX2(*float64, int, *float64, int, int, int)                             { panic(absent) }
func copyStripAVX2(*float64, int, *float64, int, int)                                  { panic(absent) }
