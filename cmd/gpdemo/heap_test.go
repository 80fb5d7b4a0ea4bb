package main

import (
	"runtime/debug"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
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

func TestTheDefaultLimitFitsTheContainer(t *testing.T) {
	assert.Equal(t, int64(768<<20), defaultMaxMemory(memlimit.Limit(1<<30)))
	assert.Equal(t, int64(8<<30), defaultMaxMemory(memlimit.Limit(1<<40)))
	assert.Equal(t, int64(8<<30), defaultMaxMemory(func() (uint64, error) { return 0, memlimit.ErrNoLimit }))
}
