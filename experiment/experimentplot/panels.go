package experimentplot

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/experiment"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/pictures/chart"
)

// scatter gathers finite points.
type scatter struct{ x, y []float64 }

func (s *scatter) add(x, y float64) {
	if !math.IsNaN(x+y) && !math.IsInf(x+y, 0) {
		s.x, s.y = append(s.x, x), append(s.y, y)
	}
}

func (s scatter) draw(p *chart.Panel, label string, glyph draw.GlyphStyle) {
	if len(s.x) > 0 {
		p.Marks(label, s.x, s.y, glyph)
	}
}

const otherLabel = "run that does not count"

// logIfWide puts an axis on a log scale if its values are positive, and a linear one would flatten the least of them.
func logIfWide(axis *plot.Axis) {
	const wide = 300
	if axis.Min > 0 && axis.Max > wide*axis.Min {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, chart.LogTicks{}
	}
}

// progress shows each run's result in turn, and the best that had been measured by then.
func progress(r *experiment.Report, history []experiment.Run) *chart.Panel {
	goal := r.Goals[0]
	p := chart.NewPanel("Progress", "run", goal.Name)
	var runs, others, record, best, failed scatter
	for i, run := range history {
		number, result := float64(i+1), run.Results[0].Number
		if !run.Counts {
			others.add(number, result)
			continue
		}
		runs.add(number, result)
		if run.Row == r.Best[0].Row {
			best.add(number, result)
		}
		if n := len(record.y); n > 0 {
			record.add(number, record.y[n-1])
			if (result > record.y[n-1]) != goal.Maximize {
				continue
			}
		}
		record.add(number, result)
	}
	if len(record.x) > 1 {
		p.Line("best measured so far", record.x, record.y, chart.Solid(chart.Grey, chart.Thin))
	}
	others.draw(p, otherLabel, otherGlyph)
	runs.draw(p, "run", runGlyph)
	best.draw(p, "best run", bestGlyph)
	worst := 0.0
	if results := slices.Concat(runs.y, others.y); len(results) > 0 {
		worst = map[bool]float64{true: slices.Min(results), false: slices.Max(results)}[goal.Maximize]
	}
	for i, run := range history {
		if run.State == experiment.GaveNone {
			failed.add(float64(i+1), worst)
		}
	}
	failed.draw(p, "failed", failGlyph)
	logIfWide(&p.Y)
	return p
}

// slicePanel shows the model along one input, and where the best run and the next ones lie on it.
func slicePanel(r *experiment.Report, s experiment.Slice) *chart.Panel {
	in := s.Input
	p := chart.NewPanel("Along "+in.Name+", through the best run", in.Name, r.Goals[0].Name)
	position := func(at experiment.Point) float64 {
		if in.Levels == nil {
			return at.Number(in.Name)
		}
		i := slices.IndexFunc(s.At, func(level experiment.Setting) bool {
			return level.Number == at.Number(in.Name) || safetext.SameName(level.Text, at.Text(in.Name))
		})
		return float64(i)
	}
	var mean, lower, upper, best, next scatter
	for i, e := range s.Estimates {
		if x := position(s.At[i : i+1]); !math.IsInf(float64(e.Mean+e.Lower+e.Upper), 0) {
			mean.add(x, float64(e.Mean))
			lower.add(x, float64(e.Lower))
			upper.add(x, float64(e.Upper))
		}
	}
	if len(mean.x) == 0 {
		return p
	}
	if in.Levels == nil {
		p.Area("95% interval", mean.x, lower.y, upper.y, chart.Pale(chart.Blue))
		p.Line("model", mean.x, mean.y, chart.Solid(chart.Blue, chart.Thick))
	} else {
		drawLevels(p, s.At, mean, lower.y, upper.y)
	}
	best.add(position(r.Best[0].Inputs), r.Best[0].Results[0].Number)
	best.draw(p, "best run", bestGlyph)
	floor := p.Y.Min
	for _, suggestion := range r.Next {
		next.add(position(suggestion.Inputs), floor)
	}
	next.draw(p, "next", nextGlyph)
	if in.Log {
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, chart.LogTicks{}
	}
	logIfWide(&p.Y)
	return p
}

// drawLevels gives each level a bar.
func drawLevels(p *chart.Panel, levels []experiment.Setting, mean scatter, lower, upper []float64) {
	const halfWidth, lettersAcross = 0.3, 60
	for i, x := range mean.x {
		across := []float64{x - halfWidth, x + halfWidth}
		p.Area("", across, []float64{lower[i], lower[i]}, []float64{upper[i], upper[i]}, chart.Pale(chart.Blue))
		p.Line("", across, []float64{mean.y[i], mean.y[i]}, chart.Solid(chart.Blue, chart.Thick))
	}
	var ticks plot.ConstantTicks
	every := 1 + len(levels)/13
	for i := 0; i < len(levels); i += every {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: safetext.Shorten(safetext.Line(levels[i].Text), max(4, lettersAcross*every/len(levels)))})
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max = ticks, -0.5, float64(len(levels))-0.5
}

// front shows the runs by two of their goals.
func front(r *experiment.Report, history []experiment.Run, across, up int) *chart.Panel {
	label := func(g experiment.Goal) string {
		return g.Name + map[bool]string{true: " (higher is better)", false: " (lower is better)"}[g.Maximize]
	}
	p := chart.NewPanel("", label(r.Goals[across]), label(r.Goals[up]))
	var runs, others, best, next scatter
	for _, run := range history {
		into := &others
		if run.Counts {
			into = &runs
		}
		into.add(run.Results[across].Number, run.Results[up].Number)
	}
	for _, run := range r.Best {
		best.add(run.Results[across].Number, run.Results[up].Number)
	}
	for _, suggestion := range r.Next {
		next.add(float64(suggestion.Estimates[across].Mean), float64(suggestion.Estimates[up].Mean))
	}
	others.draw(p, otherLabel, otherGlyph)
	runs.draw(p, "run", runGlyph)
	best.draw(p, "front", bestGlyph)
	next.draw(p, "next, as expected", nextGlyph)
	logIfWide(&p.X)
	logIfWide(&p.Y)
	return p
}
