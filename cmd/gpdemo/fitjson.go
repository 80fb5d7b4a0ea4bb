package main

import (
	"fmt"
	"slices"

	"example.com/covary/internal/files/table"
)

// dataSummary is what JSON reports say about the file.
type dataSummary struct {
	Rows    int             `json:"rows"`
	Inputs  []string        `json:"inputs"`
	Target  string          `json:"target"`
	LeftOut []table.LeftOut `json:"left_out"`
	Notes   []string        `json:"notes"`

	Categories []category `json:"categories,omitempty"`
}

type category struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels"`
}

func (d *dataset) summarise(rows int) dataSummary {
	s := dataSummary{Rows: rows, Target: d.target.name, LeftOut: orEmpty(d.leftOut), Notes: orEmpty(d.notes)}
	for _, c := range d.columns() {
		s.Inputs = append(s.Inputs, c.name)
		if c.isCategory {
			s.Categories = append(s.Categories, category{c.name, c.levels})
		}
	}
	return s
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

type fitSummary struct {
	dataSummary
	Kernel        string          `json:"kernel"`
	NoiseVariance number          `json:"noise_variance"`
	Trend         string          `json:"trend"`
	Transform     string          `json:"transform"`
	Solver        string          `json:"solver"`
	LogEvidence   number          `json:"log_evidence"`
	LowerBound    bool            `json:"lower_bound"`
	Jitter        number          `json:"jitter"`
	Parameters    []parameter     `json:"parameters"`
	LeaveOneOut   *scores         `json:"leave_one_out,omitempty"`
	Holdout       *scores         `json:"holdout,omitempty"`
	SolverReason  string          `json:"solver_reason,omitempty"`
	Integrated    *number         `json:"log_integrated_evidence,omitempty"`
	Summands      []summand       `json:"summands,omitempty"`
	Interrupted   bool            `json:"interrupted,omitempty"`
	Likelihood    string          `json:"likelihood,omitempty"`
	Classes       []string        `json:"classes,omitempty"`
	Approximate   bool            `json:"approximate,omitempty"`
	SetAside      []int           `json:"set_aside_lines,omitempty"`
	Outputs       []outputSummary `json:"outputs,omitempty"`
	Suggestions   []string        `json:"suggestions"`
	Warnings      []string        `json:"warnings"`
}

type parameter struct {
	Name    string `json:"name"`
	Value   number `json:"value"`
	Fixed   bool   `json:"fixed"`
	AtBound bool   `json:"at_bound"`
	Lower   number `json:"lower,omitempty"`
	Median  number `json:"median,omitempty"`
	Upper   number `json:"upper,omitempty"`
}

type summand struct {
	Kernel      string `json:"kernel"`
	Share       number `json:"share"`
	Description string `json:"description"`
}

func (f *fitted) summary() fitSummary {
	m, evidence := f.best.Model(), f.best.Evidence()
	s := fitSummary{
		dataSummary:   f.summarise(f.best.Len()),
		Kernel:        fmt.Sprint(m.Kernel),
		NoiseVariance: number(f.noiseVariance(m)),
		Trend:         f.trend,
		Transform:     m.Transform.String(),
		Solver:        f.best.Solver().String(),
		LogEvidence:   number(evidence.Log),
		LowerBound:    evidence.LowerBound,
		Jitter:        number(f.best.Jitter()),
		LeaveOneOut:   f.leaveOneOut,
		Holdout:       f.heldOut,
		SolverReason:  f.whySolver,
		Interrupted:   f.search != nil && f.search.Interrupted,
		Outputs:       f.summariseOutputs(),
		Suggestions:   orEmpty(f.suggestions),
		Warnings:      orEmpty(slices.Concat(f.dataset.warnings, f.warnings)),
	}
	s.Classes, s.Approximate = f.target.levels, evidence.Approximate
	if m.Likelihood != nil {
		s.Likelihood = likelihoodName(m)
	}
	for _, row := range f.setAside.Rows() {
		s.SetAside = append(s.SetAside, f.line(row))
	}
	for _, p := range f.params {
		entry := parameter{Name: p.Name, Value: number(p.Value), Fixed: p.Fixed, AtBound: p.AtBound}
		if in := f.interval(p.Name); in != nil {
			entry.Lower, entry.Median, entry.Upper = number(in.Lower), number(in.Median), number(in.Upper)
		}
		s.Parameters = append(s.Parameters, entry)
	}
	if f.integral != nil {
		s.Integrated = (*number)(&f.integral.LogEvidence)
	}
	for _, part := range f.parts {
		s.Summands = append(s.Summands, summand{fmt.Sprint(part.Kernel), number(part.Share), part.Sentence})
	}
	return s
}
