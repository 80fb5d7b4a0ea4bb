package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/optimize"
	"example.com/covary/tabular"
)

// The slices share a number of points, which sets the time of an answer.
const (
	slicePoints       = 600
	fewestSlicePoints = 32
	mostSlices        = 24
)

// question is the state of the page of a model.
type question struct {
	Values []float64 // of each input
	Slices []int     // the inputs to slice through
	Output int
}

type reply struct {
	At     curve   `json:"at"` // of one point
	Slices []curve `json:"slices"`
	// Far says why the point is far from the data, or is "".
	Far string `json:"far"`
}

// curve is the prediction at some values of one input.
type curve struct {
	X     []float64     `json:"x"`
	Mean  []frame.Float `json:"mean"`
	Lower []frame.Float `json:"lower"`
	Upper []frame.Float `json:"upper"`
	// Chances has the probability of each class at each value, if the target is a label.
	Chances [][]float64 `json:"chances"`
}

func (w *whatIf) ask(ctx context.Context, q question) (*reply, error) {
	if err := w.check(q); err != nil {
		return nil, err
	}
	at, err := w.predict(ctx, q.Output, [][]float64{q.Values})
	if err != nil {
		return nil, err
	}
	r := &reply{Slices: make([]curve, len(q.Slices)), Far: w.whyFar(q.Values, at.Warnings)}
	w.extend(&r.At, at.Marginals, 0)

	var points [][]float64
	for k, j := range q.Slices {
		r.Slices[k].X = w.Inputs[j].grid(max(fewestSlicePoints, slicePoints/len(q.Slices)), q.Values[j])
		for _, x := range r.Slices[k].X {
			point := slices.Clone(q.Values)
			point[j] = x
			points = append(points, point)
		}
	}
	along, err := w.predict(ctx, q.Output, points)
	if err != nil {
		return nil, err
	}
	point := 0
	for k := range r.Slices {
		for range r.Slices[k].X {
			w.extend(&r.Slices[k], along.Marginals, point)
			point++
		}
	}
	return r, nil
}

func (w *whatIf) check(q question) error {
	isNoInput := func(j int) bool { return j < 0 || j >= len(w.Inputs) }
	if len(q.Values) != len(w.Inputs) || q.Output < 0 || q.Output >= len(w.Outputs) ||
		len(q.Slices) == 0 || len(q.Slices) > mostSlices || slices.ContainsFunc(q.Slices, isNoInput) {
		return errors.New("the page belongs to another model: load it again")
	}
	for j, in := range w.Inputs {
		if !in.accepts(q.Values[j]) {
			return fmt.Errorf("%s has no such level", in.Name)
		}
	}
	return nil
}

// predict goes through a frame, so that its answers are those of gpdemo predict.
func (w *whatIf) predict(ctx context.Context, output int, points [][]float64) (*tabular.Predictions, error) {
	model, err := w.model.Output(w.Outputs[output])
	if err != nil {
		return nil, err
	}
	columns := make([]*frame.Column, len(w.Inputs))
	for j, in := range w.Inputs {
		values := make([]float64, len(points))
		for i, point := range points {
			values[i] = point[j]
		}
		if columns[j], err = in.frameColumn(values); err != nil {
			return nil, err
		}
	}
	data, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return model.Predict(ctx, data)
}

// extend appends point i of m. The interval of a label is that of its probability.
func (w *whatIf) extend(c *curve, m *gp.Marginals, i int) {
	var lower, upper float64
	switch len(w.Classes) {
	case 0:
		lower, upper = m.Interval(i, level)
	case 2:
		lower, upper = m.LatentInterval(i, level)
	}
	c.Mean, c.Lower, c.Upper = append(c.Mean, frame.Float(m.Mean[i])), append(c.Lower, frame.Float(lower)), append(c.Upper, frame.Float(upper))
	if w.Classes != nil {
		c.Chances = append(c.Chances, m.Probabilities(i))
	}
}

func (w *whatIf) whyFar(point []float64, warnings []gp.Warning) string {
	if w.Rows == 0 {
		return "The model has no data: this is its prior."
	}
	var beyond []string
	for j, in := range w.Inputs {
		if in.Levels == nil && (point[j] < in.least || point[j] > in.most) {
			beyond = append(beyond, in.Name)
		}
	}
	_, distance := w.nearest(point, -1)
	switch {
	case slices.ContainsFunc(warnings, func(w gp.Warning) bool { return w.Kind == optimize.FarFromData }):
		return "This point is far from the data: the model has fallen back to its trend."
	case beyond != nil:
		return "This point is beyond the range of the data in " + safetext.Some(beyond) + "."
	case distance > w.far:
		return fmt.Sprintf("This point is far from the data: no row has values like these together. The nearest is %.1f standard deviations away.", distance)
	}
	return ""
}
