package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/score"
)

// split holds back the last rows: a fraction of them or, from 1 up, a number.
func (d *dataset) split(holdout float64) (seen, unseen gp.Data, err error) {
	all := d.data()
	if holdout == 0 {
		return all, gp.Data{}, nil
	}
	rows, columns := d.x.Dims()
	if holdout < 1 {
		holdout = max(1, math.Round(holdout*float64(rows)))
	}
	if holdout > float64(rows-2) {
		return seen, unseen, usagef("--holdout would leave fewer than 2 of the %s to fit: hold out less", count(rows, "row"))
	}
	part := func(from, to int) gp.Data {
		p := gp.Data{X: d.x.Slice(from, to, 0, columns), Y: d.y[from:to], Labels: all.Labels}
		if all.NoiseVar != nil {
			p.NoiseVar = all.NoiseVar[from:to]
		}
		return p
	}
	cut := rows - int(holdout)
	return part(0, cut), part(cut, rows), nil
}

// descends reports whether d has one input, which falls from row to row.
func descends(d gp.Data) bool {
	if len(d.Y) < 3 {
		return false
	}
	if _, columns := d.X.Dims(); columns > 1 {
		return false
	}
	x := mat.Col(nil, 0, d.X)
	slices.Reverse(x)
	return x[0] < x[len(x)-1] && slices.IsSorted(x)
}

// scores is how well some rows were predicted, as JSON shows it.
type scores struct {
	Rows       int    `json:"rows"`
	RMSE       number `json:"rmse"`
	Coverage   number `json:"coverage"`
	LogDensity number `json:"mean_log_density"`
	Naive      string `json:"naive_method,omitempty"`
	NaiveRMSE  number `json:"naive_rmse,omitempty"`
}

func scoresOf(m *gp.Marginals, y []float64) *scores {
	s := score.Of(m, y)
	return &scores{Rows: s.Rows, RMSE: number(s.RMSE), Coverage: number(s.Coverage), LogDensity: number(s.LogDensity)}
}

func (s *scores) String() string {
	return fmt.Sprintf("RMSE %s; %.1f%% of %s inside their %.0f%% intervals", short(float64(s.RMSE)), 100*s.Coverage, count(s.Rows, "row"), 100*score.Level)
}

func scoreUnseen(ctx context.Context, p gp.Predictor, seen, unseen gp.Data) (*scores, error) {
	m, err := predictAt(ctx, p, unseen.X, unseen.NoiseVar)
	if err != nil {
		return nil, err
	}
	s := scoresOf(m, unseen.Y)
	naive := score.BestNaive(seen, unseen, p.Members()[0].Posterior.Model().Kernel)
	s.Naive, s.NaiveRMSE = naive.Method, number(naive.RMSE)
	return s, nil
}
