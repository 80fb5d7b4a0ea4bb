package gp

import (
	"fmt"
	"slices"
)

// Pool returns marginals with a point for each group: the equal-weight mixture of m's
// points in that group. A point with a missing input is predicted so, from several
// completions of it. The groups may differ in size, and none may be empty.
func (m *Marginals) Pool(groups [][]int) (*Marginals, error) {
	pooled, informed := make([][]portion, len(groups)), make([]float64, len(groups))
	for j, group := range groups {
		if len(group) == 0 || slices.Min(group) < 0 || slices.Max(group) >= len(m.Mean) {
			return nil, fmt.Errorf("%w: group %d is empty, or names a point that is not among the %d", ErrData, j, len(m.Mean))
		}
		for _, i := range group {
			for _, s := range m.portionsOf(i) {
				pooled[j] = append(pooled[j], portion{s.point, s.share / float64(len(group))})
			}
			if m.Informed != nil {
				informed[j] += m.Informed[i] / float64(len(group))
			}
		}
	}
	if m.Informed == nil {
		informed = nil
	}
	return pooledMarginals(m.parts(), pooled, informed), nil
}

// Pick returns the marginals of the given points, in that order.
func (m *Marginals) Pick(indices []int) (*Marginals, error) {
	return m.Pool(slices.Collect(slices.Chunk(indices, 1)))
}

// portion is a point of the members' own predictions, with its share in a pooled point.
type portion struct {
	point int
	share float64
}

func (m *Marginals) portionsOf(i int) []portion {
	if m.pooled == nil {
		return []portion{{i, 1}}
	}
	return m.pooled[i]
}

// unpool turns a value for each of m's points into one for each of its members' own.
func (m *Marginals) unpool(name string, values []float64) ([]float64, error) {
	own, set := make([]float64, m.parts()[0].Len()), make([]bool, m.parts()[0].Len())
	for i, v := range values {
		for _, s := range m.portionsOf(i) {
			if set[s.point] && own[s.point] != v {
				return nil, fmt.Errorf("%w: a point that was pooled twice has two values of the %s; give it before pooling", ErrData, name)
			}
			own[s.point], set[s.point] = v, true
		}
	}
	return own, nil
}
