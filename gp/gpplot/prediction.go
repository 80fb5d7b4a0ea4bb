package gpplot

import (
	"cmp"
	"context"
	"image/color"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/internal/score"
)

// Prediction draws p with its data.
//
//   - One input: the mean, with bands for the function and for new observations.
//     It predicts at 1,200 points, or up to 32 times as many for a long series.
//   - Two: maps of the mean and of its uncertainty, with the data. The first fades
//     where the data do not reach, and on a log scale it shows the median. Places
//     keep their true proportions, with the longitude across. It predicts at
//     6,400 to 60,000 points.
//   - More: each row's leave-one-out prediction against its observed value.
//
// Where a log scale skews the prediction so far that its mean is not a typical
// value, the median takes the mean's place.
func Prediction(ctx context.Context, p gp.Predictor, s *Settings) (*Picture, error) {
	sc, err := newScene(p, s)
	if err != nil {
		return nil, err
	}
	switch len(sc.inputs) {
	case 1:
		return sc.curve(ctx, p)
	case 2:
		return sc.maps(ctx, p)
	}
	return sc.agreement(ctx, p)
}

func (s *scene) curve(ctx context.Context, p gp.Predictor) (*Picture, error) {
	x := s.probes(p, 0)
	m, err := p.Predict(ctx, gp.Points(x...))
	if err != nil {
		return nil, err
	}
	center, centerName := score.Center(m)
	t, err := s.trace(x, center, m.Interval, m.LatentInterval)
	if err = cmp.Or(err, drawable(s.y, s.unseenY)); err != nil {
		return nil, err
	}
	observed, latent := t.bands[0], t.bands[1]
	data, unseen := thin(columnOf(s.x, 0), s.y), thin(columnOf(s.unseenX, 0), s.unseenY)
	title, name := cmp.Or(s.title, s.target+" against "+s.inputs[0].Name), s.inputs[0].Name
	return &Picture{func() chart.Sheet {
		panel := chart.NewPanel("", name, s.target)
		crowded := len(data.x) > 3000 // the dots would hide the bands
		if crowded {
			panel.Dots("data", data.x, data.y, color.Gray{0xaa})
		}
		band := s.percent() + " of observations"
		if s.noiseVar != nil {
			band += ", error bars aside"
		}
		panel.Area(band, t.x, observed.low, observed.high, color.NRGBA{0x56, 0xb4, 0xe9, 0x48})
		panel.Area(s.percent()+" for the function", t.x, latent.low, latent.high, color.NRGBA{0x94, 0xc4, 0xe2, 0xff})
		panel.Line(centerName, t.x, t.mean, chart.Solid(chart.Blue, chart.Thin))
		if !crowded {
			s.errorBars(panel)
			panel.Dots("data", data.x, data.y, chart.Black)
		}
		unseen.markUnseen(panel)
		s.calendar(&panel.X, 0)
		pad(&panel.Y)
		return chart.Sheet{Title: title, Rows: [][]*chart.Panel{{panel}}, Cell: vg.Point{X: 820, Y: 400}}
	}}, nil
}

// errorBars draws the data's known errors, at the level of the bands.
func (s *scene) errorBars(panel *chart.Panel) {
	label, z := s.percent()+" error bars", distuv.UnitNormal.Quantile((1+s.level)/2)
	for i := 0; i < len(s.noiseVar); i += 1 + len(s.noiseVar)/1000 {
		x, reach := s.x.At(i, 0), z*math.Sqrt(s.noiseVar[i])
		panel.Line(label, []float64{x, x}, []float64{s.y[i] - reach, s.y[i] + reach}, chart.Solid(chart.Grey, chart.Thin/2))
		label = ""
	}
}

func (s *scene) agreement(ctx context.Context, p gp.Predictor) (*Picture, error) {
	m, err := p.LeaveOneOut(ctx)
	if err != nil {
		return nil, err
	}
	ahead, err := p.Predict(ctx, s.unseenX)
	if err != nil {
		return nil, err
	}
	center, _ := score.Center(m)
	predicted, _ := score.Center(ahead)
	if err := drawable(s.y, center, s.unseenY, predicted); err != nil {
		return nil, err
	}
	var inside, outside cloud
	for i, y := range s.y {
		c := &inside
		if low, high := m.Interval(i, s.level); y < low || y > high {
			c = &outside
		}
		c.x, c.y = append(c.x, y), append(c.y, center[i])
	}
	inside, outside = thin(inside.x, inside.y), thin(outside.x, outside.y)
	unseen := thin(s.unseenY, predicted)
	low, high := extent(s.y, center, s.unseenY, predicted)
	return &Picture{func() chart.Sheet {
		panel := chart.NewPanel("", "observed "+s.target, "predicted "+s.target)
		panel.Line("", []float64{low, high}, []float64{low, high}, chart.Dashed(chart.Grey, chart.Thin))
		panel.Dots("inside its "+s.percent()+" interval", inside.x, inside.y, chart.Blue)
		panel.Samples("outside it", outside.x, outside.y, 2.4, func(int) color.Color { return color.White })
		unseen.markUnseen(panel)
		pad(&panel.X)
		pad(&panel.Y)
		title := cmp.Or(s.title, "Each row predicted from the others")
		return chart.Sheet{Title: title, Rows: [][]*chart.Panel{{panel}}, Cell: vg.Point{X: 560, Y: 520}}
	}}, nil
}
