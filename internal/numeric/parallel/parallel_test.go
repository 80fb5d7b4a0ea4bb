package parallel

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTaskRunsOnceAndInnerLoopsAreSerial(t *testing.T) {
	calls := make([]int, 100)
	require.NoError(t, For(t.Context(), len(calls), func(ctx context.Context, i int) error {
		calls[i] += Workers(ctx, 8)
		return nil
	}))
	for _, n := range calls {
		assert.Equal(t, 1, n)
	}
}

func TestLowestFailureWins(t *testing.T) {
	err := For(t.Context(), 100, func(_ context.Context, i int) error {
		if i >= 7 {
			return fmt.Errorf("task %d", i)
		}
		return nil
	})
	assert.EqualError(t, err, "task 7")
}

func TestPanicReachesTheCaller(t *testing.T) {
	assert.PanicsWithValue(t, "boom", func() {
		_ = For(t.Context(), 10, func(context.Context, int) error { panic("boom") })
	})
}

func TestCancellationStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, For(ctx, 10, func(context.Context, int) error { return nil }), context.Canceled)
}
