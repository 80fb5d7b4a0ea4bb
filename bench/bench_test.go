package main

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// BenchmarkRows runs Covary's side of the tables in this process, for profiling.
func BenchmarkRows(b *testing.B) {
	for _, t := range tables {
		for _, r := range t.rows {
			if e := r.entrants[0]; e.env == "" {
				b.Run(fmt.Sprintf("%s/%d", e.workload, e.n), func(b *testing.B) { benchmark(b, e, r.check) })
			}
		}
	}
}

func benchmark(b *testing.B, e entrant, check func(float64) error) {
	j, err := workloads[e.workload].prepare(b.Context(), e.n)
	require.NoError(b, err)
	b.ReportAllocs()
	var value float64
	for b.Loop() {
		if j.reset != nil {
			b.StopTimer()
			j.reset()
			b.StartTimer()
		}
		if value, err = j.run(); err != nil {
			b.Fatal(err)
		}
	}
	if check != nil {
		require.NoError(b, check(value))
	}
}

func TestEveryRowRunsAndTheSmallOnesAreRight(t *testing.T) {
	for _, table := range tables {
		for _, r := range table.rows {
			for _, e := range r.entrants {
				require.Contains(t, workloads, e.workload)
			}
			e := r.entrants[0]
			small := e.n <= 200
			if !small {
				e.n = 30
			}
			j, err := workloads[e.workload].prepare(t.Context(), e.n)
			require.NoError(t, err, r.label)
			if j.reset != nil {
				j.reset()
			}
			value, err := j.run()
			require.NoError(t, err, r.label)
			if small && r.check != nil {
				assert.NoError(t, r.check(value), r.label)
				assert.Error(t, r.check(value*(1+1e-7)), r.label)
				assert.Error(t, r.check(math.NaN()), r.label)
			}
		}
	}
}

func TestRowsShowTheRatioToTheFastestAndMarkMisses(t *testing.T) {
	results := []result{
		{entrant{name: "Covary"}, measurement{Seconds: 0.25, PeakMB: 130}},
		{entrant{name: "slow"}, measurement{Seconds: 2, PeakMB: 1200}},
		{entrant{name: "quick"}, measurement{Seconds: 0.5}},
	}
	assert.Equal(t, "| a | 250 ms, 130 MB | slow: 2 s, 1,200 MB<br>quick: 500 ms | 2× | ≥ 3× **missed**, ≤ 160 MB |\n",
		formatSpeed(row{label: "a", target: 3, limitMB: 160}, results))
	assert.Equal(t, "| a | 250 ms, 130 MB | slow: 2 s, 1,200 MB | 0.1× | ≤ 1.2× |\n",
		formatCost(row{label: "a", target: 1.2, scale: 1.25}, results[:2]))
	assert.Equal(t, "| a | 250 ms, 130 MB |  |  | ≥ 3×, ≤ 100 MB **missed** |\n",
		formatSpeed(row{label: "a", target: 3, limitMB: 100}, results[:1]))
}
