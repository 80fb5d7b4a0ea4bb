package search

import (
	"fmt"
	"slices"
	"strings"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/kernels"
)

// allColumns is the column of a factor that sees every input.
const allColumns = -1

// family is a kind of kernel that the search can use.
type family struct {
	name string
	// radial makes a kernel of distance from its lengths. It is nil for the other families.
	radial func(lengths ...float64) kernels.Kernel
	// change makes the kernel of a change point. It is nil for the other families.
	change func(location, width float64) kernels.Kernel
}

var (
	rbf      = &family{name: "rbf", radial: kernels.RBF}
	matern52 = &family{name: "matern52", radial: kernels.Matern52}
	matern32 = &family{name: "matern32", radial: kernels.Matern32}
	matern12 = &family{name: "matern12", radial: kernels.Matern12}
	linear   = &family{name: "linear"}
	periodic = &family{name: "periodic"}
)

// factor is a kernel that the search multiplies with others.
type factor struct {
	*family
	column   int
	values   []float64 // its parameters; nil until they have been drawn
	period   float64   // proposed for a new periodic factor
	location float64   // proposed for a new change point
}

func (f factor) isRadial() bool   { return f.radial != nil }
func (f factor) isPeriodic() bool { return f.family == periodic }

// term is a variance times some factors.
type term struct {
	variance float64 // 0 until it has been drawn
	factors  []factor
	outputs  []float64 // with several outputs, the parameters of their category once they are fitted
}

// structure is a sum of terms. The empty one is noise alone.
type structure []term

// key is the same for structures that differ only in order or in their values.
// Periods tell apart those that are more than a few percent apart.
func (s structure) key() string {
	var terms []string
	for _, t := range s {
		var factors []string
		for _, f := range t.factors {
			factors = append(factors, fmt.Sprintf("%s %d %.2g %g", f.name, f.column, f.period, f.location))
		}
		slices.Sort(factors)
		terms = append(terms, strings.Join(factors, "*"))
	}
	slices.Sort(terms)
	return strings.Join(terms, "+")
}

func (s structure) size() (factors int) {
	for _, t := range s {
		factors += len(t.factors)
	}
	return factors
}

// kernel builds s, with stand-ins for what has not been drawn; open says which
// parameters those are.
func (s structure) kernel(stats *datastats.Summary) (k kernels.Kernel, open []bool) {
	var terms []kernels.Kernel
	for _, t := range s {
		factors := []kernels.Kernel{kernels.Constant(t.variance)}
		open = append(open, t.variance == 0)
		if t.variance == 0 {
			factors[0] = kernels.Constant(stats.Variance)
		}
		for _, f := range t.factors {
			k := f.kernel(stats)
			for _, p := range kernels.Params(k) {
				open = append(open, f.values == nil && p.Kind != kernels.Period && p.Kind != kernels.Location)
			}
			factors = append(factors, k)
		}
		if outputs := t.outputsKernel(stats); outputs != nil {
			factors, open = append(factors, outputs), append(open, make([]bool, len(kernels.Params(outputs)))...)
		}
		terms = append(terms, kernels.Product(factors...))
	}
	if len(s) == 0 {
		open = []bool{false}
	}
	return kernels.Sum(terms...), open
}

func (f factor) kernel(stats *datastats.Summary) (k kernels.Kernel) {
	if f.isByLevel() {
		return f.onCodes(stats)
	}
	if place := placeIn(stats); place != nil && f.column == allColumns {
		return f.onGlobe(stats, place)
	}
	columns := []int{f.column}
	if f.column == allColumns {
		columns = numbersIn(stats)
	}
	var spans, means []float64
	for _, j := range columns {
		spans, means = append(spans, stats.Columns[j].Span), append(means, stats.Columns[j].Mean)
	}
	switch {
	case f.family == linear:
		k = kernels.Linear(means...)
	case f.isPeriodic() && f.values == nil:
		k = kernels.Periodic(1, f.period)
	case f.isPeriodic():
		k = kernels.Periodic(f.values[0], f.values[1])
	case f.change != nil && f.values == nil:
		k = f.change(f.location, stats.Columns[0].Spacing)
	case f.change != nil:
		k = f.change(f.values[0], f.values[1])
	case f.values == nil:
		k = f.radial(spans...)
	default:
		k = f.radial(f.values...)
	}
	if len(columns) < stats.X.Dim {
		k = kernels.Select(columns, k)
	}
	return k
}

// withValues returns s with the given parameters, in the order of its kernel's.
func (s structure) withValues(values []float64, stats *datastats.Summary) structure {
	s = slices.Clone(s)
	for i, t := range s {
		s[i], values = term{variance: values[0], factors: slices.Clone(t.factors)}, values[1:]
		for j, f := range t.factors {
			n := len(kernels.Params(f.kernel(stats)))
			s[i].factors[j].values, values = values[:n:n], values[n:]
		}
		if outputs := t.outputsKernel(stats); outputs != nil {
			n := len(kernels.Params(outputs))
			s[i].outputs, values = values[:n:n], values[n:]
		}
	}
	return s
}

// replacing returns s with the given terms, if any, in the place of term i.
func (s structure) replacing(i int, terms ...term) structure {
	return slices.Concat(s[:i], terms, s[i+1:])
}

// replacing returns t with the given factors, if any, in the place of factor j.
func (t term) replacing(j int, factors ...factor) term {
	t.factors = slices.Concat(t.factors[:j], factors, t.factors[j+1:])
	return t
}
