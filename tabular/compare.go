package tabular

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/optimize"
)

// Candidate is a model to compare. Its Likelihood and Noise, unless empty, replace those of the [Spec].
type Candidate struct {
	// Name is for the report. The default is the kernel.
	Name, Kernel, Likelihood, Noise string
	// Weight is its prior weight; 0 is 1.
	Weight float64
}

// Comparison ranks models by their evidence. As JSON it is what gpdemo compare --json prints.
type Comparison struct {
	frame.Summary
	Trend string `json:"trend"`
	// Models are the candidates, the best first, and Failures those that could not be fitted.
	Models   []Ranked     `json:"models"`
	Failures []Failure    `json:"failures"`
	Warnings []gp.Warning `json:"warnings"`
	// Average is that of the models by their probabilities.
	Average *Model `json:"-"`
}

// Ranked is a candidate after fitting.
type Ranked struct {
	Name string `json:"name"`
	// Kernel has every digit. ShortKernel has six, and the names of the columns.
	Kernel        string      `json:"kernel"`
	ShortKernel   string      `json:"-"`
	NoiseVariance frame.Float `json:"noise_variance"`
	Likelihood    string      `json:"likelihood"`
	Solver        string      `json:"solver"`
	// LogEvidence is at the best parameters, and Integrated over all that were Fitted.
	// LogOccam is the second less the first.
	LogEvidence frame.Float `json:"log_evidence"`
	Integrated  frame.Float `json:"log_integrated_evidence"`
	LogOccam    frame.Float `json:"log_occam_factor"`
	Fitted      int         `json:"-"`
	LowerBound  bool        `json:"lower_bound"`
	Approximate bool        `json:"approximate,omitempty"`
	Probability frame.Float `json:"probability"`
	// LogBayesFactor is that of the best model over this one, and Reading puts it into words.
	LogBayesFactor frame.Float  `json:"log_bayes_factor"`
	Reading        string       `json:"reading"`
	Warnings       []gp.Warning `json:"warnings"`
}

// Failure is a candidate that is left out, and why.
type Failure struct {
	Name  string     `json:"name"`
	Error gp.Warning `json:"error"`
}

// Compare ranks some models of a frame by their evidence, integrated over their parameters. The
// spec gives the columns and what the candidates share; its Kernel and Holdout are not used.
func Compare(ctx context.Context, data *frame.Frame, spec *Spec, candidates ...Candidate) (*Comparison, error) {
	if len(candidates) == 0 {
		return nil, fault.Errorf(gp.ErrSetting, "there are no candidates to compare")
	}
	shared := *cmp.Or(spec, &Spec{})
	last := candidates[len(candidates)-1].spec(shared)
	policy, err := last.policy()
	if err != nil {
		return nil, err
	}
	e, rows, err := prepare(data, last, policy.Model.Traits())
	if err != nil {
		return nil, err
	}
	d, err := e.training(rows)
	if err == nil && len(d.gaps) > 0 { // one plain fit says, for all the candidates alike, what noise the gaps add
		pilot := *policy
		pilot.Kernel, pilot.Marginalize = "matern52", new(bool)
		d, _, err = e.fit(ctx, rows, &pilot)
	}
	if err != nil {
		return nil, err
	}
	var models []optimize.Candidate
	var failures []optimize.Failure
	for _, c := range candidates {
		model, err := d.complete(c.spec(shared))
		if name := cmp.Or(c.Name, c.Kernel); err != nil {
			failures = append(failures, optimize.Failure{Name: name, Err: err})
		} else {
			models = append(models, optimize.Candidate{Name: name, Model: model, Weight: c.Weight})
		}
	}
	if len(models) == 0 {
		return nil, d.locate(fmt.Errorf("no candidate suits the data; %s: %w", failures[0].Name, failures[0].Err), 0)
	}
	result, err := optimize.Compare(ctx, models, d.Data, &policy.Settings)
	if err != nil {
		return nil, d.locate(err, 0)
	}
	result.Failures = append(failures, result.Failures...)
	return d.comparison(result, shared.trend()), nil
}

func (c Candidate) spec(shared Spec) *Spec {
	shared.Kernel = c.Kernel
	shared.Likelihood = cmp.Or(c.Likelihood, shared.Likelihood)
	shared.Noise = cmp.Or(c.Noise, shared.Noise)
	return &shared
}

// complete returns the model of a spec, with start values and a solver that suit the rows.
func (d *dataset) complete(s *Spec) (gp.Model, error) {
	m, err := s.model()
	if err != nil {
		return m, err
	}
	if classes := len(d.Classes); classes == 2 && !m.Traits().PerClass {
		m.Likelihood = gp.Bernoulli()
	} else if classes > 0 {
		m.Likelihood = gp.Classes(classes)
	}
	m, err = optimize.CompleteWith(s.Kernel, m, d.Data)
	if err == nil && m.Solver == nil {
		m, _, err = optimize.ChooseSolver(m, d.Data)
	}
	return m, err
}

func (d *dataset) comparison(result *optimize.Comparison, trend string) *Comparison {
	c := &Comparison{Summary: d.summary(), Trend: trend, Failures: []Failure{}, Average: newModel(result.Predictor)}
	c.Warnings = append(append([]gp.Warning{}, d.Warnings...), result.Warnings...)
	for _, m := range result.Ranking {
		in, best := m.Integral, m.Integral.Fit.Posterior
		model, evidence := best.Model(), best.Evidence()
		c.Models = append(c.Models, Ranked{
			Name: m.Name, Kernel: fmt.Sprint(model.Kernel), ShortKernel: c.Average.shortKernel(model.Kernel),
			NoiseVariance: noiseVariance(model, d.Data, 0), Likelihood: model.Traits().Likelihood, Solver: best.Solver().String(),
			LogEvidence: frame.Float(evidence.Log), Integrated: frame.Float(in.LogEvidence), LogOccam: frame.Float(in.LogOccam),
			Fitted: len(in.Intervals), LowerBound: evidence.LowerBound, Approximate: evidence.Approximate,
			Probability: frame.Float(m.Probability), LogBayesFactor: frame.Float(m.LogBayesFactor), Reading: m.Reading,
			Warnings: append([]gp.Warning{}, d.located(slices.Concat(in.Fit.Warnings, in.Warnings)...)...),
		})
	}
	for _, failure := range result.Failures {
		reason := fault.Warn(LeftOut, "%v", d.locate(failure.Err, 0))
		c.Failures = append(c.Failures, Failure{failure.Name, reason})
		c.Warnings = append(c.Warnings, fault.Warn(LeftOut, "%s is left out: %v", failure.Name, reason))
	}
	best := result.Ranking[0]
	for _, w := range d.located(best.Integral.Fit.Warnings...) {
		if w.Kind != optimize.WrongScale { // a candidate's variance may be fixed on purpose
			c.Warnings = append(c.Warnings, fault.Warn(w.Kind, "%s: %v", best.Name, w))
		}
	}
	return c
}
