package kernels

import (
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Kernel is a covariance function: symmetric and positive semi-definite.
type Kernel interface {
	// Eval returns the covariance of the function's values at two points with
	// the same number of columns. It must not change or keep them, and is
	// called from several goroutines at once.
	Eval(x, y []float64) float64
}

// Tunable is a kernel with parameters that can be fitted.
type Tunable interface {
	Kernel
	// Params returns the parameters. Their values must be positive, unless
	// their kind is signed.
	Params() []Param
	// WithParams returns a copy with new values, in the order of Params.
	WithParams(values []float64) Kernel
}

// Blocker is a kernel that has a faster way to fill a block than calling Eval.
type Blocker interface {
	Kernel
	// Block stores k(xᵢ, yⱼ) in dst, for the rows of x and y.
	Block(dst, x, y *mat.Dense)
}

// Differentiable is a kernel with an analytic gradient. Other Tunable kernels
// are differentiated by central differences.
type Differentiable interface {
	Tunable
	// AddGradient adds Σᵢⱼ wᵢⱼ ∂k(xᵢ, yⱼ)/∂θ to grad, for the rows of x and y
	// and each parameter θ.
	AddGradient(grad []float64, w, x, y *mat.Dense)
}

// The kinds of failure, for errors.Is. Package gp uses the same values.
var (
	// ErrSyntax marks an expression that cannot be read.
	ErrSyntax = expr.ErrSyntax
	// ErrModel marks a bad parameter or setting, or a kernel that does not fit the inputs.
	ErrModel = fault.ErrModel
	// ErrData marks inputs that are not finite or whose sizes disagree.
	ErrData = fault.ErrData
	// ErrUnsupported marks a request for the text of a kernel that has none.
	ErrUnsupported = fault.ErrUnsupported
	// ErrTooLarge marks a matrix that would not fit in memory.
	ErrTooLarge = fault.ErrTooLarge
)

// term is what every kernel of this package is. Other kernels are lifted to it.
type term interface {
	Kernel
	tile.Kernel
	traits.Provider
	// size returns the number of parameters, those of its parts included.
	size() int
	// with returns a copy that has the given size() parameters, but keeps their names.
	with(params []Param) term
	// check validates the term against inputs, of which nothing is known if x.Dim is 0.
	check(x points.Set) error
	describe() Node
}

func lift(k Kernel) term {
	if t, ok := k.(term); ok {
		return t
	}
	return newForeign(k)
}
