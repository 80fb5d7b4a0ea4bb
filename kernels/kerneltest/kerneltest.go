package kerneltest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// Settings say where to test a kernel. The zero value gives the defaults.
type Settings struct {
	// Columns lists the numbers of input columns to try. The default is those
	// from 1 to 5 that kernels.Check accepts and on which Eval does not panic.
	Columns []int
	// Min and Max are the range of the inputs. The default is 0 to 3. A column
	// of codes has whole numbers instead.
	Min, Max float64
	// Seed chooses the points.
	Seed uint64
}

// Check tests k on several sets of points, with odd sizes, near neighbours and
// repeats among them, and returns the first failure. It checks that values are
// finite and symmetric, that Gram matrices are positive semi-definite, that
// Gram, Cross and Diag agree with Eval, and that gradients agree with
// differences. A nil s gives the defaults.
func Check(k kernels.Kernel, s *Settings) error {
	var settings Settings
	if s != nil {
		settings = *s
	}
	if settings.Min == 0 && settings.Max == 0 {
		settings.Max = 3
	}
	counts := settings.Columns
	if len(counts) == 0 {
		counts = []int{1, 2, 3, 4, 5}
	}
	var refusals []error
	for _, columns := range counts {
		if columns < 1 {
			return fmt.Errorf("%w: cannot test on %d columns", kernels.ErrData, columns)
		}
		draw := sampler{rand.New(rand.NewPCG(settings.Seed, uint64(columns))), columns, settings.Min, settings.Max, codeColumns(k, columns)}
		if err := accepts(k, draw.uniform(1)); err != nil && len(settings.Columns) == 0 {
			refusals = append(refusals, err)
		} else if err := checkColumns(k, draw); err != nil {
			return fmt.Errorf("with %d input columns: %w", columns, err)
		}
	}
	if len(refusals) == len(counts) {
		return errors.Join(errors.New("the kernel takes no inputs of 1 to 5 columns; set Settings.Columns"), refusals[0])
	}
	return nil
}

// accepts reports whether k can take inputs like x. A closure has no other way
// to refuse too few columns than to index past them.
func accepts(k kernels.Kernel, x *mat.Dense) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: Eval panics: %v", kernels.ErrModel, cause)
		}
	}()
	_, err = kernels.Diag(k, x)
	return err
}

func checkColumns(k kernels.Kernel, draw sampler) error {
	for _, x := range []*mat.Dense{draw.uniform(1), draw.uniform(37), draw.clustered(30), draw.line(24)} {
		if err := checkGram(k, x); err != nil {
			return err
		}
	}
	// The shapes fall on both sides of the edges of blocks and vector lanes.
	for _, shape := range [][2]int{{1, 1}, {1, 9}, {7, 1}, {3, 5}, {18, 131}} {
		x, y := draw.uniform(shape[0]), draw.uniform(shape[1])
		y.SetRow(shape[1]-1, x.RawRowView(0))
		if err := checkCross(k, x, y); err != nil {
			return err
		}
	}
	x := draw.uniform(5)
	y := draw.uniform(11)
	y.SetRow(2, x.RawRowView(3))
	w := mat.NewDense(5, 11, nil)
	w.Apply(func(int, int, float64) float64 { return draw.rng.NormFloat64() }, w)
	return checkGradient(k, w, x, y)
}

// codeColumns returns the columns that k reads as codes, if it takes that many.
func codeColumns(k kernels.Kernel, columns int) []int {
	if kernels.Check(k, mat.NewDense(1, columns, nil)) != nil {
		return nil
	}
	return tree.New(k, columns).CodeColumns()
}

type sampler struct {
	rng       *rand.Rand
	columns   int
	low, high float64
	codes     []int // the columns that hold codes
}

// fill maps numbers in [0, 1] to the range of the inputs.
func (s sampler) fill(rows int, unit func(i, d int) float64) *mat.Dense {
	x := mat.NewDense(rows, s.columns, nil)
	x.Apply(func(i, d int, _ float64) float64 {
		if slices.Contains(s.codes, d) {
			return math.Floor(6*unit(i, d)) - 1 // from −1, which is the code of no level
		}
		return s.low + (s.high-s.low)*unit(i, d)
	}, x)
	return x
}

func (s sampler) uniform(rows int) *mat.Dense {
	return s.fill(rows, func(int, int) float64 { return s.rng.Float64() })
}

// clustered packs points close together, and repeats the first.
func (s sampler) clustered(rows int) *mat.Dense {
	x := s.fill(rows, func(i, _ int) float64 { return 0.3*float64(i%3) + 0.02*s.rng.Float64() })
	x.SetRow(rows-1, x.RawRowView(0))
	return x
}

func (s sampler) line(rows int) *mat.Dense {
	return s.fill(rows, func(i, _ int) float64 { return float64(i) / float64(rows-1) })
}
