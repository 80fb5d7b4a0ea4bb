package points

import "slices"

// Values returns the one column of g, or nil if g is empty.
func (g Growing) Values() []float64 {
	if g.Len == 0 {
		return nil
	}
	return g.Column(0)
}

// AppendOr appends to an optional column, in which no values at all stand for
// the usual one in every row. There are old rows in g, and added rows in more.
func (g Growing) AppendOr(usual float64, old int, more []float64, added int) Growing {
	if g.Len == 0 && len(more) == 0 {
		return g
	}
	if g.Len == 0 {
		g.Set = Values(slices.Repeat([]float64{usual}, old))
	}
	if len(more) == 0 {
		more = slices.Repeat([]float64{usual}, added)
	}
	return g.Append(Values(more))
}

// Apply returns f at each point.
func (s Set) Apply(f func(x []float64) float64) []float64 {
	values, point := make([]float64, s.Len), make([]float64, s.Dim)
	for i := range values {
		values[i] = f(s.Point(point, i))
	}
	return values
}
