package diagnosis

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/score"
	"example.com/covary/kernels"
)

// Predictions is optimize.DiagnosePredictions, which documents it.
func Predictions(ctx context.Context, p gp.Predictor, x mat.Matrix, m *gp.Marginals) ([]gp.Warning, error) {
	best, err := heaviest(p)
	if err != nil {
		return nil, err
	}
	at, err := points.View(x)
	if err != nil {
		return nil, err
	}
	if m == nil || len(m.Informed) != at.Len {
		return nil, fmt.Errorf("%w: the predictions are not of these points; give what Predict returned", gp.ErrData)
	}
	far, err := countFar(ctx, best, at, m.Informed)
	if err != nil {
		return nil, err
	}
	var warnings []gp.Warning
	if far > 0 {
		warnings = append(warnings, fault.Warn(FarFromData, "at %d of %s the data are so far away that the model has fallen back to its trend; "+
			"to extrapolate, fit a kernel with periodic or linear parts, or use %v", far, Counted(at.Len, "point"), fault.Use("Kernel", "auto")))
	}
	if skewed := score.Skewed(m); skewed > 0 {
		warnings = append(warnings, fault.Warn(Skewed,
			"at %d of %s the prediction is so skewed that its mean and sd come from the far tail; go by lower and upper", skewed, Counted(at.Len, "point")))
	}
	return warnings, nil
}

// Counted returns "1 row" or "2 rows".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// countFar counts the points of which the data say next to nothing because of
// their distance. A kernel that does not fade with distance has no such points;
// nor has one of which the data say little even at their own rows, as when the
// trend does its job.
func countFar(ctx context.Context, p *gp.Posterior, x points.Set, informed []float64) (far int, err error) {
	const slight = 0.05
	if p.Len() == 0 || x.Len == 0 || slices.Min(informed) >= slight {
		return 0, nil
	}
	k := p.Model().Kernel
	fades := func(leaf *tree.Node) bool { return leaf.Custom || (leaf.Stationary && leaf.Count(kernels.Length) > 0) }
	if !slices.ContainsFunc(tree.New(k, x.Dim).Leaves(), fades) {
		return 0, nil
	}
	own, err := p.Data().Rows(datastats.Spread(p.Len(), 33))
	if err != nil {
		return 0, err
	}
	atRows, err := p.Predict(ctx, own.X)
	if err != nil {
		return 0, err
	}
	usual := slices.Sorted(slices.Values(atRows.Informed))[len(own.Y)/2]
	priors, err := kernels.Diag(k, x)
	if err != nil || usual < 4*slight {
		return 0, err
	}
	for i, share := range informed {
		if share < slight && priors[i] > 0 {
			far++
		}
	}
	return far, nil
}
