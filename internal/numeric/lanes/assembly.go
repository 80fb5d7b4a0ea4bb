//go:build (amd64 || arm64) && !noasm

package lanes

import "golang.org/x/sys/cpu"

// useAssembly is a variable so that tests can run both paths.
var useAssembly = cpu.X86.HasAVX2 && cpu.X86.HasFMA || cpu.ARM64.HasASIMD

//go:noescape
func forwardSIMD(l Lower, x []Number, squares *Number)

//go:noescape
func backwardSIMD(l Lower, x []Number)
