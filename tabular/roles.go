package tabular

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// roles are the columns of a frame that a model uses, with the schema under which it reads them.
type roles struct {
	frame *frame.Frame
	// Choice has a nil in Y for each target that the frame lacks.
	*columns.Choice
	companion *frame.Column   // of error bars or exposure; nil if there is none
	passing   []*frame.Column // what a table of predictions repeats, after the inputs
	angles    []*frame.Column // the inputs and targets that are in degrees
	labels    gp.Labels
	isNew     bool // no model has been fitted under them yet
}

// named are the columns that a spec names.
type named struct {
	x, y, exclude, categorical, place, angles, companion []*frame.Column
}

func (s *Spec) find(f *frame.Frame) (n named, err error) {
	find := func(names ...string) []*frame.Column {
		found, failure := f.Find(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
		err = cmp.Or(err, failure)
		return found
	}
	n = named{
		x: find(s.X...), y: find(s.Y...), exclude: find(s.Exclude...), categorical: find(s.Categorical...),
		place: find(s.LonLat...), angles: find(s.Angles...), companion: find(s.NoiseSD, s.Exposure),
	}
	if err == nil && len(n.place) > 0 && (len(n.place) != 2 || n.place[0] == n.place[1]) {
		err = fault.Wrong("LonLat", "it takes two columns, the longitude and then the latitude")
	}
	return n, err
}

// chooseRoles settles which columns are used, and what each is.
func chooseRoles(f *frame.Frame, s *Spec, observed gp.ModelTraits) (*roles, error) {
	if f == nil {
		return nil, fault.Errorf(gp.ErrData, "the frame is nil")
	}
	n, err := s.find(f)
	if err != nil {
		return nil, err
	}
	inputs := slices.Concat(n.categorical, n.place)
	for _, c := range inputs {
		if slices.Contains(slices.Concat(n.y, n.companion, n.exclude), c) {
			return nil, fault.Errorf(fault.ErrSetting, "%v and %v name inputs, and %s has another role: give each column one",
				fault.Use("Categorical", ""), fault.Use("LonLat", ""), safetext.Quote(c.Name()))
		}
		if len(n.x) > 0 && !slices.Contains(n.x, c) {
			n.x = append(n.x, c)
		}
	}
	if free := f.Others(n.x, inputs, n.exclude); len(n.y) == 0 && observed.Labels && len(free) > 0 && free[len(free)-1].Kind() == frame.String {
		n.y = free[len(free)-1:]
	}
	r := &roles{frame: f, isNew: true}
	r.Choice, err = columns.Choose(f, columns.Roles{X: n.x, Y: n.y, Taken: n.companion, Excluded: n.exclude, Inputs: inputs, Words: true})
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Concat(r.X, r.Y) {
		if !s.isWritten() && !slices.Contains(slices.Concat(n.angles, inputs), c) && columns.HoldsAngles(c) {
			n.angles = append(n.angles, c)
			r.Notes = append(r.Notes, fault.Warn(fault.Reading, "by its name and its range, %s holds degrees on a circle", safetext.Quote(c.Name())))
		}
	}
	r.angles = n.angles
	if s.leavesTargetOpen() && len(r.Y) == 1 && columns.HoldsLabels(r.Y[0]) {
		observed.Labels = true
		r.Notes = append(r.Notes, fault.Warn(fault.Reading, "the two values of %s are taken for labels; %v takes them for measurements",
			safetext.Quote(r.Y[0].Name()), fault.Use("Likelihood", "gaussian")))
	}
	r.labels = gp.Labels{Output: gp.Column{Name: strings.Join(frame.Names(r.Y), ",")}, Missing: f.Missing()}
	if !f.Named() {
		r.labels.Unnamed = len(f.Columns())
	}
	if err := cmp.Or(r.labelInputs(n), r.labelTarget(n, observed), r.labelCompanion(n, s)); err != nil {
		return nil, err
	}
	return r, r.labelPlace(n.place)
}

func (r *roles) labelInputs(n named) error {
	for _, c := range r.X {
		label, spellings := c.Label(), []string(nil)
		switch {
		case slices.Contains(n.angles, c):
			if err := c.Check(); err != nil {
				return err
			}
			label = gp.Column{Name: c.Name(), Kind: gp.AngleColumn}
		case slices.Contains(n.categorical, c) || c.Kind() == frame.String || (len(n.x) == 0 && (columns.HoldsCodes(c) || columns.MixesWordsAndNumbers(c))):
			if err := r.checkLevels(c); err != nil {
				return err
			}
			label, spellings = gp.Column{Name: c.Name(), Kind: gp.CategoryColumn}, columns.TellingSpellings(c, r.Y[0])
		default:
			label.Marker = columns.Marker(c, nil)
		}
		r.labels.Inputs, r.labels.Levels = append(r.labels.Inputs, label), append(r.labels.Levels, spellings)
	}
	return nil
}

// mayBeCodes reports whether a column with a cell that is no number could be given as a category to a new model.
func (r *roles) mayBeCodes(c *frame.Column) bool {
	return r.isNew && c.Kind() == frame.Number && !columns.Identifies(c)
}

// checkLevels refuses a category whose values mostly occur once.
func (r *roles) checkLevels(c *frame.Column) error {
	levels, _ := columns.Levels(c)
	switch {
	case c.Kind() == frame.Empty:
		return c.Check()
	case !columns.Identifies(c):
		return nil
	}
	reason := fault.Errorf(gp.ErrData, "with %d different values in %s it is an identifier, not a category: leave it out", levels, safetext.Count(c.Len(), "row"))
	if c.Kind() == frame.String {
		return fault.Errorf(gp.ErrData, "%w, and %w", c.Check(), reason)
	}
	return fault.Errorf(gp.ErrData, "%s: column %s: %w", r.frame.Source(), safetext.Quote(c.Name()), reason)
}

func (r *roles) labelTarget(n named, observed gp.ModelTraits) error {
	target, _ := r.Y[0].Censored()
	if slices.Contains(n.angles, r.Y[0]) {
		r.labels.Output.Kind = gp.AngleColumn
	}
	if len(r.Y) > 1 {
		return nil
	}
	if !hasClasses(target, observed) {
		r.labels.Output.Marker = columns.Marker(target, nil)
		return nil
	}
	if observed.Likelihood != "gaussian" && !observed.Labels {
		return target.Check()
	}
	_, r.labels.Classes = gp.Codes(target.Words())
	return r.checkLevels(target)
}

// hasClasses reports whether a target needs codes: it is words, or numbers that a likelihood of labels cannot take as they are.
func hasClasses(target *frame.Column, observed gp.ModelTraits) bool {
	if target.Kind() != frame.Number || !observed.Labels || target.Check() != nil {
		return target.Kind() == frame.String
	}
	_, levels := gp.Codes(target.Words())
	isOther := func(level string) bool {
		v, err := strconv.ParseFloat(level, 64)
		return err != nil || (v != 0 && v != 1)
	}
	return observed.PerClass || (len(levels) == 2 && slices.ContainsFunc(levels, isOther))
}

func (r *roles) labelCompanion(n named, s *Spec) error {
	switch {
	case len(n.companion) == 0:
		return nil
	case len(r.Y) > 1:
		return fault.Errorf(fault.ErrSetting, "a column of error bars or exposure belongs to one output: fit the outputs one at a time, or leave it out")
	case s.Exposure != "":
		r.labels.Exposure = n.companion[0].Name()
	default:
		r.labels.NoiseSD = n.companion[0].Name()
	}
	r.companion = n.companion[0]
	return nil
}
