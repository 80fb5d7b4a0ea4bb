package parallel

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// waiterSleeps reports whether some goroutine is blocked inside Counter.Wait.
func waiterSleeps() bool {
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	for stack := range strings.SplitSeq(string(stacks), "\n\n") {
		if strings.Contains(stack, "[sync.Cond.Wait") && strings.Contains(stack, "(*Counter).Wait") {
			return true
		}
	}
	return false
}

func TestALongWaitSleepsUntilTheCountOrTheEnd(t *testing.T) {
	wait := func(end func(c *Counter, cancel func())) bool {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c := NewCounter(ctx)
		defer c.Close()
		reached := make(chan bool)
		go func() { reached <- c.Wait(2) }()
		c.Increment()
		require.Eventually(t, waiterSleeps, time.Minute, time.Millisecond)
		end(c, cancel)
		return <-reached
	}
	assert.True(t, wait(func(c *Counter, _ func()) { c.Increment() }))
	assert.False(t, wait(func(c *Counter, _ func()) { c.Close() }))
	assert.False(t, wait(func(_ *Counter, cancel func()) { cancel() }))
}
