package main

import (
	"context"
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/score"
)

// scores is how well some rows were predicted, as JSON shows it.
type scores struct {
	Rows       int    `json:"rows"`
	RMSE       number `json:"rmse"`
	Coverage   number `json:"coverage"`
	LogDensity number `json:"mean_log_density"`
	Naive      string `json:"naive_method,omitempty"`
	NaiveRMSE  number `json:"naive_rmse,omitempty"`
	// For labels:
	ErrorRate         *number `json:"error_rate,omitempty"`
	ExpectedErrorRate *number `json:"expected_error_rate,omitempty"`
	CalibrationError  *number `json:"calibration_error,omitempty"`
	NaiveErrorRate    *number `json:"naive_error_rate,omitempty"`

	discrete bool
	byOutput []*scores // of rows held out, if there are several outputs
}

func scoresOf(m *gp.Marginals, y []float64) *scores { return newScores(score.Of(m, y), m.Discrete) }

func newScores(s score.Score, discrete bool) *scores {
	all := &scores{Rows: s.Rows, RMSE: number(s.RMSE), Coverage: number(s.Coverage), LogDensity: number(s.LogDensity), discrete: discrete}
	if s.Labels {
		all.ErrorRate, all.ExpectedErrorRate = (*number)(&s.ErrorRate), (*number)(&s.ExpectedErrorRate)
		all.CalibrationError = (*number)(&s.CalibrationError)
	}
	return all
}

func (s *scores) String() string {
	if s.ErrorRate != nil {
		return fmt.Sprintf("%.1f%% of %s mislabelled, where the model expected %.1f%%; calibration error %.3f; mean log probability %.3f",
			100**s.ErrorRate, count(s.Rows, "row"), 100**s.ExpectedErrorRate, *s.CalibrationError, s.LogDensity)
	}
	text := fmt.Sprintf("RMSE %s; %.1f%% of %s inside their %.0f%% intervals", short(float64(s.RMSE)), 100*s.Coverage, count(s.Rows, "row"), 100*score.Level)
	if s.discrete {
		text += fmt.Sprintf("; mean log probability %.3f", s.LogDensity)
	}
	return text
}

// baseline says how a method without a model did on the same rows.
func (s *scores) baseline() string {
	if s.NaiveErrorRate != nil {
		return fmt.Sprintf("%.1f%% for %s", 100**s.NaiveErrorRate, s.Naive)
	}
	return fmt.Sprintf("RMSE %s for %s", short(float64(s.NaiveRMSE)), s.Naive)
}

func scoreUnseen(ctx context.Context, p gp.Predictor, seen, unseen gp.Data) (*scores, error) {
	m, err := predictAt(ctx, p, unseen)
	if err != nil {
		return nil, err
	}
	s := scoresOf(m, unseen.Y)
	if j := levels.OutputColumn(unseen.Labels); j >= 0 { // a naive method would mix them up
		s.byOutput = scoresByOutput(m, unseen, unseen.Labels.Levels[j])
		return s, nil
	}
	if s.ErrorRate != nil {
		rate := number(score.CommonestErrorRate(seen.Y, unseen.Y))
		s.Naive, s.NaiveErrorRate = "the commonest label", &rate
		return s, nil
	}
	naive := score.BestNaive(seen, unseen, p.Members()[0].Posterior.Model().Kernel)
	s.Naive, s.NaiveRMSE = naive.Method, number(naive.RMSE)
	return s, nil
}
