package optimize

import (
	"fmt"
	"slices"
	"strings"

	"example.com/covary/kernels"
)

// allColumns is the column of a factor that sees every input.
const allColumns = -1

// factor is a kernel that the search multiplies with others.
type factor struct {
	name   string
	column int
	values []float64 // its parameters; nil until they have been drawn
	period float64   // proposed for a new periodic factor
}

func (f factor) isRadial() bool { return f.name != "linear" && f.name != "periodic" }

// term is a variance times some factors.
type term struct {
	variance float64 // 0 until it has been drawn
	factors  []factor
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
			factors = append(factors, fmt.Sprintf("%s %d %.2g", f.name, f.column, f.period))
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
func (s structure) kernel(data *survey) (k kernels.Kernel, open []bool) {
	var terms []kernels.Kernel
	for _, t := range s {
		factors := []kernels.Kernel{kernels.Constant(t.variance)}
		if open = append(open, t.variance == 0); t.variance == 0 {
			factors[0] = kernels.Constant(data.variance)
		}
		for _, f := range t.factors {
			k := f.kernel(data)
			for _, p := range kernels.Params(k) {
				open = append(open, f.values == nil && p.Kind != kernels.Period)
			}
			factors = append(factors, k)
		}
		terms = append(terms, kernels.Product(factors...))
	}
	if len(s) == 0 {
		open = []bool{false}
	}
	return kernels.Sum(terms...), open
}

var radials = map[string]func(...float64) kernels.Kernel{
	"rbf": kernels.RBF, "matern52": kernels.Matern52, "matern32": kernels.Matern32, "matern12": kernels.Matern12,
}

func (f factor) kernel(data *survey) (k kernels.Kernel) {
	columns := data.columns
	if f.column != allColumns {
		columns = columns[f.column:][:1]
	}
	var spans, means []float64
	for _, c := range columns {
		spans, means = append(spans, c.span), append(means, c.mean)
	}
	switch {
	case f.name == "linear":
		k = kernels.Linear(means...)
	case f.name == "periodic" && f.values == nil:
		k = kernels.Periodic(1, f.period)
	case f.name == "periodic":
		k = kernels.Periodic(f.values[0], f.values[1])
	case f.values == nil:
		k = radials[f.name](spans...)
	default:
		k = radials[f.name](f.values...)
	}
	if f.column != allColumns && data.x.Dim > 1 {
		k = kernels.Select([]int{f.column}, k)
	}
	return k
}

// withValues returns s with the given parameters, in the order of its kernel's.
func (s structure) withValues(values []float64, data *survey) structure {
	s = slices.Clone(s)
	for i, t := range s {
		s[i], values = term{values[0], slices.Clone(t.factors)}, values[1:]
		for j, f := range t.factors {
			n := len(kernels.Params(f.kernel(data)))
			s[i].factors[j].values, values = values[:n:n], values[n:]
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
	return term{t.variance, slices.Concat(t.factors[:j], factors, t.factors[j+1:])}
}
