package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/covary/beam/beamforecast"
	"example.com/covary/internal/files/outfile"
)

// mostShards is as many as their names have digits for.
const mostShards = 99999

// checkOutputs makes sure, before any long work, that no output would overwrite an input, or be read as one by the next job.
func (j *job) checkOutputs(ctx context.Context) error {
	inputs, err := beamforecast.Match(ctx, j.input)
	if err != nil {
		return err
	}
	forecasts := beamforecast.Paths(j.output, j.shards)
	if slices.ContainsFunc(forecasts, func(path string) bool { return outfile.Same(path, j.problems) }) {
		return fmt.Errorf("%s is named for two outputs: give each its own file", j.problems)
	}
	for _, path := range []string{forecasts[0], forecasts[len(forecasts)-1], j.problems} {
		matches, _ := filepath.Match(absolute(j.input), absolute(path)) // Match has taken the pattern
		if matches || slices.ContainsFunc(append(inputs, j.events), func(input string) bool { return input != "" && outfile.Same(input, path) }) {
			return fmt.Errorf("the output %s is among the inputs: choose another name, or another folder", path)
		}
	}
	return nil
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && !strings.Contains(path, "://") {
		return whole
	}
	return path
}
