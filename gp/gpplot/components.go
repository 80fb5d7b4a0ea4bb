package gpplot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels"
)

// maxComponents is how many panels still make a picture.
const maxComponents = 24

// Components draws the posterior of each summand of the kernel, one under
// another, on the model's scale. With one input, the whole prediction and the
// data come first. With several, each summand is drawn along the first input that
// it depends on, with the others at their medians. Of a mixture it shows the
// heaviest member's summands. Each panel costs as much as the curve of [Prediction].
func Components(ctx context.Context, p gp.Predictor, s *Settings) (*Picture, error) {
	sc, err := newScene(p, s)
	if err != nil {
		return nil, err
	}
	parts, err := sc.parts(ctx, p.Members()[0].Posterior)
	if err != nil {
		return nil, err
	}
	whole := &Picture{func() chart.Sheet { return chart.Sheet{} }}
	title := sc.target + ": each part along one input, with the others at their medians"
	if len(sc.inputs) == 1 {
		title = sc.target + " and its parts"
		whole, err = sc.curve(ctx, p, 0)
		if err != nil {
			return nil, err
		}
	}
	return &Picture{func() chart.Sheet {
		sheet := whole.sheet()
		sheet.Title, sheet.Cell = cmp.Or(sc.title, title), vg.Point{X: 820, Y: 190}
		for _, part := range parts {
			panel := chart.NewPanel(part.caption, sc.inputs[part.input].Name, part.scale)
			panel.Title.TextStyle.Font = chart.Sans(12)
			for _, b := range part.bands {
				panel.Area("", part.x, b.low, b.high, chart.Pale(chart.Blue))
			}
			panel.Line("", part.x, part.mean, chart.Solid(chart.Blue, chart.Thin))
			sc.calendar(&panel.X, part.input)
			pad(&panel.Y)
			sheet.Rows = append(sheet.Rows, []*chart.Panel{panel})
		}
		alignLeft(sheet.Rows)
		return sheet
	}}, nil
}

// part is one summand along one input.
type part struct {
	trace
	caption, scale string
	input          int
}

func (s *scene) parts(ctx context.Context, p *gp.Posterior) ([]part, error) {
	summands := tree.New(p.Model().Kernel, len(s.inputs)).Summands()
	if len(summands) > maxComponents {
		return nil, fmt.Errorf("%w: a picture holds %d summands, not %d; draw the prediction instead", gp.ErrTooLarge, maxComponents, len(summands))
	}
	scale := s.model.LatentName(s.target)
	if s.observed.Discrete || s.model.Scales != nil {
		scale = "the latent function"
	}
	_, categories := s.kindsOfInput()
	along := map[int][]gp.Component{}
	var parts []part
	for i, k := range summands {
		j := s.firstInput(k)
		x := s.probes(p, j)
		at := x
		if slices.Contains(categories, j) { // there is nothing between two codes
			at = nearestOf(x, slices.Compact(slices.Sorted(slices.Values(s.shown(j)))))
		}
		if along[j] == nil {
			var err error
			along[j], err = p.Components(ctx, s.transect(j, at))
			if err != nil {
				return nil, err
			}
		}
		c := along[j][i]
		m := gp.Marginals{Mean: c.Mean, LatentVar: c.LatentVar, ObservedVar: c.LatentVar}
		t, err := s.trace(x, c.Mean, m.LatentInterval)
		if err != nil {
			return nil, err
		}
		next := part{t, shape(k), scale, j}
		if i < len(s.captions) {
			next.caption = s.captions[i]
		}
		parts = append(parts, next.legible())
	}
	return parts, nil
}

// nearestOf returns, for each value, the nearest of the sorted codes.
func nearestOf(values, codes []float64) (nearest []float64) {
	for _, v := range values {
		nearest = append(nearest, codes[floats.NearestIdx(codes, v)])
	}
	return nearest
}

// legible swaps a band that would flatten the curve for a remark. Such a band
// shows only that the part's level trades off against the trend's.
func (p part) legible() part {
	low, high := extent(p.mean)
	narrowest := floats.Min(floats.SubTo(make([]float64, len(p.x)), p.bands[0].high, p.bands[0].low))
	if narrowest > 4*(high-low) {
		p.caption += " (band not drawn: ±" + digits.Text(narrowest/2, 2) + " or more)"
		p.bands = nil
	}
	return p
}

// transect returns points at which input j is x, and the others their medians.
func (s *scene) transect(j int, x []float64) *mat.Dense {
	at := mat.NewDense(len(x), len(s.inputs), slices.Repeat(s.typicalPoint(), len(x)))
	at.SetCol(j, x)
	return at
}

// firstInput returns the first input that a summand depends on, or 0. It passes
// over one along which the summand hardly changes, and prefers a number to a category.
func (s *scene) firstInput(summand *tree.Node) int {
	var telling, others []int
	for _, leaf := range summand.Leaves() {
		for _, j := range leaf.Columns {
			switch {
			case leaf.Constant:
			case leaf.Codes || s.flatAlong(leaf, j):
				others = append(others, j)
			default:
				telling = append(telling, j)
			}
		}
	}
	return slices.Concat(telling, others, []int{0})[0]
}

// flatAlong reports whether the leaf's length for input j dwarfs the data.
func (s *scene) flatAlong(leaf *tree.Node, j int) bool {
	low, high := extent(columnOf(s.x, j))
	for i, param := range leaf.Own {
		if param.Kind == kernels.Length && slices.Equal(leaf.ColumnsOf(i), []int{j}) {
			return param.Value > 100*(high-low)
		}
	}
	return false
}

// shape names a kernel without its numbers: "rbf × periodic".
func shape(node *tree.Node) string {
	var names []string
	for _, part := range node.Parts {
		if !part.Constant || node.Operator != traits.Product {
			names = append(names, shape(part))
		}
	}
	switch {
	case len(node.Parts) == 0:
		return node.Name
	case len(names) == 0: // a product of constants
		return node.Parts[0].Name
	case node.Operator == traits.Sum:
		return "(" + strings.Join(names, " + ") + ")"
	}
	return strings.Join(names, " × ")
}

// alignLeft pads the panels' vertical axes to one width, so that they line up.
func alignLeft(rows [][]*chart.Panel) {
	width := func(axis plot.Axis) (widest vg.Length) {
		for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			widest = max(widest, axis.Tick.Label.Width(tick.Label))
		}
		return widest
	}
	var widest vg.Length
	for _, row := range rows {
		widest = max(widest, width(row[0].Y))
	}
	for _, row := range rows {
		row[0].Y.Label.Padding += widest - width(row[0].Y)
	}
}
