package forecast

import "context"

// widening is the factor by which variances are raised, since the parameters are taken as known and are not.
// A collection knows more of them, and has measured how far its series' forecasts fall outside their intervals.
// The constants were chosen for the coverage at earlier origins of five collections.
func (s structure) widening() float64 {
	const alone = 20.0 // rows
	rows := len(s.rows.Times)
	if !s.lessons.hasWidening() {
		return 1 + min(1, alone/float64(rows))
	}
	// Those errors were of rows that gave the parameters, which flatters them the more, the fewer horizons the rows span.
	// That holds above all for what builds up over a horizon, as every row tells of the noise. They were also of one
	// model, and an average of several that differ in their trends is wider already.
	const ofNoise, ofBuildUp, byAveraging = 1, 3, 0.2
	_, horizon := s.pastOrigins()
	flattery := (ofNoise + ofBuildUp*s.buildUp) * float64(horizon) / float64(min(rows, s.window()))
	return s.lessons.Widening * (1 + flattery - byAveraging*s.buildUp)
}

// hasWidening reports whether a collection has measured one. l may be nil.
func (l *lessons) hasWidening() bool { return l != nil && l.Widening != 0 }

// buildUpShare returns the share of the variance at the horizon that is not yet there after one step.
func (p *pilot) buildUpShare(ctx context.Context) (float64, error) {
	last := len(p.rows.Times) - 1
	x := design(p.rows.rows([]int{last, last}), p.inputs)
	x.SetCol(0, []float64{p.end + p.step, p.end + float64(p.horizon)*p.step})
	ahead, err := p.best().posterior.Predict(ctx, x)
	if err != nil {
		return 0, err
	}
	noise := p.best().model.Noise.At(nil)
	return max(0, 1-(ahead.LinkVar[0]+noise)/(ahead.LinkVar[1]+noise)), nil
}
