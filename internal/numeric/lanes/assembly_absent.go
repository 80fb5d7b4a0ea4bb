//go:build !(amd64 || arm64) || noasm

package lanes

var useAssembly = false

// These stand in for the assembly so that the package compiles; neither is reached.

const absent = "lanes: this build has no assembly"

func forwardSIMD(Lower, []Number, *Number) { panic(absent) }
func backwardSIMD(Lower, []Number)         { panic(absent) }
