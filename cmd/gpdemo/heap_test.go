package main

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCollectorIsToldOfMaxMemory(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for flag, want := range map[string]int64{"100MiB": 100 << 20, "1KiB": 32 << 20, "2GiB": 1 << 30} {
		debug.SetMemoryLimit(1 << 30) // as GOMEMLIMIT would
		cmd := newFitCommand()
		require.NoError(t, cmd.Flags().Set("max-memory", flag))
		limitHeap(cmd)
		assert.Equal(t, want, debug.SetMemoryLimit(-1), flag)
	}
}
