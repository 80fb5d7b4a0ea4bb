package tabular

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/score"
	"example.com/covary/optimize"
)

// Report describes a model. As JSON it is what gpdemo fit --json prints. Of an average
// of several processes, the kernel, the parameters and the evidence are the heaviest one's.
type Report struct {
	frame.Summary
	// NoiseSD and Exposure name those columns, if there are any.
	NoiseSD  string `json:"noise_sd_column,omitempty"`
	Exposure string `json:"exposure_column,omitempty"`

	// Choices say what was chosen from the data, and what it beat.
	Choices []gp.Warning `json:"choices,omitempty"`
	// Kernel has every digit. ShortKernel has six, and the names of the columns.
	Kernel        string      `json:"kernel"`
	ShortKernel   string      `json:"-"`
	NoiseVariance frame.Float `json:"noise_variance"`
	Trend         string      `json:"trend"`
	Transform     string      `json:"transform"`
	// Likelihood is empty for Gaussian noise.
	Likelihood string   `json:"likelihood,omitempty"`
	Classes    []string `json:"classes,omitempty"`
	// Models are those of an average of different ones, and otherwise nil.
	Models []Member `json:"models,omitempty"`

	Solver       string `json:"solver"`
	SolverReason string `json:"solver_reason,omitempty"`

	LogEvidence frame.Float `json:"log_evidence"`
	// LowerBound and Approximate say that the evidence is only that.
	LowerBound  bool        `json:"lower_bound"`
	Approximate bool        `json:"approximate,omitempty"`
	Jitter      frame.Float `json:"jitter"`
	Parameters  []Parameter `json:"parameters"`
	// Integrated is the log evidence with the parameters integrated out, if they were, and IntegratedError its standard error.
	Integrated      *frame.Float `json:"log_integrated_evidence,omitempty"`
	IntegratedError float64      `json:"-"`

	// Summands describe the parts of a kernel that the caller wrote, or that a search found.
	Summands []Summand `json:"summands,omitempty"`
	// Tried is how many models a search fitted, and Interrupted says that it was stopped.
	Tried       int  `json:"-"`
	Interrupted bool `json:"interrupted,omitempty"`

	// LeaveOneOut scores each row as the others predict it, and Holdout rows that were not fitted.
	LeaveOneOut *optimize.Score `json:"leave_one_out,omitempty"`
	Holdout     *optimize.Score `json:"holdout,omitempty"`
	// Outputs has an entry for each of several.
	Outputs []Output `json:"outputs,omitempty"`
	// Variogram is that of a map, beside the data's own.
	Variogram *spatial.Variogram `json:"variogram,omitempty"`
	// SetAside are the lines of the rows that count for little, as outliers.
	SetAside []int `json:"set_aside_lines,omitempty"`
	// Findings are sentences on the rows: those set aside, and the range of a noise that varies.
	Findings []gp.Warning `json:"-"`

	Suggestions []gp.Warning `json:"suggestions"`
	Warnings    []gp.Warning `json:"warnings"`
}

// Member is one of the models of an average.
type Member struct {
	Weight     frame.Float `json:"weight"`
	Kernel     string      `json:"kernel"`
	Transform  string      `json:"transform"`
	Likelihood string      `json:"likelihood"`
}

// Summand is a part of a kernel, with its share of the variance.
type Summand struct {
	Kernel      string      `json:"kernel"`
	Share       frame.Float `json:"share"`
	Description string      `json:"description"`
}

// Output is one of several.
type Output struct {
	Name          string      `json:"name"`
	Rows          int         `json:"rows"`
	Transform     string      `json:"transform"`
	NoiseVariance frame.Float `json:"noise_variance"`
	// Correlations are those of its function with each output's, in their order.
	Correlations []frame.Float   `json:"correlations"`
	LeaveOneOut  *optimize.Score `json:"leave_one_out,omitempty"`
	Holdout      *optimize.Score `json:"holdout,omitempty"`
}

// describe returns the part of the report that needs no fit.
func (m *Model) describe() *Report {
	best := m.Predictor.Members()[0].Posterior
	model, evidence := best.Model(), best.Evidence()
	r := &Report{
		Summary: frame.Summary{Rows: best.Len(), Inputs: m.names(), Target: m.schema.Output.Name},
		NoiseSD: m.NoiseSD, Exposure: m.Exposure, Classes: m.Classes,
		Kernel: fmt.Sprint(model.Kernel), ShortKernel: m.shortKernel(model.Kernel), NoiseVariance: noiseVariance(model, m.data, 0),
		Transform: model.Transform.String(), Solver: best.Solver().String(), Jitter: frame.Float(best.Jitter()),
		LogEvidence: frame.Float(evidence.Log), LowerBound: evidence.LowerBound, Approximate: evidence.Approximate,
		Suggestions: []gp.Warning{}, Warnings: []gp.Warning{},
	}
	for j, c := range m.given() {
		switch {
		case isCategory(c):
			r.Categories = append(r.Categories, frame.Category{Name: c.Name, Levels: m.Levels[j]})
		case c.Kind == gp.DateColumn:
			r.Dates = append(r.Dates, c.Name)
		}
	}
	if model.Likelihood != nil {
		r.Likelihood = model.Traits().Likelihood
	}
	for _, p := range model.Params() {
		r.Parameters = append(r.Parameters, Parameter{Name: p.Name, Value: frame.Float(p.Value), Fixed: p.Fixed})
	}
	if m.outputs() == nil || best.Len() == 0 {
		return r
	}
	correlations := levels.Correlations(m.Predictor)
	for k, rows := range byOutput(m.data, len(m.outputs())) {
		o := Output{Name: m.outputs()[k], Rows: len(rows), Transform: model.ForOutput(k).Transform.String()}
		if len(rows) > 0 {
			o.NoiseVariance = noiseVariance(model, m.data, rows[0])
		}
		for _, c := range correlations[k] {
			o.Correlations = append(o.Correlations, frame.Float(c))
		}
		r.Outputs = append(r.Outputs, o)
	}
	return r
}

// noiseVariance returns that of m in a row of d, or 0 if it has none.
func noiseVariance(m gp.Model, d gp.Data, row int) frame.Float {
	if m.Noise == nil || len(d.Y) == 0 {
		return 0
	}
	return frame.Float(m.Noise.At(mat.Row(nil, row, d.X)))
}

// Which score of a report is meant.
const (
	leftOut = false
	heldOut = true
)

// addScores scores the predictions of d, as a whole and for each of several outputs.
func (r *Report) addScores(predicted *gp.Marginals, d gp.Data, held bool) {
	slot := func(leaveOneOut, holdout **optimize.Score) **optimize.Score {
		if held {
			return holdout
		}
		return leaveOneOut
	}
	scoreOf := func(rows []int) *optimize.Score {
		rows = slices.DeleteFunc(rows, func(i int) bool { return d.CensoringAt(i) != gp.Measured }) // a limit has no error
		if len(rows) == 0 {
			return nil
		}
		own, y := predicted, d.Y
		if r.Outputs != nil { // one output's skew is no reason to score another by its medians
			own, _ = predicted.Pick(rows)
			y, rows = points.Pick(y, rows), points.UpTo(len(rows))
		}
		s := score.OfRows(own, y, rows)
		return &s
	}
	*slot(&r.LeaveOneOut, &r.Holdout) = scoreOf(points.UpTo(len(d.Y)))
	for k, rows := range byOutput(d, len(r.Outputs)) {
		*slot(&r.Outputs[k].LeaveOneOut, &r.Outputs[k].Holdout) = scoreOf(rows)
	}
}
