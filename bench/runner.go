package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// entrant is one process to measure.
type entrant struct {
	name     string // as the table shows it
	peer     string // as time_peers.py knows it; "" is this program
	workload string
	n        int
	env      string // NAME=VALUE, if any
}

type result struct {
	entrant
	measurement
}

type runner struct {
	peers  string
	rounds int
}

// run measures a row's entrants in turn, Covary first. Quick rows go round more
// than once, so that a busy spell on the machine does not fall on one side alone.
func (r runner) run(row row) ([]result, error) {
	var results []result
	for _, e := range row.entrants {
		if e.peer == "" || r.peers != "" {
			results = append(results, result{e, measurement{Seconds: math.Inf(1)}})
		}
	}
	began := time.Now()
	for round := 0; round < r.rounds || (r.rounds <= 0 && round < 3 && time.Since(began) < 2*time.Second); round++ {
		for i, best := range results {
			m, err := r.launch(best.entrant)
			if err == nil && row.check != nil {
				err = row.check(m.Value)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", best.name, err)
			}
			m.Seconds, m.PeakMB = min(m.Seconds, best.Seconds), max(m.PeakMB, best.PeakMB)
			results[i].measurement = m
		}
	}
	return results, nil
}

func (r runner) launch(e entrant) (m measurement, err error) {
	self, err := os.Executable()
	if err != nil {
		return m, err
	}
	cmd := exec.Command(self, "-workload", e.workload, "-n", strconv.Itoa(e.n))
	if e.peer != "" {
		environment := e.peer
		if e.peer == "lapack" {
			environment = "sklearn"
		}
		python := filepath.Join(r.peers, environment, "bin", "python")
		cmd = exec.Command(python, filepath.Join("bench", "time_peers.py"), e.peer, e.workload, strconv.Itoa(e.n))
	}
	if e.env != "" {
		cmd.Env = append(os.Environ(), e.env)
	}
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return m, fmt.Errorf("%w (run from the repository's root; docs/performance.md says how to install the peers)", err)
	}
	err = json.Unmarshal(out, &m)
	return m, err
}
