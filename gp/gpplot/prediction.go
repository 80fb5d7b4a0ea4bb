package gpplot

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/gp/spatial"
	"example.com/covary/internal/pictures/chart"
)

// Prediction draws p with its data.
//
//   - One input: the mean, with bands for the function and for new observations.
//     It predicts at 1,200 points, or up to 32 times as many for a long series.
//   - Two: maps of the mean and of its uncertainty, with the data. The first fades
//     where the data do not reach, and on a log scale it shows the median. Places
//     keep their true proportions, with the longitude across, and get a
//     variogram beside them. It predicts at
//     6,400 to 60,000 points.
//   - More: each row's leave-one-out prediction against its observed value, in a panel for each output.
//
// One category besides, or the column of several outputs, gives such a curve or map
// for each of up to six levels. Labels get curves or maps of their probabilities,
// and with more inputs, those against how often they came true. Counts with an
// exposure are drawn as rates. Noise that varies gets a panel of its own.
//
// Where a log scale skews the prediction so far that its mean is not a typical
// value, the median takes the mean's place.
func Prediction(ctx context.Context, p gp.Predictor, s *Settings) (*Picture, error) {
	sc, err := newScene(p, s)
	if err != nil {
		return nil, err
	}
	numbers, categories := sc.kindsOfInput()
	switch {
	case len(numbers) == 0 || len(numbers) > 2 || len(categories) > 1:
		return sc.agreement(ctx, p)
	case len(categories) == 0:
		if len(numbers) == 2 && sc.plane.Named {
			sc.variogram, _ = spatial.NewVariogram(ctx, p) // counts and labels have none
		}
		return sc.along(ctx, p, numbers)
	}
	levels := slices.Compact(slices.Sorted(slices.Values(sc.shown(categories[0]))))
	if len(levels) > mostLevels {
		return sc.agreement(ctx, p)
	}
	return sc.byLevel(ctx, p, numbers, categories[0], levels)
}

// mostLevels is how many rows of curves or maps still make a picture.
const mostLevels = 6

// along draws a curve along one input, or maps over two.
func (s *scene) along(ctx context.Context, p gp.Predictor, numbers []int) (*Picture, error) {
	if len(numbers) == 1 {
		return s.curve(ctx, p, numbers[0])
	}
	return s.maps(ctx, p, numbers[0], numbers[1])
}

// byLevel sets the pictures of a category's levels one under another.
func (s *scene) byLevel(ctx context.Context, p gp.Predictor, numbers []int, category int, levels []float64) (*Picture, error) {
	pictures := make([]*Picture, len(levels))
	for i, level := range levels {
		var err error
		pictures[i], err = s.only(category, level).along(ctx, p, numbers)
		if err != nil {
			return nil, err
		}
	}
	return &Picture{func() (whole chart.Sheet) {
		var rows [][]*chart.Panel
		for i, picture := range pictures {
			whole = picture.sheet()
			title := &whole.Rows[0][0].Title.Text
			caption := s.levelName(category, levels[i])
			if *title != "" {
				caption += ": " + *title
			}
			*title = chart.Fit(caption, 14, whole.Cell.X-100)
			rows = append(rows, whole.Rows...)
		}
		if len(numbers) == 1 {
			whole.Cell.Y = min(whole.Cell.Y, 260)
			alignLeft(rows)
		}
		whole.Title, whole.Rows, whole.OneLegend = cmp.Or(s.title, s.target+" by "+s.inputs[category].Name), rows, true
		return whole
	}}, nil
}
