package beamforecast

import (
	"errors"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
)

func init() {
	beam.RegisterType(reflect.TypeFor[batch]())
	register.DoFn3x1[Rows, func(*[]byte) bool, func(batch), error](&batchFn{})
	register.Iter1[[]byte]()
	register.Emitter1[batch]()
}

// batchRows close a batch. They take seconds to forecast, and outweigh the copy of what is shared.
const batchRows = 20_000

// batch is some series, with what all the series share as JSON.
type batch struct {
	Series []Rows
	Shared []byte
}

// inBatches joins the series with the side input, in a stage of its own. Prism keeps
// a core spinning while a stage with a side input runs, so the slow work must come after.
func inBatches(s beam.Scope, series, shared beam.PCollection) beam.PCollection {
	s = s.Scope("batch")
	return beam.Reshuffle(s, beam.ParDo(s, &batchFn{}, series, beam.SideInput{Input: shared}))
}

type batchFn struct {
	open batch
	rows int
}

// StartBundle forgets the series of any bundle that failed.
func (f *batchFn) StartBundle(func(*[]byte) bool, func(batch)) { f.open.Series, f.rows = nil, 0 }

func (f *batchFn) ProcessElement(r Rows, shared func(*[]byte) bool, emit func(batch)) error {
	if f.open.Shared == nil && !shared(&f.open.Shared) {
		return errors.New("what the series share has not arrived")
	}
	f.open.Series, f.rows = append(f.open.Series, r), f.rows+len(r.Times)
	if f.rows >= batchRows {
		f.FinishBundle(shared, emit)
	}
	return nil
}

func (f *batchFn) FinishBundle(_ func(*[]byte) bool, emit func(batch)) {
	if len(f.open.Series) > 0 {
		emit(f.open)
	}
	f.open.Series, f.rows = nil, 0
}
