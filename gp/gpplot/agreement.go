package gpplot

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/pictures/chart"
)

// agreement draws each row's leave-one-out prediction against its value.
func (s *scene) agreement(ctx context.Context, p gp.Predictor) (*Picture, error) {
	m, err := p.LeaveOneOut(ctx)
	if err != nil {
		return nil, err
	}
	if len(s.y) == 0 {
		return nil, fmt.Errorf("%w: a prior can be drawn only along one or two inputs", gp.ErrData)
	}
	if m.Probabilities(0) != nil {
		return s.reliability(m), nil
	}
	d, column := p.Data(), slices.IndexFunc(s.inputs, func(c gp.Column) bool { return c.Kind == gp.OutputColumn })
	if column < 0 {
		panel, err := s.agreementPanel(ctx, p, m, d.Exposure)
		if err != nil {
			return nil, err
		}
		return &Picture{func() chart.Sheet { return s.diagonalSheet(panel()) }}, nil
	}
	var panels []func() *chart.Panel // one for each output, as their units differ
	for _, code := range slices.Compact(slices.Sorted(slices.Values(s.x.Column(column)))) {
		rows := rowsOfLevel(s.x, column, code)
		own, _ := m.Pick(rows) // they are its own
		panel, err := s.only(column, code).agreementPanel(ctx, p, own, points.Pick(d.Exposure, rows))
		if err != nil {
			return nil, err
		}
		panels = append(panels, panel)
	}
	return &Picture{func() chart.Sheet {
		var drawn []*chart.Panel
		for _, panel := range panels {
			drawn = append(drawn, panel())
		}
		return s.diagonalSheet(drawn...)
	}}, nil
}

// agreementPanel returns what draws the scene's rows, of which m are the leave-one-out predictions.
func (s *scene) agreementPanel(ctx context.Context, p gp.Predictor, m *gp.Marginals, exposure []float64) (func() *chart.Panel, error) {
	center, _ := s.center(m)
	var predicted []float64
	if s.unseenX.Len > 0 {
		ahead, err := p.Predict(ctx, s.unseenX)
		if err != nil {
			return nil, err
		}
		predicted, _ = s.center(ahead)
	}
	center = perExposure(center, exposure)
	if err := drawable(s.y, center, s.unseenY, predicted); err != nil {
		return nil, err
	}
	var inside, outside cloud
	for i, y := range s.y {
		seen := m.Nearest(i, y)
		if len(exposure) > 0 {
			seen = math.Round(y * exposure[i]) // the count behind the rate
		}
		c := &inside
		if low, high := m.Interval(i, s.level); seen < low || seen > high {
			c = &outside
		}
		c.x, c.y = append(c.x, y), append(c.y, center[i])
	}
	inside, outside = thin(inside.x, inside.y), thin(outside.x, outside.y)
	unseen := thin(s.unseenY, predicted)
	low, high := extent(s.y, center, s.unseenY, predicted)
	return func() *chart.Panel {
		panel := diagonalPanel("observed "+s.target, "predicted "+s.target, low, high)
		panel.Dots("inside its "+s.percent()+" interval", inside.x, inside.y, chart.Blue)
		panel.Samples("outside it", outside.x, outside.y, 2.4, func(int) color.Color { return color.White })
		unseen.markUnseen(panel)
		return panel
	}, nil
}

// diagonalPanel returns axes with the line on which the two agree.
func diagonalPanel(x, y string, low, high float64) *chart.Panel {
	panel := chart.NewPanel("", x, y)
	panel.Line("", []float64{low, high}, []float64{low, high}, chart.Dashed(chart.Grey, chart.Thin))
	return panel
}

func (s *scene) diagonalSheet(panels ...*chart.Panel) chart.Sheet {
	for _, panel := range panels {
		pad(&panel.X)
		pad(&panel.Y)
	}
	sheet := chart.Sheet{Title: cmp.Or(s.title, "Each row predicted from the others"), Cell: vg.Point{X: 560, Y: 520}}
	sheet.Rows = slices.Collect(slices.Chunk(panels, int(math.Ceil(math.Sqrt(float64(len(panels)))))))
	if len(panels) > 1 {
		sheet.Cell, sheet.OneLegend = vg.Point{X: 380, Y: 340}, true
	}
	return sheet
}

// reliability draws how often labels came true against the probability that they
// were given, in ten groups. Of two labels it takes the second, and of more, all.
func (s *scene) reliability(m *gp.Marginals) *Picture {
	const groups = 10
	var count, given, hits [groups]float64
	first, name := 0, "a class"
	if len(m.Probabilities(0)) == 2 {
		first, name = 1, s.className(1)
	}
	for i, y := range s.y {
		for class, chance := range m.Probabilities(i)[first:] {
			group := min(int(chance*groups), groups-1)
			count[group], given[group] = count[group]+1, given[group]+chance
			if y == float64(first+class) {
				hits[group]++
			}
		}
	}
	return &Picture{func() chart.Sheet {
		panel := diagonalPanel("predicted probability of "+name, "how often it was so", 0, 1)
		var shares cloud
		for group, n := range count {
			if n == 0 {
				continue
			}
			x := given[group] / n
			posterior := distuv.Beta{Alpha: hits[group] + 0.5, Beta: n - hits[group] + 0.5} // Jeffreys's interval
			ends := []float64{posterior.Quantile((1 - s.level) / 2), posterior.Quantile((1 + s.level) / 2)}
			panel.Line(s.percent()+" interval", []float64{x, x}, ends, chart.Solid(latentBand, chart.Thick))
			shares.x, shares.y = append(shares.x, x), append(shares.y, hits[group]/n)
		}
		panel.Dots("rows with like predictions", shares.x, shares.y, chart.Blue)
		return s.diagonalSheet(panel)
	}}
}
