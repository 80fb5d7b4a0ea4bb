package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
)

const (
	// A job is repeated until both of these are reached, as in time_peers.py.
	leastRuns = 2
	leastTime = time.Second / 2
	// A longer one has no warming up to speak of, and runs once.
	longRun = 5 * time.Second
)

// measurement is what one process prints. The peers leave out the last two.
type measurement struct {
	Seconds     float64 `json:"seconds"` // of the best run
	PeakMB      float64 `json:"peak_mb"`
	Value       float64 `json:"value"`
	AllocatedMB float64 `json:"allocated_mb"` // by the last run
	Goroutines  float64 `json:"goroutines"`   // the fewest that a run started; −1 if unknown
}

func measure(ctx context.Context, name string, n int) (m measurement, err error) {
	w, ok := workloads[name]
	if !ok || n < 1 {
		return m, fmt.Errorf("-n must be positive, and -workload one of %s", strings.Join(slices.Sorted(maps.Keys(workloads)), ", "))
	}
	j, err := w.prepare(ctx, n)
	if err != nil {
		return m, err
	}
	m.Seconds, m.Goroutines = math.Inf(1), math.Inf(1)
	for runs, total := 0, time.Duration(0); total < leastTime || (runs < leastRuns && total < longRun); runs++ {
		if j.reset != nil {
			j.reset()
		}
		bytes, goroutines := counters()
		began := time.Now()
		m.Value, err = j.run()
		if err != nil {
			return m, err
		}
		took := time.Since(began)
		bytesAfter, goroutinesAfter := counters()
		total, m.Seconds = total+took, min(m.Seconds, took.Seconds())
		m.AllocatedMB, m.Goroutines = (bytesAfter-bytes)/(1<<20), min(m.Goroutines, goroutinesAfter-goroutines)
		if m.AllocatedMB > 4 {
			debug.FreeOSMemory() // as Python does at once; the peak is then one run's
		}
	}
	if math.IsNaN(m.Goroutines) {
		m.Goroutines = -1
	}
	m.PeakMB = peakMB()
	return m, nil
}

// counters returns the bytes allocated and the goroutines started so far. The
// latter is NaN before Go 1.26.
func counters() (bytes, goroutines float64) {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/sched/goroutines-created:goroutines"}}
	metrics.Read(samples)
	goroutines = math.NaN()
	if samples[1].Value.Kind() == metrics.KindUint64 {
		goroutines = float64(samples[1].Value.Uint64())
	}
	return float64(samples[0].Value.Uint64()), goroutines
}

// peakMB returns the most memory that this process has had resident. Only Linux
// tells; elsewhere it is 0.
func peakMB() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kB float64
	_, _ = fmt.Sscan(rest, &kB)
	return kB / 1024
}
