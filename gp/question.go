package gp

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/observation"
)

// QuestionSettings are the options of [Slope] and [Total]. A nil pointer gives the defaults.
type QuestionSettings struct {
	// Exposure is that of a count at each point. nil: 1.
	Exposure []float64
	// NoiseVar holds the known error bar of an observation at each point, as a
	// variance in squared units of y. It widens a total, and leaves a slope as it is.
	NoiseVar []float64
	// Class is the one that is asked about, under [Classes]: the slope is that of its
	// probability, and the total is the number of points that have it.
	Class int
	// Span, unless it is 0, makes the slope of f its average over a stretch of the input of that
	// length, about each point. A jagged function has such slopes too.
	Span float64
	// Seed is that of the draws, where a total needs them.
	Seed uint64
}

// newQuestion checks the arguments that Slope and Total share.
func newQuestion(p Predictor, x mat.Matrix, s *QuestionSettings) (observation.Question, error) {
	s = cmp.Or(s, &QuestionSettings{})
	q := observation.Question{Exposure: s.Exposure, NoiseVar: s.NoiseVar, Class: s.Class, Span: s.Span}
	if err := checkPredictor(p); err != nil {
		return q, err
	}
	members := p.Members()
	if members[0].Posterior.inner.Direction() {
		return q, fmt.Errorf("%w: a direction that goes all round the circle has no slope and no total", ErrUnsupported)
	}
	var err error
	q.X, err = sharedInputs(members, x)
	if err != nil {
		return q, err
	}
	if count := len(members[0].Posterior.inner.Functions); s.Class < 0 || s.Class >= count {
		return q, fmt.Errorf("%w: the class is %d, and must be from 0 to %d; only the likelihood Classes has several", ErrData, s.Class, count-1)
	}
	return q, cmp.Or(checkOptional("exposure", s.Exposure, q.X.Len), checkOptional("noise variance", s.NoiseVar, q.X.Len))
}
