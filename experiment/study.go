package experiment

import (
	"context"
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/bayesopt/surrogate"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Doubt is the kind of the warnings that are about runs, and not about how their file was read.
const Doubt gp.WarningKind = "runs"

// study is the runs so far, the space of those to come, and the models of their results.
type study struct {
	spec  *Spec
	table *frame.Frame

	filledCells  []int // in each row
	inputs       []Input
	inputColumns []*frame.Column
	space        domain.Space
	mixtures     []domain.Mixture
	outcomes     []*outcome
	goals        int // how many of the outcomes, from the first
	runs         []*run

	candidateRows []int           // of each point in the space's pool
	copied        []*frame.Column // of the candidates

	failure *surrogate.Model // nil if no run has failed
	safe    float64          // the most that it may predict at a new run

	notes    []gp.Warning
	leftOut  []frame.LeftOut
	warnings []gp.Warning
}

func newStudy(table *frame.Frame, spec *Spec) (*study, error) {
	s := &study{spec: spec, table: table}
	for _, step := range []func() error{spec.Check, s.startTable, s.findOutcomes, s.readResults, s.checkLimits, s.chooseInputs, s.makeSpace, s.placeRuns, s.keepSums} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// startTable gives a nil table the columns that the spec names, and no rows.
func (s *study) startTable() (err error) {
	if s.table != nil {
		return nil
	}
	var names []string
	if s.spec.From != nil {
		names = frame.Names(s.spec.From.Columns())
	}
	for _, r := range s.spec.Range {
		names = append(names, r.Name)
	}
	for _, c := range s.spec.Choices {
		names = append(names, c.Name)
	}
	for _, l := range s.spec.SubjectTo {
		names = append(names, l.Name)
	}
	names = append(names, strings.Split(strings.Join(slices.Concat(s.spec.Minimize, s.spec.Maximize, s.spec.Exclude), ","), ",")...)
	var empty []*frame.Column
	for i, name := range names {
		if slices.Index(names, name) == i {
			empty = append(empty, frame.Numbers(name, nil))
		}
	}
	s.table, err = frame.New(empty...)
	return err
}

func (s *study) makeSpace() error {
	for _, in := range s.inputs {
		s.space.Axes = append(s.space.Axes, in.axis)
	}
	if s.spec.From != nil {
		return s.readCandidates()
	}
	s.space = domain.Product(s.space.Axes)
	return nil
}

func (s *study) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fault.Warn(Doubt, format, args...))
}

// designSize is the number of runs that fill the space before a model chooses. More guard against
// a lesser peak, and leave fewer for the climb; from 6 to 12, regret hardly differed.
func (s *study) designSize() int { return min(max(6, 2*len(s.inputs)), 10) }

// fewestResults is what a model needs, however many other runs have failed.
const fewestResults = 3

// canModel reports whether enough runs have ended, and their results differ.
func (s *study) canModel() bool {
	finished := s.inState(Finished)
	differs := func(r *run) bool { return !slices.Equal(r.results, finished[0].results) }
	return len(finished) >= fewestResults && len(finished)+len(s.inState(GaveNone)) >= s.designSize() && slices.ContainsFunc(finished, differs)
}

// fit models each outcome, and the chance of failure.
func (s *study) fit(ctx context.Context) (err error) {
	for m := range s.outcomes {
		if err := s.fitOutcome(ctx, m); err != nil {
			return err
		}
	}
	if len(s.inState(GaveNone)) == 0 {
		return nil
	}
	return s.fitFailure(ctx)
}

func (s *study) fitOutcome(ctx context.Context, m int) (err error) {
	o := s.outcomes[m]
	measured := s.where(func(r *run) bool { return !math.IsNaN(r.results[m]) })
	d := surrogate.Data{Axes: s.space.Axes, X: pointsOf(measured)}
	for _, r := range measured {
		d.Y = append(d.Y, o.sign*r.results[m])
	}
	for _, limit := range []float64{o.low, o.high} {
		if !math.IsInf(limit, 0) {
			d.Limits = append(d.Limits, o.sign*limit)
		}
	}
	fit := surrogate.Fit
	if o.binary { // a rare 1 is neither skew nor a slip
		fit = surrogate.FitPlain
	}
	if o.model, err = fit(ctx, d); err != nil {
		return err
	}
	if err := s.checkMeasured(ctx, m); err != nil {
		return err
	}
	name := safetext.Quote(o.column.Name())
	for _, i := range o.model.Wild {
		r := measured[i]
		r.wild = true
		s.warn("%s: %s is %s, which the other runs contradict, so it is set aside: correct it, or repeat the run", s.table.Place(r.row), name, o.column.Text(r.row))
	}
	if i := surrogate.FarAhead(d.Y); i >= 0 && m < s.goals && !measured[i].wild {
		r := measured[i]
		s.warn("%s: %s is %s, far better than in any other run: check it, as the next runs will follow it up", s.table.Place(r.row), name, o.column.Text(r.row))
	}
	return nil
}

// measuredLimits returns those on the outcomes' models.
func (s *study) measuredLimits() (limits acquisition.Limits) {
	for m, o := range s.outcomes {
		if o.isLimited() {
			low, high := o.warped(o.low), o.warped(o.high)
			limits = append(limits, acquisition.Limit{Model: m, Low: min(low, high), High: max(low, high), Doubt: 1})
		}
	}
	return limits
}

// warped returns a result on its model's scale.
func (o *outcome) warped(result float64) float64 {
	if math.IsInf(result, 0) {
		return o.sign * result
	}
	if o.binary && (result == 1 && o.low == 1 || result == 0 && o.high == 0) { // what lies nearer to it than to the other meets it
		result = 0.5
	}
	return o.model.Warp.Apply(o.sign * result)
}

// posteriors returns those of the outcomes, and then that of failure.
func (s *study) posteriors() (all []surrogate.Predictor) {
	for _, o := range s.outcomes {
		if o.blend != nil {
			all = append(all, o.blend)
		} else {
			all = append(all, o.model)
		}
	}
	if s.failure != nil {
		all = append(all, s.failure.Posterior)
	}
	return all
}
