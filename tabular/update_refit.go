package tabular

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// Refitted is the kind of the first of the choices in the report of an update that chose the model again.
const Refitted gp.WarningKind = "refitted"

// settings are what the caller of [Fit] settled, as a model file keeps them. All else in the model was chosen.
type settings struct {
	Kernel      string          `json:"kernel,omitempty"`
	Likelihood  string          `json:"likelihood,omitempty"`
	Noise       string          `json:"noise,omitempty"`
	Transform   string          `json:"transform,omitempty"`
	Bounds      string          `json:"bounds,omitempty"`
	Trend       string          `json:"trend,omitempty"`
	Effort      optimize.Effort `json:"effort,omitempty"`
	Marginalize *bool           `json:"marginalize,omitempty"`
	Starts      int             `json:"starts,omitempty"`
	Seed        uint64          `json:"seed,omitempty"`
	// Solver says that the caller named it, and Limits that the file had censored values.
	Solver bool `json:"solver,omitempty"`
	Limits bool `json:"limits,omitempty"`
	// Angles are the codes of those of several outputs that are in degrees.
	Angles []int `json:"angles,omitempty"`
}

// keepSettings puts those of the spec in the labels.
func (e *encoded) keepSettings(s *Spec) (err error) {
	kept := settings{
		Kernel: s.Kernel, Likelihood: s.Likelihood, Noise: s.Noise, Transform: s.Transform, Bounds: s.Bounds, Trend: s.trend(),
		Effort: s.Effort, Marginalize: s.Marginalize, Starts: s.Starts, Seed: s.Seed,
		Solver: s.Solver != nil, Limits: slices.ContainsFunc(e.sides, func(sides []int) bool { return sides != nil }),
	}
	for code, c := range e.Y {
		if len(e.Y) > 1 && slices.Contains(e.angles, c) {
			kept.Angles = append(kept.Angles, code)
		}
	}
	e.Settings, err = json.Marshal(kept)
	return err
}

// settingsOf returns those in the labels. A model that did not come from Fit has none.
func settingsOf(labels gp.Labels) (s settings, found bool) {
	found = json.Unmarshal(labels.Settings, &s) == nil
	return s, found
}

// overturnedBy returns the policy for a new fit if the rows are impossible under a likelihood, a
// scale or bounds that were chosen, and possible under all that the caller settled. Otherwise it returns nil.
func (m *Model) overturnedBy(more gp.Data) *optimize.Spec {
	refuses := func(model gp.Model) bool {
		_, _, err := model.RoughLatent(more)
		return err != nil
	}
	s, found := settingsOf(m.Labels)
	if !found || !slices.ContainsFunc(m.Predictor.Members(), func(member gp.Member) bool { return refuses(member.Posterior.Model()) }) {
		return nil
	}
	spec := Spec{
		Kernel: s.Kernel, Likelihood: s.Likelihood, Noise: s.Noise, Transform: s.Transform, Bounds: s.Bounds, Trend: s.Trend,
		Effort: s.Effort, Marginalize: s.Marginalize, Starts: s.Starts, Seed: s.Seed,
		Exposure: m.Exposure, MaxMemory: heaviest(m.Predictor).MaxMemory,
	}
	if solver := heaviest(m.Predictor).Solver; s.Solver && solver != nil {
		spec.Solver = solver.Afresh()
	}
	policy, err := spec.policy()
	if err != nil {
		return nil
	}
	settled, low, high := policy.Model, math.Inf(-1), math.Inf(1)
	settled.Bounds = gp.Bounds{Low: *cmp.Or(policy.Min, &low), High: *cmp.Or(policy.Max, &high)}
	if refuses(settled) {
		return nil
	}
	return policy
}

// refit chooses and fits a model of the old rows and the new.
func (m *Model) refit(ctx context.Context, d *dataset, policy *optimize.Spec, spec *UpdateSpec) (*optimize.Choice, error) {
	if spec.Solver != nil || spec.ChooseSolver {
		policy.Model.Solver = spec.Solver
	}
	all, err := m.data.Append(d.Data)
	if err != nil {
		return nil, err
	}
	if s, _ := settingsOf(m.Labels); !s.Limits { // the bound on which rows were taken to be cut off may be none
		m.eachOnBound(all, func(row int, _ gp.Censoring) { all.Censored[row] = gp.Measured })
	}
	if !all.HasCensored() {
		all.Censored = nil
	}
	choice, err := auto(ctx, all, policy)
	if err != nil {
		return nil, d.locate(err, len(m.data.Y))
	}
	why := fault.Warn(Refitted, "afresh, and fitted again to all the rows, as a new value lay outside the range that the earlier ones had suggested")
	choice.Reasons = slices.Insert(choice.Reasons, 0, why)
	return choice, nil
}
