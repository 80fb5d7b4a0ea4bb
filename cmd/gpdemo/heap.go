package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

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
