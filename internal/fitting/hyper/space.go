// Package hyper is the space of a model's hyperparameters as seen from some
// data: the coordinate of each, its bounds, and where to start.
package hyper

import (
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// Space is the parameters of a model, placed against the data.
type Space struct {
	Model gp.Model
	Stats *datastats.Summary
	Tree  *tree.Node
	// Params are in the order of gp.Model.Params: the kernel's, and then any
	// number of the observation's. Free holds the indices of those to fit.
	Params []Param
	Free   []int
	// Priors are those that the user gave by name.
	Priors map[string]Prior
}

// New returns the space of m. The summary must have been made for a model with
// m's mean, trend and scale.
func New(m gp.Model, stats *datastats.Summary, priors map[string]Prior) (*Space, error) {
	if err := kernels.Check(m.Kernel, stats.X); err != nil {
		return nil, err
	}
	s := &Space{Model: m, Stats: stats, Priors: priors, Tree: tree.New(m.Kernel, stats.X.Dim)}
	for _, p := range m.Params() {
		s.Params = append(s.Params, Param{Param: p})
	}
	for _, leaf := range s.Tree.Leaves() {
		for index := range leaf.Own {
			s.Params[leaf.From+index].place(leaf, index, stats)
		}
	}
	for i := s.Tree.To; i < len(s.Params); i++ {
		s.Params[i].placeObservation(stats.Variance)
	}
	s.placeOutputNoises()
	s.placeVariances()
	for i := range s.Params {
		p := &s.Params[i]
		p.Allowed = p.Restrict(p.Allowed)
		if err := p.believe(priors[p.Name]); err != nil {
			return nil, err
		}
		if p.Free() {
			s.Free = append(s.Free, i)
		}
	}
	return s, nil
}

// placeVariances centres the range of each of the kernel's variances where its
// summand, with the other parameters at typical values, is as large as the data.
func (s *Space) placeVariances() {
	centre := s.Given()
	kernelParams := s.Params[:s.Tree.To]
	for i, p := range kernelParams {
		if p.Free() && p.Kind != kernels.Variance {
			centre[i] = p.TypicalAt(0.5)
		}
	}
	s.normalize(centre, s.IsFree, s.Stats.Variance, func() float64 { return 1 })
	for _, summand := range s.Tree.Summands() {
		room := min(1e8, s.Stats.Observation.LargestVariance/s.Stats.Variance)
		highest := max(room, 100*s.headroom(summand))
		for i := summand.From; i < summand.To; i++ {
			if s.Params[i].Kind == kernels.Variance {
				s.Params[i].Typical = around(centre[i], 1e2, 1e2)
				s.Params[i].Allowed = around(centre[i], 1e12, highest)
			}
		}
	}
}

// IsFree reports whether parameter i is fitted.
func (s *Space) IsFree(i int) bool { return s.Params[i].Free() }

// FreeNoises returns the indices of the noise variances that are fitted.
func (s *Space) FreeNoises() []int {
	return slices.DeleteFunc(slices.Clone(s.Free), func(i int) bool { return !s.Params[i].Noise })
}

// Given returns the model's own values.
func (s *Space) Given() []float64 {
	values := make([]float64, len(s.Params))
	for i, p := range s.Params {
		values[i] = p.Value
	}
	return values
}

// Clamp moves the free values into their allowed ranges, in place, and returns them all.
func (s *Space) Clamp(values []float64) []float64 {
	for _, i := range s.Free {
		values[i] = s.Params[i].Allowed.Clamp(values[i])
	}
	return values
}

// Sensitivity returns about how many times more sharply the evidence depends on
// the coordinate of parameter i than on that of a length. It is 1 except for a
// period, where a small change adds up over all the cycles in the data.
func (s *Space) Sensitivity(i int, value float64) float64 {
	p := s.Params[i]
	if p.Kind != kernels.Period {
		return 1
	}
	return max(1, s.Stats.Columns[p.Columns[0]].Span/value)
}

// Values returns the values of m's parameters.
func Values(m gp.Model) []float64 {
	var values []float64
	for _, p := range m.Params() {
		values = append(values, p.Value)
	}
	return values
}

// Of summarises d, and places the parameters of m against it.
func Of(ctx context.Context, m gp.Model, d gp.Data, priors map[string]Prior) (*Space, error) {
	stats, err := datastats.New(ctx, m, d)
	if err != nil {
		return nil, err
	}
	return New(m, stats, priors)
}
