package basis

import "example.com/covary/internal/kernel/expr"

// Polynomial returns every monomial up to that total degree, lowest degree
// first: 1, x, x², … for one column, and 1, x₀, x₁, x₀², x₀x₁, x₁², … for two.
// D columns give (D + degree)!/(D!·degree!) functions, at one multiplication each.
func Polynomial(degree int) Basis { return named{monomials{degree}, true} }

type monomials struct{ degree int }

func (m monomials) Len(columns int) int { return multisets(columns+1, m.degree) - 1 }

// Eval builds each degree from the one below: x[d] times the monomials that
// hold no earlier column, which are the last ones of that degree.
func (m monomials) Eval(dst, x []float64) {
	if m.degree < 1 {
		return
	}
	next := copy(dst, x)
	for degree := 1; degree < m.degree; degree++ {
		end := next
		for d, v := range x {
			for _, lower := range dst[end-multisets(len(x)-d, degree) : end] {
				dst[next] = v * lower
				next++
			}
		}
	}
}

func (m monomials) Check(int) error { return checkCount("polynomial", "degree", m.degree, 0) }

func (m monomials) call() expr.Node {
	return expr.NewCall("polynomial", setting("degree", float64(m.degree)))
}

// multisets counts the monomials of exactly that degree in so many variables.
// It stops counting far above any size that Check accepts, so cannot overflow.
func multisets(variables, degree int) int {
	const plenty = 1 << 24
	fewer, more := min(variables-1, degree), max(variables-1, degree)
	count := 1.0
	for i := 1; i <= fewer && count < plenty; i++ {
		count = count * (float64(more) + float64(i)) / float64(i)
	}
	return int(min(count, plenty))
}
