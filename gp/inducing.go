package gp

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/inducing"
	"example.com/covary/kernels"
)

// Inducing summarises the function by its values at M inducing points, for any
// kernel and any number of columns (Titsias's variational method). It takes
// O(NM²) time on all cores and O(M²) memory beyond the data; a prediction then
// costs O(M²), and [Posterior.Update] O(M³) a call and O(M²) a row.
//
// Its evidence is a lower bound, which rises to the exact one as the points come
// to explain the kernel's variance at the rows: see [Evidence]. Every row needs
// some noise, and it takes no Data.NoiseCov. A point that the others determine,
// such as a near duplicate, is passed over.
//
// Set one of the fields; with neither, Count is 500. [Posterior.Solver] returns
// both if the points were chosen. Those Points are then used until the model is
// fitted or conditioned afresh, by [Posterior.Update] or [Posterior.KeepLast],
// which choose Count of them again. Points alone stay for good.
type Inducing struct {
	// Points has one row per inducing point.
	Points mat.Matrix
	// Count is how many points to choose from the rows of the data, or all
	// distinct rows if those are fewer. They are picked to leave little of the
	// kernel's variance unexplained.
	Count int
}

const defaultInducingCount = 500

// String returns "inducing".
func (Inducing) String() string { return "inducing" }

// Describe implements [Solver].
func (s Inducing) Describe() string {
	given, _ := points.Dims(s.Points)
	return "inducing (" + counted(cmp.Or(given, s.Count, defaultInducingCount), "point") + ")"
}

// Traits implements [Solver].
func (s Inducing) Traits() SolverTraits {
	given, _ := points.Dims(s.Points)
	return SolverTraits{Summarises: true, Adapts: given == 0 || s.Count > 0}
}

// size returns the number of points, before any are chosen.
func (s Inducing) size(p solver.Problem) (int, error) {
	given, columns := points.Dims(s.Points)
	switch {
	case s.Count < 0:
		return 0, fmt.Errorf("%w: Inducing.Count is %d; give a number of points, or 0 for the default", ErrModel, s.Count)
	case given == 0:
		return min(cmp.Or(s.Count, defaultInducingCount), p.X.Len), nil
	case columns != p.X.Dim:
		return 0, fmt.Errorf("%w: the inducing points have %d columns and the data %d; give one row per point", ErrData, columns, p.X.Dim)
	}
	if err := kernels.Check(p.Kernel, s.Points); err != nil {
		return 0, fmt.Errorf("in the inducing points: %w", err)
	}
	return given, nil
}

func (s Inducing) cost(p solver.Problem) (float64, error) {
	count, err := s.size(p)
	if err != nil {
		return 0, err
	}
	return inducing.Cost(p, count)
}

func (s Inducing) resolve(ctx context.Context, p solver.Problem) (Solver, error) {
	count, err := s.size(p)
	if err == nil {
		_, err = inducing.Cost(p, count)
	}
	if err != nil {
		return nil, err
	}
	if given, _ := points.Dims(s.Points); given == 0 {
		chosen, err := inducing.Choose(ctx, p, count)
		return Inducing{Points: chosen.Matrix(), Count: cmp.Or(s.Count, defaultInducingCount)}, err
	}
	return s.clone(), nil
}

func (s Inducing) algorithm() solver.Solver { return inducing.Solver{Points: s.columns()} }

// columns copies the points, whatever their values.
func (s Inducing) columns() points.Set {
	if rows, _ := points.Dims(s.Points); rows == 0 {
		return points.Set{}
	}
	set := points.New(s.Points.Dims())
	for d := range set.Dim {
		mat.Col(set.Column(d), d, s.Points)
	}
	return set
}

func (s Inducing) clone() Solver {
	if set := s.columns(); set.Len > 0 && set.Dim > 0 {
		return Inducing{Points: set.Matrix(), Count: s.Count}
	}
	return Inducing{Count: s.Count}
}

func (s Inducing) record() solverRecord {
	return solverRecord{Name: s.String(), Points: newColumnsRecord(s.columns()), Count: s.Count}
}

// Afresh implements [Solver].
func (s Inducing) Afresh() Solver {
	if s.Traits().Adapts {
		return Inducing{Count: s.Count}
	}
	return s
}
