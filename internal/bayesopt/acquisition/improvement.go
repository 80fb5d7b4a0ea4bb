package acquisition

import (
	"math"
	"slices"

	"example.com/covary/internal/bayesopt/surrogate"
)

// Improvement scores a point by the logarithm of the volume that it is expected to take out of some boxes,
// times the chance that it meets the limits (Gardner et al., 2014). With one goal that is the expected
// improvement, and with several the expected hypervolume improvement (Emmerich et al., 2006).
//
// The goals are the first models. As they are independent, a box from l to u gives the product over
// the goals of E[max(0, u − f)] − E[max(0, l − f)]. An Improvement is for one goroutine at a time.
type Improvement struct {
	limits Limits
	edges  [][]float64 // for each goal, the values at which boxes start or end
	places [][2]int    // of each box's start and end among the edges, goal by goal
	noise  float64

	shortfalls [][]logTerm // at each edge
	sides      []logTerm   // of each box, goal by goal
	volumes    []float64
}

// NewImprovement returns the score for some boxes, of which there is at least one. If the first goal has noise, a
// point counts for less where a run would teach little beside it (the augmented form of Huang et al., 2006).
func NewImprovement(boxes []Box, limits Limits, noise float64) *Improvement {
	s := &Improvement{limits: limits, noise: noise, volumes: make([]float64, len(boxes))}
	for goal := range boxes[0].Low {
		var edges []float64
		for _, b := range boxes {
			edges = append(edges, b.Low[goal], b.High[goal])
		}
		slices.Sort(edges)
		edges = slices.Compact(edges)
		s.edges, s.shortfalls = append(s.edges, edges), append(s.shortfalls, make([]logTerm, len(edges)))
	}
	for _, b := range boxes {
		for goal, edges := range s.edges {
			start, _ := slices.BinarySearch(edges, b.Low[goal])
			end, _ := slices.BinarySearch(edges, b.High[goal])
			s.places = append(s.places, [2]int{start, end})
		}
	}
	s.sides = make([]logTerm, len(s.places))
	return s
}

// Score implements [Score].
func (s *Improvement) Score(beliefs, by []surrogate.Normal) float64 {
	goals := len(s.edges)
	for goal, edges := range s.edges {
		for i, edge := range edges {
			s.shortfalls[goal][i] = logShortfall(beliefs[goal], edge)
		}
	}
	for i := range s.volumes {
		s.volumes[i] = 0
		for goal, shortfalls := range s.shortfalls {
			at := i*goals + goal
			s.sides[at] = logDifference(shortfalls[s.places[at][1]], shortfalls[s.places[at][0]])
			s.volumes[i] += s.sides[at].value
		}
	}
	logChance, largest, total := s.limits.Score(beliefs, by), slices.Max(s.volumes), 0.0
	if math.IsInf(largest, -1) {
		return largest
	}
	for i, logVolume := range s.volumes {
		s.volumes[i] = math.Exp(logVolume - largest)
		total += s.volumes[i]
	}
	for at, side := range s.sides {
		share := s.volumes[at/goals] / total
		by[at%goals].Mean += share * side.by.Mean
		by[at%goals].SD += share * side.by.SD
	}
	// The factor is 1 − noise/both, written so that it does not cancel.
	sd := beliefs[0].SD
	both := math.Hypot(sd, s.noise)
	taught := sd * sd / (both * (both + s.noise))
	by[0].SD += 2/sd - sd/(both*both) - sd/(both*(both+s.noise))
	return logChance + largest + math.Log(total*taught)
}

// Chance returns the probability that the goals lie in one of the boxes.
func Chance(boxes []Box, beliefs []surrogate.Normal) (total float64) {
	for _, b := range boxes {
		logChance := 0.0
		for goal := range b.Low {
			logChance += logBetween(beliefs[goal], b.Low[goal], b.High[goal]).value
		}
		total += math.Exp(logChance)
	}
	return total
}
