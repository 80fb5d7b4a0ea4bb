package gpplot

import (
	"slices"
	"strconv"

	"example.com/covary/gp"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
)

// kindsOfInput tells the inputs along which one can draw from those that hold codes.
func (s *scene) kindsOfInput() (numbers, categories []int) {
	codes := tree.New(s.model.Kernel, len(s.inputs)).CodeColumns()
	for j, input := range s.inputs {
		if input.Kind == gp.CategoryColumn || input.Kind == gp.OutputColumn || slices.Contains(codes, j) {
			categories = append(categories, j)
		} else {
			numbers = append(numbers, j)
		}
	}
	return numbers, categories
}

// nameOf returns the name of a code, or else the code itself.
func nameOf(names []string, code float64) string {
	if i := int(code); float64(i) == code && i >= 0 && i < len(names) {
		return names[i]
	}
	return strconv.FormatFloat(code, 'g', -1, 64)
}

func (s *scene) levelName(category int, level float64) string {
	if len(s.labels.Levels) == 0 {
		return nameOf(nil, level)
	}
	return nameOf(s.labels.Levels[category], level)
}

func rowsOfLevel(x points.Set, category int, level float64) (rows []int) {
	for i, code := range columnOf(x, category) {
		if code == level {
			rows = append(rows, i)
		}
	}
	return rows
}

// only returns the scene of one level's rows. It reaches as far as all the levels
// do, since each is predicted from the others too.
func (s *scene) only(category int, level float64) *scene {
	part := *s
	part.keep(rowsOfLevel(s.x, category, level))
	unseen := rowsOfLevel(s.unseenX, category, level)
	part.unseenX, part.unseenY = s.unseenX.Pick(unseen), points.Pick(s.unseenY, unseen)
	part.reach = points.New(len(s.shown(0)), len(s.inputs))
	for j := range s.inputs {
		copy(part.reach.Column(j), s.shown(j))
	}
	for i := range part.reach.Len {
		part.reach.Column(category)[i] = level
	}
	if s.inputs[category].Kind == gp.OutputColumn {
		part.target, part.model = s.levelName(category, level), s.model.ForOutput(int(level))
		part.observed = part.model.Traits()
		part.turnAngles()
	}
	return &part
}

// keep drops all the data but the given rows.
func (s *scene) keep(rows []int) {
	s.x, s.y, s.noiseVar = s.x.Pick(rows), points.Pick(s.y, rows), points.Pick(s.noiseVar, rows)
}

// typicalPoint returns the median of each input.
func (s *scene) typicalPoint() []float64 {
	point := make([]float64, len(s.inputs))
	for j := range point {
		values := slices.Clone(columnOf(s.x, j))
		if len(values) == 0 {
			values = s.shown(j)
		}
		slices.Sort(values)
		point[j] = values[len(values)/2]
	}
	return point
}
