package tile

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSpreadVisitsEveryBandOnce(t *testing.T) {
	for tasks := range 100 {
		for workers := 1; workers < 6; workers++ {
			visits := make([]int, tasks)
			for task := range tasks {
				visits[spread(task, tasks, workers)]++
			}
			require.NotContains(t, visits, 0)
		}
	}
	require.Equal(t, 50, spread(1, 100, 2))
}
