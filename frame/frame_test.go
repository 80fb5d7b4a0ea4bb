package frame_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/frame"
	"example.com/covary/gp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(t *testing.T, text string, o *frame.Options) *frame.Frame {
	t.Helper()
	f, err := frame.Read(t.Context(), strings.NewReader(text), o)
	require.NoError(t, err)
	return f
}

func csvOf(t *testing.T, f *frame.Frame) string {
	var out strings.Builder
	require.NoError(t, f.WriteCSV(t.Context(), &out))
	return out.String()
}

func TestColumnsAreFoundByNameOrPosition(t *testing.T) {
	f := read(t, "Area;town;\"a,b\";sold\n1,5;Ås;1;2024-01-31\n;NA;2;\n", nil)
	assert.Equal(t, []string{"Area", "sold", "a,b", "town"}, frame.Names(must(f.Find("area,4", "a,b", " TOWN"))))
	area, town, sold := f.Columns()[0], f.Columns()[1], f.Columns()[3]
	assert.Equal(t, []frame.Kind{frame.Number, frame.String, frame.Time}, []frame.Kind{area.Kind(), town.Kind(), sold.Kind()})
	assert.Equal(t, 1.5, area.Value(0))
	assert.True(t, math.IsNaN(area.Value(1)))
	assert.Equal(t, []string{"Ås", ""}, town.Words())
	assert.Equal(t, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), sold.Time(0))
	assert.ErrorContains(t, town.Check(), `line 2, column "town"`)
	_, err := f.Column("price")
	assert.ErrorContains(t, err, `its columns are "Area", "town"`)
}

func TestPickedRowsKeepTheirLines(t *testing.T) {
	f := read(t, "# note\nx,y\n1,a\n\n2,b\n3,c\n", nil).Rows([]int{2, 1}).Rows([]int{1})
	assert.Equal(t, "line 5", f.Place(0))
	assert.Equal(t, "x,y\n2,b\n", csvOf(t, f))
}

func TestAFrameFromGoCopiesAndChecksItsColumns(t *testing.T) {
	values := []float64{1, math.NaN()}
	f := must(frame.New(frame.Numbers("x", values), frame.Strings("w", []string{"=1+1", ""})))
	values[0] = 7
	assert.Equal(t, "x,w\n1,'=1+1\n,\n", csvOf(t, f))
	_, err := frame.New(frame.Numbers("x", values), frame.Strings("w", nil))
	assert.ErrorContains(t, err, `"x" has 2 rows and column "w" has 0`)
	assert.ErrorContains(t, frame.Numbers("x", []float64{math.Inf(1)}).Check(), "+Inf in row 0")
}

func TestTimesFollowTheirClockOrAModels(t *testing.T) {
	east := time.FixedZone("", 2*3600)
	c := frame.Times("t", []time.Time{time.Date(1970, 1, 2, 12, 0, 0, 0, east), {}})
	assert.Equal(t, 1.5, c.Value(0))
	assert.Equal(t, []string{"1970-01-02T12:00:00+02:00", ""}, []string{c.Text(0), c.Text(1)})

	utc := frame.Times("t", []time.Time{time.Date(1970, 1, 2, 10, 0, 0, 0, time.UTC)})
	assert.Equal(t, 1.5, must(utc.On(c.Label())).Value(0))
	assert.Equal(t, "1970-01-02T12:00:00+02:00", must(frame.Days(c.Label(), []float64{1.5})).Text(0))
}

func TestBoundsAreReadFromCensoredCells(t *testing.T) {
	for name, c := range map[string]*frame.Column{
		"mostly numbers": read(t, "x;y\n1;<0,5\n2;1,5\n3;≥ 9\n4;2\n", nil).Columns()[1],
		"words from Go":  frame.Strings("y", []string{"<0.5", "1.5", ">=9", "2"}),
	} {
		numbers, sides := c.Censored()
		require.NoError(t, numbers.Check(), name)
		assert.Equal(t, []float64{0.5, 1.5, 9, 2}, numbers.Values(), name)
		assert.Equal(t, []int{-1, 0, 1, 0}, sides, name)
	}
	_, sides := frame.Strings("age", []string{"<18", "18 to 65", ">65"}).Censored()
	assert.Nil(t, sides)
}

func TestAColumnCanBeReadAgainWithAModelsMarkers(t *testing.T) {
	for _, lean := range []bool{false, true} {
		c := read(t, "x,y\n1,2\n2,M\n3,4\n", &frame.Options{Lean: lean}).Rows([]int{2, 1}).Columns()[1]
		require.Error(t, c.Check())
		c = c.Like(gp.Column{}, []string{"M"})
		require.NoError(t, c.Check())
		assert.Equal(t, 4.0, c.Value(0))
		assert.True(t, math.IsNaN(c.Value(1)))
	}
}

func TestErrorsCarryTheirRemedy(t *testing.T) {
	err := read(t, "x,y\n1,2\n2,M\n3,4\n", nil).Columns()[1].Check()
	assert.ErrorIs(t, err, gp.ErrData)
	assert.Equal(t, []gp.Remedy{{Setting: "Missing", Value: "M"}}, gp.Remedies(err))
	assert.NotContains(t, err.Error(), "--")
}
