package explore

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/tabular"
)

const (
	// mostDots is the rows drawn, times the slices. It trades their look against the time that the browser takes.
	mostDots = 10_000
	// rankingTime is how long the page waits for the inputs' shares. Without them it keeps the model's order.
	rankingTime = 20 * time.Second
)

// whatIf is a saved model, as the page gets to know it.
type whatIf struct {
	// Inputs are in the model's order, as the values of a question are.
	Inputs []*input `json:"inputs"`
	// Outputs are the names of the targets, and Classes those of a label's values.
	Outputs []string `json:"outputs"`
	Classes []string `json:"classes"`
	// Exposure names the column by which counts are divided, if there is one.
	Exposure string `json:"exposure"`
	Rows     int    `json:"rows"`
	// Y has the target of each row that is drawn, and Output says which target that is.
	Y      []float64 `json:"y"`
	Output []float64 `json:"output"`

	model *tabular.Model
	data  gp.Data
	far   float64 // see farDistance
	rank  func()
}

func newWhatIf(ctx context.Context, model *tabular.Model) *whatIf {
	data, report := model.Predictor.Data(), model.Report
	w := &whatIf{model: model, data: data, Outputs: []string{report.Target}, Exposure: data.Labels.Exposure, Rows: len(data.Y)}
	for code := range model.Predictor.Members()[0].Posterior.Model().Traits().Classes {
		w.Classes = append(w.Classes, nameOf(data.Labels.Classes, code))
	}
	for j, name := range report.Inputs {
		w.addInput(j, name)
	}
	outputs := make([]float64, w.Rows)
	if j := slices.IndexFunc(data.Labels.Inputs, func(c gp.Column) bool { return c.Kind == gp.OutputColumn }); j >= 0 {
		w.Outputs, outputs = data.Labels.Levels[j], w.seen(j)
	}
	for _, row := range evenly(w.Rows, mostDots/min(max(2, len(w.Inputs)), mostSlices)) {
		w.addRow(row, outputs[row])
	}
	if w.Rows > 0 {
		w.far = w.farDistance()
		for j, value := range w.typicalRow() {
			w.Inputs[j].Start = value
		}
	}
	w.rank = sync.OnceFunc(func() { w.addShares(ctx) })
	return w
}

// addInput adds the one of that name, which is column j if the data have no labels.
func (w *whatIf) addInput(j int, name string) {
	label := gp.Column{Name: name}
	if at := slices.IndexFunc(w.data.Labels.Inputs, func(c gp.Column) bool { return c.Name == name }); at >= 0 {
		j, label = at, w.data.Labels.Inputs[at]
	}
	var names []string // of its levels
	if label.Kind == gp.CategoryColumn && j < len(w.data.Labels.Levels) {
		names = slices.Clone(w.data.Labels.Levels[j])
	}
	for label.Kind == gp.CategoryColumn && w.Rows > 0 && len(names) <= int(slices.Max(w.seen(j))) {
		names = append(names, nameOf(names, len(names)))
	}
	w.Inputs = append(w.Inputs, newInput(label, j, names, w.seen(j)))
}

func (w *whatIf) seen(column int) []float64 {
	if w.Rows == 0 {
		return nil
	}
	return mat.Col(nil, column, w.data.X)
}

// addRow adds one to those that are drawn. A count is drawn for an exposure of 1, as it is predicted.
func (w *whatIf) addRow(row int, output float64) {
	y := w.data.Y[row]
	if w.data.Exposure != nil && w.data.Exposure[row] > 0 {
		y /= w.data.Exposure[row]
	}
	w.Y, w.Output = append(w.Y, y), append(w.Output, output)
	for _, in := range w.Inputs {
		in.Seen = append(in.Seen, in.all[row])
	}
}

func (w *whatIf) addShares(ctx context.Context) {
	if len(w.Inputs) == 1 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, rankingTime)
	defer cancel()
	explanation, err := gp.Effects(ctx, w.model.Predictor, level)
	if err != nil {
		return // the page says that the inputs are not ranked
	}
	for _, effect := range explanation.Inputs {
		for _, in := range w.Inputs {
			if in.column == effect.Column {
				in.Share, in.Shared = effect.Share, effect.Dependence > 0.5
			}
		}
	}
}

func (w *whatIf) setup(context.Context, struct{}) (*whatIf, error) {
	w.rank()
	return w, nil
}

// nameOf returns that of a code. A program may have saved a model without the names.
func nameOf(names []string, code int) string {
	if code < len(names) {
		return names[code]
	}
	return strconv.Itoa(code)
}
