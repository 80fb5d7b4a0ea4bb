package gpplot

import (
	"cmp"
	"context"
	"fmt"
	"image/color"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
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
	center, _ := s.center(m)
	var predicted []float64
	if s.unseenX.Len > 0 {
		ahead, err := p.Predict(ctx, s.unseenX)
		if err != nil {
			return nil, err
		}
		predicted, _ = s.center(ahead)
	}
	d := p.Data()
	center = perExposure(center, d.Exposure)
	if err := drawable(s.y, center, s.unseenY, predicted); err != nil {
		return nil, err
	}
	var inside, outside cloud
	for i, y := range d.Y {
		c := &inside
		if low, high := m.Interval(i, s.level); y < low || y > high {
			c = &outside
		}
		c.x, c.y = append(c.x, s.y[i]), append(c.y, center[i])
	}
	inside, outside = thin(inside.x, inside.y), thin(outside.x, outside.y)
	unseen := thin(s.unseenY, predicted)
	low, high := extent(s.y, center, s.unseenY, predicted)
	return &Picture{func() chart.Sheet {
		panel := diagonalPanel("observed "+s.target, "predicted "+s.target, low, high)
		panel.Dots("inside its "+s.percent()+" interval", inside.x, inside.y, chart.Blue)
		panel.Samples("outside it", outside.x, outside.y, 2.4, func(int) color.Color { return color.White })
		unseen.markUnseen(panel)
		return s.diagonalSheet(panel)
	}}, nil
}

// diagonalPanel returns axes with the line on which the two agree.
func diagonalPanel(x, y string, low, high float64) *chart.Panel {
	panel := chart.NewPanel("", x, y)
	panel.Line("", []float64{low, high}, []float64{low, high}, chart.Dashed(chart.Grey, chart.Thin))
	return panel
}

func (s *scene) diagonalSheet(panel *chart.Panel) chart.Sheet {
	pad(&panel.X)
	pad(&panel.Y)
	title := cmp.Or(s.title, "Each row predicted from the others")
	return chart.Sheet{Title: title, Rows: [][]*chart.Panel{{panel}}, Cell: vg.Point{X: 560, Y: 520}}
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
