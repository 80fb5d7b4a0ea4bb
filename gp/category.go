package gp

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
)

// Codes turns the values of a category into a column of X. Value i is the level
// levels[codes[i]], whatever its letter case, spacing or final stop, and "2.0" is "2". A
// blank value has the code NaN.
//
// The known levels, such as those of a fitted model, keep their codes, and stay apart if they differ only in case. The others
// follow in order, numbers by size and then words, so the order of the rows does
// not matter. Put the levels in [Labels], where they are saved with the model.
func Codes(values []string, known ...string) (codes []float64, levels []string) {
	index, exact := make(map[string]int, len(known)), make(map[string]int, len(known))
	for code, level := range slices.Backward(known) {
		index[levelKey(level)], exact[level] = code, code
	}
	keys, fresh := map[string]string{}, map[string]string{} // each spelling's key, and each new key's first spelling
	for _, value := range values {
		if _, seen := keys[value]; seen {
			continue
		}
		key := levelKey(value)
		keys[value] = key
		if _, isKnown := index[key]; !isKnown && key != "" && fresh[key] == "" {
			fresh[key] = strings.TrimSpace(value)
		}
	}
	levels = slices.Clone(known)
	for _, key := range slices.SortedFunc(maps.Keys(fresh), compareLevels) {
		index[key] = len(levels)
		levels = append(levels, fresh[key])
	}
	codes = make([]float64, len(values))
	for i, value := range values {
		code, isExact := exact[strings.TrimSpace(value)]
		if !isExact {
			code = index[keys[value]]
		}
		codes[i] = float64(code)
		if keys[value] == "" {
			codes[i] = math.NaN()
		}
	}
	return codes, levels
}

// levelKey is the same for all spellings of a level. Programs add ".0" to whole
// numbers when their column has gaps.
func levelKey(name string) string {
	key := strings.ToLower(strings.ToUpper(strings.Join(strings.Fields(name), " ")))
	key = cmp.Or(strings.TrimSuffix(key, "."), key)
	whole := strings.TrimSuffix(key, ".0")
	if _, err := strconv.Atoi(whole); err == nil {
		return whole
	}
	return key
}

func compareLevels(a, b string) int {
	size := func(key string) float64 {
		if v, err := strconv.ParseFloat(key, 64); err == nil && math.Abs(v) <= math.MaxFloat64 {
			return v
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(size(a), size(b)), strings.Compare(a, b))
}

// Stack returns the data of several outputs as one: for each row of d.X in turn,
// a row for each output that is not NaN there, with that output's code in a new
// last column, an [OutputColumn]. y holds a column for each name. Of d, only X and
// the labels are used.
func Stack(d Data, names []string, y ...[]float64) (Data, error) {
	x, err := points.View(d.X)
	if err != nil {
		return Data{}, err
	}
	if len(names) != len(y) || slices.ContainsFunc(y, func(column []float64) bool { return len(column) != x.Len }) {
		return Data{}, fmt.Errorf("%w: each of the %d named outputs needs a value, or NaN, for each of the %d rows", ErrData, len(names), x.Len)
	}
	stacked := Data{Labels: d.Labels.withOutputs(x.Dim, names)}
	var rows []float64
	point := make([]float64, x.Dim)
	for i := range x.Len {
		for code, column := range y {
			if !math.IsNaN(column[i]) {
				rows = append(append(rows, x.Point(point, i)...), float64(code))
				stacked.Y = append(stacked.Y, column[i])
			}
		}
	}
	if len(rows) > 0 {
		stacked.X = mat.NewDense(len(stacked.Y), x.Dim+1, rows)
	}
	return stacked, stacked.Check()
}

// withOutputs returns the labels of that many columns, followed by one of outputs.
func (l Labels) withOutputs(columns int, names []string) Labels {
	l = l.clone()
	for j := len(l.Inputs); j < columns; j++ {
		l.Inputs = append(l.Inputs, Column{Name: "x" + strconv.Itoa(j+1)})
	}
	name := "output"
	for slices.ContainsFunc(l.Inputs, func(c Column) bool { return strings.EqualFold(c.Name, name) }) {
		name += "_"
	}
	for len(l.Levels) < len(l.Inputs) {
		l.Levels = append(l.Levels, nil)
	}
	l.Inputs, l.Levels = append(l.Inputs, Column{Name: name, Kind: OutputColumn}), append(l.Levels, slices.Clone(names))
	l.Output = Column{Name: strings.Join(names, ",")}
	return l
}

func (l Labels) checkLevels() error {
	if len(l.Levels) > 0 && len(l.Levels) != len(l.Inputs) {
		return fmt.Errorf("%w: %d lists of levels for %d labelled inputs; give nil for a column of numbers", ErrData, len(l.Levels), len(l.Inputs))
	}
	return nil
}

// mergeLevels returns l's levels followed by those that only more has. It changes
// the codes in x, which are more's, to match.
func (l Labels) mergeLevels(more Labels, x points.Set) ([][]string, error) {
	if len(l.Levels) == 0 || len(more.Levels) != len(l.Levels) || x.Len == 0 {
		return l.Levels, nil
	}
	merged := slices.Clone(l.Levels)
	for j, known := range l.Levels {
		if len(known) == 0 {
			continue
		}
		var codes []float64
		codes, merged[j] = Codes(more.Levels[j], known...)
		if len(merged[j]) > len(known) && l.Inputs[j].Kind == OutputColumn {
			return nil, fmt.Errorf("%w: the model has no output %q; fit it again", ErrData, merged[j][len(known)])
		}
		for i, code := range x.Column(j) {
			if named := int(code); code == float64(named) && named >= 0 && named < len(codes) && !math.IsNaN(codes[named]) {
				x.Column(j)[i] = codes[named]
			}
		}
	}
	return merged, nil
}
