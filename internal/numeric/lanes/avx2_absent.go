//go:build !amd64 || noasm

package lanes

var useAVX2 = false

// These stand in for the assembly so that the package compiles; neither is reached.

const absent = "lanes: this build has no AVX2 code"

func forwardAVX2(Lower, []Number, *Number) { panic(absent) }
func backwardAVX2(Lower, []Number)         { panic(absent) }
