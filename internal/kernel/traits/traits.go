// Package traits is how a kernel describes itself to the layers above it: to the
// solvers, to fitting, to the reports and to package equivalence. None of them
// goes by a kernel's name. The zero value of each trait claims nothing.
package traits

import "math/rand/v2"

// Provider is what every kernel of package kernels is.
type Provider interface{ Traits() Traits }

// Operator says how a kernel is made of its parts.
type Operator int

// The operators.
const (
	Leaf    Operator = iota // it has no parts
	Sum                     // it adds them
	Product                 // it multiplies them
	Mapping                 // it applies its one part to other coordinates
)

// Traits are those of one node of a kernel's tree, without its parts.
type Traits struct {
	Operator Operator
	// Picks are the columns that a Mapping hands on. nil: all.
	Picks []int
	// Globe marks a Mapping from a longitude and a latitude to a point in space. In a
	// tree it marks the nodes under that too: their lengths are in km, not in degrees.
	Globe bool

	// Constant marks a plain number, and Custom a kernel from another package,
	// which is not known to be valid.
	Constant, Custom bool
	// Stationary says that the kernel depends on x − y alone.
	Stationary bool
	// Codes says that it reads its columns as the codes of categories, between
	// which there is no distance and no slope.
	Codes bool
	// Degree is the highest power of x in a kernel of polynomials about zero.
	Degree     int
	Cost       Cost
	StateSpace StateSpace
	// Spectrum adds to omega, in the given columns, a random frequency ω such that
	// k(x, y) = k(x, x)·E[cos(ω·(x − y))]. It is nil if that is not known.
	Spectrum func(omega []float64, columns []int, random *rand.Rand)
	// Params has an entry for each of the node's parameters.
	Params []Param
	Words  Words
}

// Cost is the time, in nanoseconds, of the value and gradient at one pair of points.
type Cost struct{ Fixed, PerColumn float64 }

// Process names a form that the state-space solver can filter.
type Process int

// The processes. A form's parameters are the kernel's own, in their order.
const (
	NoProcess Process = iota
	Level             // a constant: its variance
	Matern            // its length
	Cosine            // its period
	Periodic          // its length and period
	Line              // x − its center, times a constant, in each column
	Walk              // Brownian motion
	Harmonics         // a parameter of its Weights, and its period
	Envelope          // s(x)·s(y), for the s of its Amplitude
)

// StateSpace is a kernel of one column as a Markov process.
type StateSpace struct {
	Process   Process
	Order     int                       // of a Matern: ν + ½
	Centers   []float64                 // of a Line: one, or one for each column
	Amplitude func(x float64) Amplitude // of an Envelope
	// Weights are the variances of Harmonics 1, 2, …, and Slopes their derivatives by the first parameter.
	Weights, Slopes []float64
}

// Amplitude is an envelope's value at one point, with its derivatives by the point
// and by each parameter. Where the value is 0, those by the parameters must be 0 too.
type Amplitude struct {
	Value, ByX float64
	ByParams   [2]float64
}

// Words describe a kernel in a report.
type Words struct {
	// Manner follows "varies" for a kernel with a length: "smoothly over".
	// Slow stands instead when the length is more than the data span.
	Manner, Slow string
	// Noun names the functions of a kernel without a length or a period, and
	// AsFactor, unless empty, says what it does to another that it multiplies.
	Noun, AsFactor string
}
