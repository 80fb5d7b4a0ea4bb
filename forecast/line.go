package forecast

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// unlikelyLine is the chance below which steps of nearly one size are not put down to luck.
const unlikelyLine = 0.01

// chanceOfLine is that of a random walk taking steps as steady as those of a few values. It is 1 for
// more values, which can tell the models apart by their errors.
func chanceOfLine(values []float64) float64 {
	const many = 24
	if len(values) >= many || !varies(values) {
		return 1
	}
	steps := floats.SubTo(make([]float64, len(values)-1), values[1:], values[:len(values)-1])
	mean, sd := stat.MeanStdDev(steps, nil)
	count := float64(len(steps))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: count - 1}.Survival(min(1e6, math.Abs(mean)/sd*math.Sqrt(count)))
}

// line reports whether the rows are few and lie on a line, and whether they do so best on a scale other than the plain one.
func (p *pilot) line() (isLine, isRelative bool) {
	least := unlikelyLine
	for _, c := range p.fits {
		if chance := chanceOfLine(onScale(p.rows.Values, c.model.Transform)); chance < least {
			least, isLine, isRelative = chance, true, !c.isLinear()
		}
	}
	return isLine, isRelative
}
