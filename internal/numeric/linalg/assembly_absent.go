//go:build !(amd64 || arm64) || noasm

package linalg

var useAssembly = false

// These stand in for the assembly so that the package compiles; none is reached.

const absent = "linalg: this build has no assembly"

func multiplySIMD(*float64, int, *float64, int, int, int, *float64, int, int, float64) { panic(absent) }
func substituteSIMD(*float64, int, int, *float64)                                      { panic(absent) }
func transposeSIMD(*float64, int, *float64, int, int, int)                             { panic(absent) }
func copyStripSIMD(*float64, int, *float64, int, int)                                  { panic(absent) }
