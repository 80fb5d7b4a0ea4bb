package traits

// Param is what a kernel knows of one of its parameters, beyond its kind.
type Param struct {
	// Search says where to look for a value. If it is nil the units settle that,
	// as they do for variances and for most lengths and periods. The typical size
	// of a signed parameter is the width of its typical range.
	Search func(Inputs) Search
	// AtUpperBound, unless empty, says what it means when a fit ends there.
	AtUpperBound string
}

// Inputs sums up the columns that a kernel sees.
type Inputs struct {
	SquaredNorm float64 // a typical |x|²
	// Min and Max are the range of the first of them, and Spacing is the median
	// distance between its neighbouring distinct values.
	Min, Max, Spacing float64
}

// Search is where a fit looks for a parameter.
type Search struct {
	Typical Range // where starts are drawn, and the default prior has its bulk
	Allowed Range // where a fit may go
}

// Range is the values from Low to High.
type Range struct{ Low, High float64 }

// Around returns the range from value/below to value·above.
func Around(value, below, above float64) Range { return Range{value / below, value * above} }

// Within returns a search that does not depend on the inputs: starts lie from
// low to high, and a fit may go from lowest to highest.
func Within(low, high, lowest, highest float64) func(Inputs) Search {
	return func(Inputs) Search { return Search{Range{low, high}, Range{lowest, highest}} }
}
