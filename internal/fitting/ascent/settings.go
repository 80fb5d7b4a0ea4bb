package ascent

import (
	"fmt"
	"slices"
	"sync"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
)

// Settings are the options of this package. The zero value, like a nil
// pointer, gives the defaults.
type Settings struct {
	// Starts is how many starting points a fit ascends from. The first is the
	// model's own values, so 1 is a warm start. Raising it never gives a worse
	// fit, unless the rows are so many that starts are raced on a subsample,
	// which can misjudge them. The default grows with the number of parameters, and shrinks with
	// the cost of the model.
	Starts int
	// Seed chooses the other starting points, and the samples of Marginalize.
	Seed uint64
	// Progress, if set, is called after each step, never from two goroutines at once.
	Progress func(Progress)

	// Priors are those of the parameters that they name, as gp.Model.Params does. They
	// replace the default ones, and any prior(low, high) in an expression.
	Priors map[string]hyper.Prior
	// Samples is how many parameter values Marginalize tries, at least 32.
	// The default is from 64 to 8,192, by the cost of the model.
	Samples int

	// Budget is the most models that Search fits; the default is 150. To
	// limit its time instead, give the context a deadline.
	Budget int
	// KeepScale stops Search from trying the other of the plain and log scales.
	KeepScale bool
}

// Progress says how far a long call has got.
type Progress struct {
	// Stage is "choosing", "conditioning", "fitting", "refining", "integrating", "comparing" or "searching".
	Stage string
	// Done of Total steps of the stage are over. It may end before the last.
	Done, Total int
}

// Checked returns the settings, or the defaults for nil.
func Checked(s *Settings) (Settings, error) {
	if s == nil {
		return Settings{}, nil
	}
	const most = 1 << 20
	if min(s.Starts, s.Samples, s.Budget) < 0 || max(s.Starts, s.Samples, s.Budget) > most {
		return Settings{}, fmt.Errorf("%w: starts (%d), samples (%d) and budget (%d) must each be from 0, for the default, to %d",
			gp.ErrModel, s.Starts, s.Samples, s.Budget, most)
	}
	return *s, nil
}

// Stage announces a stage, and returns the function that counts a step of it.
func Stage(s Settings, name string, total int) (step func()) {
	if s.Progress == nil {
		return func() {}
	}
	var mu sync.Mutex
	progress := Progress{Stage: name, Total: total}
	s.Progress(progress)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		progress.Done++
		s.Progress(progress)
	}
}

// CheckPriors refuses a prior that names no parameter of any of the models.
func CheckPriors(priors map[string]hyper.Prior, models ...gp.Model) error {
	var names []string
	for _, m := range models {
		for _, p := range m.Params() {
			names = append(names, p.Name)
		}
	}
	for name := range priors {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%w: there is a prior for %q, which is not among the parameters %q", gp.ErrModel, name, names)
		}
	}
	return nil
}
