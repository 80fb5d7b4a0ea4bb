package tabular

import (
	"cmp"
	"context"
	"math"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/kernel/inputs"
	"example.com/covary/optimize"
)

// Spec says what only the caller knows, or overrules a choice. Each field settles its
// own choice, and leaves the others to the data. The zero value, like a nil pointer, leaves all.
//
// Columns are given by name, or by position from 1.
type Spec struct {
	// Y is the target, or several for one model of them all. The default is the last column of numbers.
	Y []string
	// X are the inputs. The default is every other column that can be one and is not in Exclude.
	X, Exclude []string
	// Categorical are inputs whose values are levels, even if they are numbers.
	Categorical []string
	// LonLat are two inputs in degrees, the longitude and the latitude. Lengths are then in km.
	LonLat []string
	// Angles are degrees on a circle.
	Angles []string
	// NoiseSD is the column of known error bars. Exposure is that of the time or population behind each count.
	NoiseSD, Exposure string

	// Kernel is an expression, or "auto" to search for one. With an expression the
	// caller has written the model: plain, with even Gaussian noise, but for the fields below.
	Kernel string
	// Likelihood is a text that gp.ParseLikelihood reads, such as "student" or "negbin".
	Likelihood string
	// Noise is a variance to start from, "fixed(v)", "bounded(v, min, max)", "prior(low, high)" or "varying".
	Noise string
	// Transform is the scale, such as "none" or "log".
	Transform string
	// Bounds are those of the target, as "LO:HI", where either may be left out. "none" infers none.
	Bounds string
	// Trend is what predictions fall back to, away from the data: "constant", which is the default, "linear" or "none".
	Trend string
	// Solver is the algorithm. The default is an exact one where that is affordable.
	Solver gp.Solver
	// MaxMemory limits a solve, in bytes. The default is gp.DefaultMaxMemory.
	MaxMemory int64

	// Effort is how many models are tried.
	Effort optimize.Effort
	// NoOptimize takes the kernel and the noise as written.
	NoOptimize bool
	// Marginalize says whether to average over the parameters. The default does so if the rows are few.
	Marginalize *bool
	// Holdout is a fraction of the rows or, from 1 up, a number. A model of the earlier
	// rows is scored on that many of the last. The model that is returned has them all.
	Holdout float64
	// Starts, Seed and Progress are those of optimize.Settings.
	Starts   int
	Seed     uint64
	Progress func(optimize.Progress)
	// Stop, when it ends, makes a search for a kernel settle for its best so far.
	Stop context.Context
}

// Check reports the faults that show without any data. [Fit] calls it.
func (s *Spec) Check() error {
	_, err := cmp.Or(s, &Spec{}).policy()
	return err
}

func (s *Spec) searches() bool { return strings.EqualFold(strings.TrimSpace(s.Kernel), "auto") }

// isWritten reports whether the caller has written the model.
func (s *Spec) isWritten() bool { return s.NoOptimize || s.Kernel != "" }

// leavesTargetOpen reports whether nothing has been said of what the target can be.
func (s *Spec) leavesTargetOpen() bool {
	return !s.isWritten() && s.Likelihood+s.Noise+s.Transform+s.Bounds+s.NoiseSD+s.Exposure == ""
}

// quickSamples is how many parameter values a quick integration tries. It leaves an error of about 0.15 in the log evidence.
const quickSamples = 64

// policy returns the spec as package optimize takes it.
func (s *Spec) policy() (*optimize.Spec, error) {
	m, err := s.model()
	if err != nil {
		return nil, err
	}
	p := &optimize.Spec{
		Kernel: s.Kernel, Model: m, NoTrend: m.Trend == nil, KeepLikelihood: s.Likelihood != "", KeepNoise: s.Noise != "",
		Effort: s.Effort, NoOptimize: s.NoOptimize, Marginalize: s.Marginalize, Stop: s.Stop,
		Settings: optimize.Settings{Starts: s.Starts, Seed: s.Seed, KeepScale: s.Transform != "", Progress: s.Progress},
	}
	if s.Effort == optimize.Quick {
		p.Samples = quickSamples
	}
	p.Min, p.Max, p.Unbounded, err = columns.ParseBounds(s.Bounds)
	return p, cmp.Or(err, s.checkPairs(m.Traits()))
}

// model returns the model without its kernel.
func (s *Spec) model() (m gp.Model, err error) {
	m = gp.Model{Solver: s.Solver, MaxMemory: s.MaxMemory}
	trend, known := map[string]gp.Trend{"constant": gp.ConstantTrend(), "linear": gp.LinearTrend(), "none": nil}[s.trend()]
	if m.Trend = trend; !known {
		return m, fault.Wrong("Trend", "%s is no trend: choose one of none, constant, linear", safetext.Quote(s.Trend))
	}
	if m.Likelihood, err = gp.ParseLikelihood(cmp.Or(s.Likelihood, "gaussian")); err != nil {
		return m, fault.Wrong("Likelihood", "%w", err)
	}
	if s.Exposure != "" && s.Likelihood == "" && !s.isWritten() {
		m.Likelihood = gp.NegativeBinomial(10) // it becomes Poisson's if the counts vary no more than that
	}
	if m.Transform, err = gp.ParseTransform(cmp.Or(s.Transform, "none")); err != nil {
		return m, fault.Wrong("Transform", "%w", err)
	}
	if s.Kernel != "" && !s.searches() {
		if err := inputs.Check(s.Kernel); err != nil {
			return m, fault.Wrong("Kernel", "%w", err)
		}
	}
	if s.Noise == "" {
		return m, nil
	}
	if m.Noise, err = gp.ParseNoise(s.Noise); err != nil {
		return m, fault.Wrong("Noise", "%w", err)
	}
	return m, nil
}

func (s *Spec) trend() string { return strings.ToLower(cmp.Or(s.Trend, "constant")) }

// checkPairs refuses numbers out of range, and settings that do not go together.
func (s *Spec) checkPairs(observed gp.ModelTraits) error {
	switch {
	case !(s.Holdout >= 0) || (s.Holdout > 1 && s.Holdout != math.Floor(s.Holdout)):
		return fault.Wrong("Holdout", "give a fraction below 1, or a whole number of rows")
	case s.Starts < 0:
		return fault.Wrong("Starts", "it cannot be negative")
	case s.NoOptimize && (s.searches() || (s.Marginalize != nil && *s.Marginalize)):
		return fault.Wrong("NoOptimize", "it does not go with %v or %v", fault.Use("Marginalize", ""), fault.Use("Kernel", "auto"))
	case s.NoOptimize && observed.VaryingNoise:
		return fault.Wrong("Noise", "varying noise is learned from the data, so it does not go with %v", fault.Use("NoOptimize", ""))
	case s.Exposure != "" && !observed.Counts:
		return fault.Wrong("Exposure", "it multiplies the rate of a count: add %v or negbin", fault.Use("Likelihood", "poisson"))
	case s.NoiseSD != "" && observed.Discrete:
		return fault.Wrong("NoiseSD", "it does not go with counts or labels, which have their own randomness")
	}
	return nil
}
