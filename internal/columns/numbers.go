package columns

import (
	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Numbers returns the complete rows of some inputs and one target that are numbers or dates. Either may be left to its default.
func Numbers(f *frame.Frame, inputs []string, target string) (d gp.Data, s frame.Summary, warnings []gp.Warning, err error) {
	var r Roles
	if r.X, err = f.Find(inputs...); err == nil && target != "" {
		r.Y, err = f.Find(target)
	}
	if err != nil {
		return d, s, nil, err
	}
	if len(r.Y) > 1 {
		return d, s, nil, fault.Wrong("Y", "it takes one column here: run the command for each")
	}
	c, err := Choose(f, r)
	if err != nil {
		return d, s, nil, err
	}
	rows, skipped, err := Complete(f, append(c.X[:len(c.X):len(c.X)], c.Y[0])...)
	if err != nil {
		return d, s, nil, err
	}
	x := mat.NewDense(len(rows), len(c.X), nil)
	d = gp.Data{X: x, Y: At(c.Y[0], rows), Labels: gp.Labels{Output: c.Y[0].Label()}}
	for j, input := range c.X {
		x.SetCol(j, At(input, rows))
		d.Labels.Inputs = append(d.Labels.Inputs, input.Label())
	}
	return d, c.Summary(f, len(rows)), append(append(c.Warnings, skipped...), Doubts(f, c.X, c.Y...)...), nil
}
