package main

import (
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"

	"example.com/covary/gp"
)

// defaultMaxMemory is the library's default, or less in a container that would kill the process first.
func defaultMaxMemory(container memlimit.Provider) int64 {
	limit, err := container()
	if err != nil { // there is none
		return gp.DefaultMaxMemory
	}
	return int64(min(limit/4*3, uint64(gp.DefaultMaxMemory))) // a quarter is left for the data and the runtime
}

// limitHeap tells the garbage collector of --max-memory. Left alone, it lets
// garbage pile up to the size of what is in use, which doubles the peak.
func limitHeap(cmd *cobra.Command) {
	const leastHeap = 32 << 20 // below this the collector would never rest
	flag := cmd.Flags().Lookup("max-memory")
	if flag == nil {
		return
	}
	limit := max(leastHeap, int64(*flag.Value.(*byteSize)))
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1))) // GOMEMLIMIT may be lower still
}

// ballast makes the collector take a small heap for a larger one while it is kept alive, and so run
// far less often. Fitting many short series leaves much garbage and little else: without it, collecting
// takes a third of the time. It is never touched, and so takes no memory.
func ballast() []byte { return make([]byte, 64<<20) }
