package ascent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/kernels"
)

// Belief is a log-normal prior of one parameter, for Mode; for a signed parameter it is normal.
type Belief struct {
	// Spread is the standard deviation of the logarithm. 0 keeps the parameter at its value.
	Median, Spread float64
	// Scaled marks a variance whose median is multiplied by a factor that is fitted, and that all
	// such variances share. The prior then says how large they are beside each other, and next
	// to nothing of their overall size. The lower bound of such a variance is added to it.
	Scaled bool
	// Power, unless 0, multiplies the median by the next parameter to that power.
	Power float64
}

// ModeSettings are the options of Mode. The zero value gives the defaults.
type ModeSettings struct {
	// Tolerance is the gain in log posterior that is not worth a step; the default is 0.01.
	Tolerance float64
	// Steps is the most that are taken; the default is 60.
	Steps int
	// Rescale first gives the scaled variances the overall size that suits the data, for one more evaluation.
	Rescale bool
	// LogPrior, unless nil, is a further term of the log prior, with its gradient by the values of all the parameters.
	LogPrior func(values []float64) (float64, []float64)
}

// Peak is the outcome of Mode.
type Peak struct {
	// Model has the most probable parameters.
	Model gp.Model
	// LogPrior is that of the beliefs, relative to their medians. LogEvidence includes any further term.
	LogEvidence, LogPrior float64
	// Freedom is about how many parameters the data have settled.
	Freedom     float64
	Evaluations int
}

// Mode is optimize.Mode, which documents it.
func Mode(ctx context.Context, m gp.Model, d gp.Data, beliefs []Belief, s *ModeSettings) (*Peak, error) {
	const tolerance, steps = 0.01, 60
	s = cmp.Or(s, &ModeSettings{})
	p, err := newLogPosterior(ctx, m, d, beliefs)
	if err != nil {
		return nil, err
	}
	p.further = s.LogPrior
	start := p.position()
	if s.Rescale {
		evidence, err := p.evaluator.Evidence(ctx, p.values)
		if err != nil {
			return nil, err
		}
		const least = 1e-8 // for data that the trend explains exactly
		start[0] += math.Log(least+evidence.ChiSquare/float64(max(1, evidence.Freedom))) / p.units[0]
	}
	low, high := p.bounds()
	descent, err := lbfgs.Start(ctx, p.evaluate, start, low, high)
	if err != nil {
		return nil, err
	}
	if _, err := descent.Run(ctx, cmp.Or(s.Tolerance, tolerance), cmp.Or(s.Steps, steps)); err != nil {
		return nil, err
	}
	peak := &Peak{LogPrior: p.logPrior(descent.X), Evaluations: descent.Evaluations}
	peak.LogEvidence = -descent.Value - peak.LogPrior
	for at, x := range descent.X[1:] {
		// At the mode, the square of this distance is on average the share of the parameter that the data settled.
		z := x * p.units[1+at] / p.spreads[1+at]
		peak.Freedom += min(z*z, 1)
	}
	p.moveTo(descent.X)
	peak.Model, err = m.WithParams(p.values)
	return peak, err
}

// scaleSpread is that of the factor that scaled variances share. It is so wide that
// it only settles data with nothing to fit.
const scaleSpread = 10

// logPosterior is the function that Mode ascends. Its variables are the logarithm of the
// shared factor, and then each free parameter's distance from its median, all in units
// in which the posterior is about equally wide. That saves steps.
type logPosterior struct {
	evaluator      *gp.Evaluator
	params         []kernels.Param
	beliefs        []Belief
	free           []int     // indices of params
	units, spreads []float64 // of each variable
	values         []float64 // of params, at the last position
	further        func(values []float64) (float64, []float64)
}

func newLogPosterior(ctx context.Context, m gp.Model, d gp.Data, beliefs []Belief) (*logPosterior, error) {
	evaluator, err := m.Evaluator(ctx, d)
	if err != nil {
		return nil, err
	}
	p := &logPosterior{evaluator: evaluator.Warm(), params: m.Params(), beliefs: beliefs}
	if len(beliefs) != len(p.params) {
		return nil, fmt.Errorf("%w: %d beliefs for %d parameters", gp.ErrModel, len(beliefs), len(p.params))
	}
	overall := math.Sqrt(2 / float64(max(1, len(d.Y)))) // the standard error of a log variance
	p.units, p.spreads = []float64{overall}, []float64{scaleSpread}
	for i, param := range p.params {
		b := beliefs[i]
		p.values = append(p.values, param.Value)
		if param.Fixed || b.Spread == 0 {
			continue
		}
		if !(b.Spread > 0) || !param.Kind.Signed() && !(b.Median > 0) || b.Power != 0 && i+1 == len(beliefs) {
			return nil, fmt.Errorf("%w: %+v is no prior for %s", gp.ErrModel, b, param.Name)
		}
		unit := min(b.Spread, 10*overall) / 2
		if param.Kind.Signed() {
			unit = b.Spread * min(1, 10*overall) / 2
		}
		if param.Kind == kernels.Period { // in the unit of the others it would be so stiff that no step could be taken
			space, err := hyper.Of(ctx, m, d, nil)
			if err != nil {
				return nil, err
			}
			unit = min(unit, overall/space.Sensitivity(i, param.Value))
		}
		p.free, p.units, p.spreads = append(p.free, i), append(p.units, unit), append(p.spreads, b.Spread)
	}
	return p, nil
}

// floor is what is added to parameter i.
func (p *logPosterior) floor(i int) float64 {
	if p.beliefs[i].Scaled {
		return p.params[i].Min
	}
	return 0
}

// median is that of parameter i, given the next one, before the shared factor.
func (p *logPosterior) median(i int) float64 {
	b := p.beliefs[i]
	if b.Power == 0 {
		return b.Median
	}
	return b.Median * math.Pow(p.values[i+1], b.Power)
}

// distance is how far a value of parameter i lies from its median.
func (p *logPosterior) distance(i int, value float64) float64 {
	if p.params[i].Kind.Signed() {
		return value - p.median(i)
	}
	return math.Log((value - p.floor(i)) / p.median(i))
}

// farthestDistance, in a logarithm, keeps the ascent from overflowing.
const farthestDistance = 25

// position returns the variables at the present values, with the shared factor that the prior likes best.
func (p *logPosterior) position() []float64 {
	x := make([]float64, len(p.units))
	precision := 1.0 / (scaleSpread * scaleSpread)
	for at, i := range p.free {
		x[1+at] = p.distance(i, p.values[i])
		if b := p.beliefs[i]; b.Scaled {
			x[1+at] = max(x[1+at], -farthestDistance)
			x[0] += x[1+at] / (b.Spread * b.Spread)
			precision += 1 / (b.Spread * b.Spread)
		}
	}
	x[0] /= precision
	for at, i := range p.free {
		if p.beliefs[i].Scaled {
			x[1+at] -= x[0]
		}
	}
	return floats.DivTo(x, x, p.units)
}

func (p *logPosterior) bounds() (low, high []float64) {
	low, high = []float64{-farthestDistance}, []float64{farthestDistance}
	for _, i := range p.free {
		least, most := p.params[i].Limits()
		switch b := p.beliefs[i]; {
		case p.params[i].Kind.Signed():
			least, most = p.distance(i, least), p.distance(i, most)
		case b.Scaled || b.Power != 0: // moveTo sees to these
			least, most = -farthestDistance, farthestDistance
		default:
			least, most = max(p.distance(i, least), -farthestDistance), min(p.distance(i, most), farthestDistance)
		}
		low, high = append(low, least), append(high, most)
	}
	return floats.DivTo(low, low, p.units), floats.DivTo(high, high, p.units)
}

// moveTo sets the values from the variables.
func (p *logPosterior) moveTo(x []float64) {
	for at, i := range slices.Backward(p.free) { // a median may depend on the next value
		distance := x[1+at] * p.units[1+at]
		if p.beliefs[i].Scaled {
			distance += x[0] * p.units[0]
		}
		value := p.floor(i) + p.median(i)*math.Exp(distance)
		if p.params[i].Kind.Signed() {
			value = p.median(i) + distance
		}
		low, high := p.params[i].Limits()
		p.values[i] = min(max(value, low), high)
	}
}

func (p *logPosterior) logPrior(x []float64) (total float64) {
	for at, v := range x {
		z := v * p.units[at] / p.spreads[at]
		total -= z * z / 2
	}
	return total
}

// evaluate returns the negative log posterior and its gradient.
func (p *logPosterior) evaluate(ctx context.Context, x []float64) (float64, []float64, error) {
	p.moveTo(x)
	evidence, byValue, err := p.evaluator.Gradient(ctx, p.values)
	if err != nil {
		return 0, nil, err
	}
	if p.further != nil {
		term, slopes := p.further(p.values)
		evidence.Log += term
		floats.Add(byValue, slopes)
	}
	gradient := make([]float64, len(x))
	for at, i := range p.free {
		b, slope := p.beliefs[i], byValue[i]
		if !p.params[i].Kind.Signed() {
			slope *= p.values[i] - p.floor(i)
		}
		if (b.Scaled || b.Power != 0) && p.values[i] == p.params[i].Max {
			slope = 0
		}
		gradient[1+at] = slope
		if b.Scaled {
			gradient[0] += slope
		}
		if b.Power != 0 {
			byValue[i+1] += slope * b.Power / p.values[i+1]
		}
	}
	for at, unit := range p.units {
		gradient[at] = (x[at]*unit/(p.spreads[at]*p.spreads[at]) - gradient[at]) * unit
	}
	return -evidence.Log - p.logPrior(x), gradient, nil
}
