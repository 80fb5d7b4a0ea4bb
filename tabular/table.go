package tabular

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/numeric/points"
)

// Table returns what gpdemo predict writes: the inputs, the points' other columns, and the
// results. Those are mean, latent_sd, observed_sd, lower and upper or, for classes, predicted and
// each one's probability. If the points have the target, z and log_density follow. The
// warnings name any column that had to be renamed, and say if slopes are averages.
func (p *Predictions) Table(ctx context.Context, q *Questions) (*frame.Frame, []gp.Warning, error) {
	q = cmp.Or(q, &Questions{})
	if err := cmp.Or(q.Check(), p.Model.checkTails(q)); err != nil {
		return nil, nil, err
	}
	samples, err := p.samples(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	slopes, warnings, err := p.slopes(ctx, q.Slope)
	if err != nil {
		return nil, nil, err
	}
	given, err := p.at.echo(p.Model.only == nil, p.at.passing...)
	if err != nil {
		return nil, nil, err
	}
	table, renamed, err := columns.Beside(given, slices.Concat(p.at.results(p.Marginals, q.level()), tails(p.Marginals, q), slopes, samples))
	return table, append(warnings, renamed...), err
}

// echo returns the inputs, the output's name if that is wanted, and some other columns of the frame, for each row.
func (d *dataset) echo(nameOutput bool, others ...*frame.Column) ([]*frame.Column, error) {
	var all []*frame.Column
	for j, c := range d.encoded.X {
		if c.Kind() == frame.Number && !isCategory(d.Inputs[j]) {
			c = plainNumbers(c)
		}
		all = append(all, c.Renamed(d.Inputs[j].Name))
	}
	f, err := frame.New(append(all, others...)...)
	if err != nil {
		return nil, err
	}
	all = f.Rows(d.origin).Columns()
	if last := len(d.Inputs) - 1; nameOutput && d.outputs() != nil {
		all = slices.Insert(all, len(d.x), words(d.Inputs[last].Name, d.outputs(), mat.Col(nil, last, d.X)))
	}
	return all, nil
}

// plainNumbers returns a column with a decimal point, and no separators or signs. A
// missing value stays as it was written, and so does a whole number with more digits than a float64 holds.
func plainNumbers(c *frame.Column) *frame.Column {
	const exactDigits = 15
	plain := frame.Numbers(c.Name(), c.Values())
	staysAsWritten := func(row int) bool {
		if math.IsNaN(c.Value(row)) {
			return c.Text(row) != ""
		}
		return math.Abs(c.Value(row)) >= math.Pow10(exactDigits) && strings.Trim(c.Text(row), "-0123456789") == ""
	}
	if !slices.ContainsFunc(points.UpTo(c.Len()), staysAsWritten) {
		return plain
	}
	cells := make([]string, c.Len())
	for row := range cells {
		if cells[row] = plain.Text(row); staysAsWritten(row) {
			cells[row] = c.Text(row)
		}
	}
	return frame.Strings(c.Name(), cells)
}

// results returns the usual columns of the predictions m of these rows.
func (d *dataset) results(m *gp.Marginals, level float64) (all []*frame.Column) {
	n, ofClasses := len(m.Mean), m.Discrete && m.LinkMean == nil
	if ofClasses {
		chances := mat.NewDense(n, len(m.Probabilities(0)), nil)
		for i := range n {
			chances.SetRow(i, m.Probabilities(i))
		}
		all = append(all, words("predicted", d.Classes, m.Mean))
		for code := range m.Probabilities(0) {
			all = append(all, frame.Numbers("p_"+levelName(d.Classes, float64(code)), mat.Col(nil, code, chances)))
		}
	} else {
		all = append(all, frame.Numbers("mean", m.Mean), roots("latent_sd", m.LatentVar), roots("observed_sd", m.ObservedVar))
		all = append(all, interval(m, level)...)
	}
	if slices.ContainsFunc(d.encoded.Y, func(c *frame.Column) bool { return c != nil }) {
		if !ofClasses {
			all = append(all, d.surprise("z", func(i int, y float64) float64 {
				if d.CensoringAt(i) != gp.Measured {
					return math.NaN()
				}
				return m.Z(i, y)
			}))
		}
		all = append(all, d.surprise("log_density", func(i int, y float64) float64 { return m.LogLikelihood(i, y, d.CensoringAt(i)) }))
	}
	if m.Discrete && !ofClasses {
		all = append(all, frame.Numbers("link_mean", m.LinkMean), roots("link_sd", m.LinkVar))
	}
	return all
}

// surprise returns a column that is empty where the target is.
func (d *dataset) surprise(name string, score func(point int, y float64) float64) *frame.Column {
	return numbers(name, len(d.origin), func(i int) float64 {
		if math.IsNaN(d.Y[i]) {
			return math.NaN()
		}
		return score(i, d.Y[i])
	})
}

func interval(m *gp.Marginals, level float64) []*frame.Column {
	lower, upper := make([]float64, len(m.Mean)), make([]float64, len(m.Mean))
	for i := range lower {
		lower[i], upper[i] = m.Interval(i, level)
	}
	return []*frame.Column{frame.Numbers("lower", lower), frame.Numbers("upper", upper)}
}

func numbers(name string, rows int, value func(row int) float64) *frame.Column {
	values := make([]float64, rows)
	for row := range values {
		values[row] = value(row)
	}
	return frame.Numbers(name, values)
}

func roots(name string, variances []float64) *frame.Column {
	return numbers(name, len(variances), func(row int) float64 { return math.Sqrt(variances[row]) })
}

func words(name string, levels []string, codes []float64) *frame.Column {
	cells := make([]string, len(codes))
	for row, code := range codes {
		cells[row] = levelName(levels, code)
	}
	return frame.Strings(name, cells)
}
