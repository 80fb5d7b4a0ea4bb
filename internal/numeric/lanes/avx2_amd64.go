//go:build !noasm

package lanes

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can run both paths.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func forwardAVX2(l Lower, x []Number, squares *Number)

//go:noescape
func backwardAVX2(l Lower, x []Number)
