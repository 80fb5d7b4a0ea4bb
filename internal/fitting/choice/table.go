package choice

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/levels"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/kernels"
)

// term is one summand of a table's kernel.
type term struct {
	kernel func(lengths ...float64) kernels.Kernel
	warp   warp
	// steps says that its distance is a sum over the inputs, and not a root of squares.
	steps bool
	// scored says that it sees each category as one number, the effect of its level.
	scored bool
	// stretched says that it takes the table's stretches, where there are any, for its warp.
	stretched bool
	// tied says that all inputs share a length, in their standard deviations.
	tied bool
}

// recipe is a kernel for a table of several inputs.
type recipe struct {
	name  string
	terms []term
}

var (
	smooth = term{kernel: kernels.Matern52, warp: unwarped}
	rough  = term{kernel: kernels.Matern12, warp: unwarped}
	steps  = term{kernel: kernels.Manhattan, warp: ranked(0.05), steps: true}

	plainRecipe = recipe{"smooth curves alone", []term{smooth}}
	tiedRecipe  = recipe{"smooth curves that weigh all inputs alike", []term{{kernel: kernels.Matern52, warp: unwarped, tied: true}}}
	// recipes are in the order of their worth. They differ so that they err differently, and average well.
	recipes = []recipe{
		{"smooth curves and steps", []term{{kernel: kernels.Matern52, warp: unskewed, scored: true}, steps}},
		{"smooth curves and steps, finer where y changes fast", []term{
			{kernel: kernels.Matern52, warp: ranked(rankBlend), scored: true, stretched: true},
			{kernel: kernels.Manhattan, warp: steps.warp, steps: true, stretched: true},
		}},
		{"smooth and jagged curves", []term{smooth, rough}},
		{"steps alone", []term{steps}},
		{"smooth and jagged curves and steps", []term{{kernel: kernels.Matern52, warp: unskewed, scored: true}, steps, rough}},
	}
)

// table is the inputs of some data, by kind.
type table struct {
	data                               gp.Data
	numbers, categories, angles, place []int
	columns                            [][]float64
	seasons                            []season
	stretched                          map[int]kernels.Knots // by column, once a model has shown where to stretch
}

func newTable(d gp.Data) *table {
	described := levels.Columns(d)
	t := &table{data: d, place: inputs.Place(described)}
	_, count := d.X.Dims()
	for j := range count {
		t.columns = append(t.columns, mat.Col(nil, j, d.X))
		switch {
		case slices.Contains(t.place, j):
		case described != nil && described[j].Category:
			t.categories = append(t.categories, j)
		case described != nil && described[j].Angle:
			t.angles = append(t.angles, j)
		default:
			t.numbers = append(t.numbers, j)
		}
	}
	return t
}

// dimension counts a place on the globe once.
func (t *table) dimension() int { return len(t.columns) - len(t.place)/2 }

// draft gives m the recipe's kernel, with every parameter at the median of its prior.
func (t *table) draft(r recipe, m gp.Model, rows int) draft {
	b := builder{table: t, model: m}
	variance := latentVariance(m, t.data)
	var summands []kernels.Kernel
	for i, term := range r.terms {
		if i == 1 {
			variance *= laterShare
		}
		b.beliefs = append(b.beliefs, ascent.Belief{Median: variance, Spread: varianceSpread, Scaled: true})
		b.plain = r.name == plainRecipe.name
		summands = append(summands, kernels.Scale(variance, kernels.Product(b.factors(term)...)))
	}
	for _, s := range t.seasons {
		const decay = 2
		variance := laterShare * latentVariance(m, t.data)
		cycle, _ := kernels.Fix(kernels.Seasonal(s.harmonics, decay, s.Period), "period") // it has one
		summands = append(summands, kernels.Scale(variance, kernels.Select([]int{s.column}, cycle)))
		b.beliefs = append(b.beliefs, ascent.Belief{Median: variance, Spread: varianceSpread, Scaled: true}, ascent.Belief{Median: decay, Spread: decaySpread}, ascent.Belief{})
	}
	m.Kernel = kernels.Sum(summands...)
	// Scores that came from more rows than the sample has flatter it less.
	hidden := b.hidden * min(1, float64(rows)/float64(len(t.data.Y)))
	return draft{name: r.name, model: m, beliefs: b.beliefs, hidden: hidden, plain: b.plain}
}

// builder collects the beliefs of a kernel, in the order of its parameters.
type builder struct {
	*table
	model   gp.Model
	beliefs []ascent.Belief
	hidden  float64
	plain   bool
}

// lengths notes a belief for each median, and returns them.
func (b *builder) lengths(medians ...float64) []float64 {
	for _, median := range medians {
		b.beliefs = append(b.beliefs, ascent.Belief{Median: median, Spread: lengthSpread})
	}
	return medians
}

// factors returns a kernel for each kind of input.
func (b *builder) factors(t term) (factors []kernels.Kernel) {
	dimension := float64(b.dimension())
	length := radialLength * math.Sqrt(dimension)
	if t.steps {
		length = stepLength * dimension
	}
	t.scored = t.scored && !b.model.Traits().PerClass
	if k := b.ofNumbers(t, length); k != nil {
		factors = append(factors, k)
	}
	if len(b.categories) > 0 && !t.scored {
		medians := slices.Repeat([]float64{levelLength * dimension}, len(b.categories))
		factors = append(factors, kernels.Select(b.categories, kernels.Hamming(b.lengths(medians...)...)))
	}
	for _, j := range b.angles {
		cycle, _ := kernels.Fix(kernels.Periodic(b.lengths(length)[0], 360), "period") // it has one
		factors, b.beliefs = append(factors, kernels.Select([]int{j}, cycle)), append(b.beliefs, ascent.Belief{})
	}
	if b.place != nil {
		km := globe.Degree * cmp.Or(stat.StdDev(b.columns[b.place[1]], nil), 1)
		onGlobe := map[bool]func(...float64) kernels.Kernel{false: t.kernel, true: kernels.Matern12}[t.steps]
		factors = append(factors, kernels.Select(b.place, kernels.Earth(onGlobe(b.lengths(length*km)...))))
	}
	return factors
}

// ofNumbers returns the term's kernel of distance, or nil if it has no inputs.
func (b *builder) ofNumbers(t term, length float64) kernels.Kernel {
	columns := slices.Clone(b.numbers)
	var knots []kernels.Knots
	var medians []float64
	for _, j := range columns {
		x := target.Of(b.columns[j])
		own, sd := t.warp(x), 1.0
		if x[0] < x[len(x)-1] {
			sd = stat.StdDev(x, nil)
		}
		if knots, ok := b.stretched[j]; ok && t.stretched {
			own = knots
			b.hidden += stretchFreedom
		}
		if t.tied {
			own = kernels.Knots{From: []float64{0, sd}, To: []float64{0, 1}}
		} else if t.steps || t.stretched {
			own = continued(own)
		}
		knots, medians = append(knots, own), append(medians, length*sd)
	}
	if t.scored {
		for c, e := range b.effects(knots) {
			const least = 0.1 // of a level's worth of freedom
			if e.freedom() > least {
				columns, knots, medians = append(columns, b.categories[c]), append(knots, e.knots()), append(medians, length)
				b.hidden += max(0, e.freedom()-1) // the kernel pays for the overall size itself
			}
		}
	}
	if len(columns) == 0 {
		return nil
	}
	if t.tied {
		medians = []float64{length}
	}
	k := t.kernel(b.lengths(medians...)...)
	if slices.ContainsFunc(knots, func(c kernels.Knots) bool { return c.From != nil }) {
		k = kernels.Warp(k, knots...)
	}
	if len(columns) < len(b.columns) || !t.tied && !b.plain { // a select of a warp is the faster form
		return kernels.Select(columns, k)
	}
	return k
}

// effects returns those of the categories, beside lines in the numbers as the knots warp them.
func (b *builder) effects(knots []kernels.Knots) []*effect {
	var numbers, categories [][]float64
	for _, j := range b.categories {
		if codes := b.columns[j]; floats.Min(codes) < 0 || floats.Max(codes) > float64(len(codes)) {
			return nil // they do not count from 0
		}
		categories = append(categories, b.columns[j])
	}
	if categories == nil {
		return nil
	}
	for at, j := range b.numbers {
		numbers = append(numbers, applied(knots[at], b.columns[j]))
	}
	return levelEffects(datastats.Latent(b.model, b.data), numbers, categories)
}
