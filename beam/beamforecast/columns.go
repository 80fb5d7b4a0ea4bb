package beamforecast

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/panel"
)

var errEnough = errors.New("one block is enough")

// Complete looks at the start of the first file that matches a pattern, before any pipeline runs. It returns c with
// the time and the value that gpdemo forecast would choose, if c names none, and says whether the times are dates.
func (c Columns) Complete(ctx context.Context, pattern string, o *frame.Options) (all Columns, areDates bool, err error) {
	if len(c.By) == 0 {
		return c, false, fault.Errorf(gp.ErrSetting, "name the columns that tell the series apart, with %v", fault.Use("By", ""))
	}
	paths, err := Match(ctx, pattern)
	if err != nil {
		return c, false, err
	}
	r, err := fileio.ReadableFile{Metadata: fileio.FileMetadata{Path: paths[0]}}.Open(ctx)
	if err != nil {
		return c, false, err
	}
	defer r.Close()
	options := *cmp.Or(o, &frame.Options{})
	options.Source = paths[0]
	err = readBlocks(ctx, r, c.By[0], options, func(b block) (err error) {
		if b.Frame != nil {
			areDates, err = c.choose(b)
		}
		return cmp.Or(err, errEnough)
	})
	if !errors.Is(err, errEnough) {
		return c, false, err
	}
	if c.Time == "" || c.Value == "" {
		return c, false, fault.Errorf(gp.ErrData, "%s has no rows that show its columns: name them with %v and %v", paths[0], fault.Use("X", ""), fault.Use("Y", ""))
	}
	return c, areDates, nil
}

// Match returns the paths of the files that match a pattern, in order. There is at least one.
func Match(ctx context.Context, pattern string) ([]string, error) {
	files, err := filesystem.New(ctx, pattern)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	paths, err := files.List(ctx, pattern)
	if err == nil && len(paths) == 0 {
		err = fault.Errorf(gp.ErrData, "no file matches %s", safetext.Quote(pattern))
	}
	slices.Sort(paths)
	return paths, err
}

func (c *Columns) choose(b block) (areDates bool, err error) {
	find := func(names ...string) []*frame.Column {
		found, failure := b.Find(slices.DeleteFunc(names, func(name string) bool { return name == "" })...)
		err = cmp.Or(err, failure)
		return found
	}
	roles := columns.Roles{X: find(c.Time), Y: find(c.Value), Taken: find(slices.Concat(c.By, c.Regressors)...)}
	if err != nil {
		return false, err
	}
	choice, err := columns.Choose(b.Frame, roles)
	if err != nil {
		return false, err
	}
	time := panel.Time(choice.X)
	switch {
	case time == nil:
		return false, fault.Errorf(gp.ErrData, "%s has no column of dates, or of numbers in order: name the times with %v", b.Source(), fault.Use("X", ""))
	case len(choice.Y) > 1:
		return false, fault.Wrong("Y", "one column is forecast at a time")
	}
	c.Time, c.Value = time.Name(), choice.Y[0].Name()
	_, _, err = c.split(b, b.Source())
	return time.Kind() == frame.Time, err
}
