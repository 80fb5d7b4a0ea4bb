package basis

import "errors"

// Func returns the basis of n functions whose values at x eval stores in dst.
// It has no bias of its own: Concat(Polynomial(0), Func(n, eval)) adds one.
// Eval must be safe to call from many goroutines. A closure has no text form.
func Func(n int, eval func(dst, x []float64)) Basis { return closure{n, eval} }

type closure struct {
	n    int
	eval func(dst, x []float64)
}

func (c closure) Len(int) int           { return c.n }
func (c closure) Eval(dst, x []float64) { c.eval(dst, x) }

func (c closure) Check(int) error {
	if c.eval == nil {
		return errors.New("basis.Func was given a nil function; give it one that fills dst")
	}
	return nil
}

// Concat returns the functions of each basis in turn. Each keeps its bias, so
// pass all but the first through [WithoutBias] to have the constant only once.
func Concat(bases ...Basis) Basis {
	var all concatenation
	for _, b := range bases {
		all = append(all, parts(b)...)
	}
	if len(all) == 1 {
		return all[0]
	}
	return all
}

type concatenation []Basis

// parts returns the bases that b concatenates, or else b alone.
func parts(b Basis) []Basis {
	if c, ok := b.(concatenation); ok {
		return c
	}
	return []Basis{b}
}

func (c concatenation) Len(columns int) int {
	total := 0
	for _, part := range c {
		total += part.Len(columns)
	}
	return total
}

func (c concatenation) Eval(dst, x []float64) {
	for _, part := range c {
		n := part.Len(len(x))
		part.Eval(dst[:n:n], x)
		dst = dst[n:]
	}
}
