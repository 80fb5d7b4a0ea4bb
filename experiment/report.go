package experiment

import (
	"fmt"
	"math"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/numeric/digits"
)

// Level is the probability of every interval in a report.
const Level = 0.95

// Report is the next runs, and what those so far have shown.
type Report struct {
	frame.Summary
	Space []Input `json:"space"`
	Goals []Goal  `json:"goals"`
	// These count the runs. Outside are those that lie outside today's space; the models use them all the same.
	Finished int `json:"finished"`
	UnderWay int `json:"under_way"`
	Failed   int `json:"failed"`
	Outside  int `json:"outside"`

	Next []Suggestion `json:"next"`
	// Best is the best run in today's space that meets the limits, or with several goals the Pareto
	// front. Where results are noisy it goes by the model, and not by what a run happened to give.
	Best []Run `json:"best"`
	// Guess is where the model expects the best result, whether that has been run or not. It is
	// nil with several goals, and until there is a model and a run that meets the limits.
	Guess *Prediction `json:"guess"`
	// Outlook says whether more runs are likely to gain much.
	Outlook  Outlook      `json:"outlook"`
	Warnings []gp.Warning `json:"warnings"`

	study *study
}

// Goal is a result to improve.
type Goal struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize"`
	// Noise is the model's standard deviation between repeats of a good run. It is 0 where
	// there seems to be none, and NaN until there is a model and a best run.
	Noise frame.Float `json:"noise"`
}

// Estimate is what the model expects of a result: its mean, and its interval at [Level].
// They are NaN until there is a model.
type Estimate struct {
	Name  string      `json:"name"`
	Mean  frame.Float `json:"mean"`
	Lower frame.Float `json:"lower"`
	Upper frame.Float `json:"upper"`
}

// Prediction is a point, with an estimate for each goal and then each other column that has a limit.
type Prediction struct {
	Inputs    Point      `json:"inputs"`
	Estimates []Estimate `json:"estimates"`
}

// Suggestion is a run to do. Its estimates are of the results that will be measured, noise and all.
type Suggestion struct {
	Prediction
	Reason Reason `json:"reason"`
	// Why is the reason in a sentence.
	Why string `json:"why"`
	// ChanceBetter is that it improves on the best so far, or on the front, and meets the limits.
	// ChanceAllowed is that it meets the limits and does not fail. Either is NaN if it is not known.
	ChanceBetter  frame.Float `json:"chance_better"`
	ChanceAllowed frame.Float `json:"chance_allowed"`
}

// Reason is why a point was chosen.
type Reason string

// The reasons.
const (
	Fill    Reason = "fill"    // there is no model yet
	Seek    Reason = "seek"    // no run has met the limits
	Explore Reason = "explore" // it is expected to be worse, but little is known of it
	Refine  Reason = "refine"  // it is expected to be as good as the best, or better
	Repeat  Reason = "repeat"  // every point has been run
)

// Run is a row of the table. Its estimates are of the function there, without noise.
type Run struct {
	Prediction
	// Row counts from 0, and Place names it in a message.
	Row     int    `json:"row"`
	Place   string `json:"place"`
	Results Point  `json:"results"`
	State   State  `json:"-"`
	// Counts says that it is finished, lies in today's space, meets the limits and was not set aside.
	Counts bool `json:"-"`
}

// Outlook says whether to go on.
type Outlook struct {
	// Settled says that the model expects little of the next run. It cannot foresee a narrow peak that no run has come near.
	Settled bool `json:"settled"`
	// Gain is the most improvement that one more run is expected to bring, in the goal's units. It is NaN with several goals.
	Gain frame.Float `json:"expected_gain"`
	Text string      `json:"text"`
}

var estimateNames = []string{"mean", "lower", "upper"}

// Table returns the next runs: their inputs, and then mean, lower and upper for the goal. With several goals,
// those have its name in front, as in cost_mean. An input that has one of these names is renamed, with a warning.
func (r *Report) Table() (*frame.Frame, []gp.Warning, error) {
	var inputs, estimates []*frame.Column
	for j, first := range r.Next[0].Inputs {
		var cells []string
		for _, next := range r.Next {
			cells = append(cells, next.Inputs[j].Text)
		}
		inputs = append(inputs, frame.Strings(first.Name, cells))
	}
	for m, goal := range r.Goals {
		var values [3][]float64
		for _, next := range r.Next {
			e := next.Estimates[m]
			for i, v := range []frame.Float{e.Mean, e.Lower, e.Upper} {
				values[i] = append(values[i], float64(v))
			}
		}
		for i, name := range estimateNames {
			if len(r.Goals) > 1 {
				name = goal.Name + "_" + name
			}
			estimates = append(estimates, frame.Numbers(name, values[i]))
		}
	}
	return columns.Beside(inputs, estimates)
}

// Tally returns "12 finished, 2 under way".
func (r *Report) Tally() string {
	text := fmt.Sprintf("%d finished", r.Finished)
	for _, part := range []struct {
		count int
		words string
	}{{r.UnderWay, "under way"}, {r.Failed, "failed"}, {r.Outside, "outside today's space"}} {
		if part.count > 0 {
			text += fmt.Sprintf(", %d %s", part.count, part.words)
		}
	}
	return text
}

// String returns "yield 71.2 (95%: 68.4 to 74)", with enough digits to tell the ends apart.
func (e Estimate) String() string {
	significant := 3
	if ratio := math.Abs(float64(e.Mean / (e.Upper - e.Lower))); ratio > 10 {
		significant = 2 + int(math.Ceil(min(math.Log10(ratio), 8)))
	}
	text := func(v frame.Float) string { return digits.Text(float64(v), significant) }
	return fmt.Sprintf("%s %s (%.0f%%: %s to %s)", e.Name, text(e.Mean), 100*Level, text(e.Lower), text(e.Upper))
}
