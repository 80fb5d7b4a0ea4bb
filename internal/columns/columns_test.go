package columns

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/frame"
)

// column returns 40 rows under a name, as a file would have them.
func column(t *testing.T, name string, cell func(i int) any) *frame.Column {
	text := "y," + name + "\n"
	for i := range 40 {
		text += fmt.Sprintf("%v,%v\n", float64(i%7)+0.5, cell(i))
	}
	f, err := frame.Read(t.Context(), strings.NewReader(text), nil)
	require.NoError(t, err)
	return f.Columns()[1]
}

func TestWhichColumnsAreNoInputs(t *testing.T) {
	for name, c := range map[string]struct {
		cell func(i int) any
		want string
	}{
		"n":          {func(i int) any { return i + 1 }, numbering},
		"listing":    {func(i int) any { return 10001 + i }, numbering},
		"instant":    {func(i int) any { return 3 + i + i/3 }, numbering},
		"countdown":  {func(i int) any { return 5000 - i }, numbering},
		"ticket no":  {func(i int) any { return 100 * i * i }, numbering},
		"PID":        {func(i int) any { return i * 7919 % 10007 }, "identifier"},
		"name":       {func(i int) any { return fmt.Sprintf("%c%c", 'a'+i/8, 'a'+i%8) }, "identifier or free text"},
		"k":          {func(int) any { return 3 }, constant},
		"country":    {func(int) any { return "no" }, "the same in every row"},
		"speed":      {func(i int) any { return 10 + i }, ""},
		"load":       {func(i int) any { return 2 * i }, ""},
		"built":      {func(i int) any { return 1980 + i }, ""},
		"age":        {func(i int) any { return 20 + i }, ""},
		"day":        {func(i int) any { return i + 1 }, ""},
		"area":       {func(i int) any { return 50 + i*i }, ""},
		"paid":       {func(i int) any { return i * 7919 % 10007 }, ""},
		"town":       {func(i int) any { return []string{"a", "b", "c"}[i%3] }, ""},
		"has garden": {func(i int) any { return []string{"yes", ""}[i%2] }, ""},
	} {
		assert.Equal(t, c.want, whyNoInput(column(t, name, c.cell), true), name)
	}
}

func TestNumbersThatAreCodes(t *testing.T) {
	assert.True(t, HoldsCodes(column(t, "store_id", func(i int) any { return 100 + i%4 })))
	assert.False(t, HoldsCodes(column(t, "rooms", func(i int) any { return i % 4 })))
}

func TestOnlyNinesFarFromTheRestMarkGaps(t *testing.T) {
	for value, want := range map[float64]float64{-999: -999, -99.9: -99.9, 9999: 9999, 99: 0, 500: 0, -9: 0} {
		c := column(t, "v", func(i int) any { return map[bool]float64{true: value, false: float64(10 + 2*i)}[i%13 == 0] })
		assert.Equal(t, want, Marker(c, nil), value)
	}
	assert.Zero(t, Marker(column(t, "price", func(i int) any { return max(9+10*(i%5), 999-1000*i) }), nil), "a dear item")
}

func TestTheDefaultTargetIsTheLastNumber(t *testing.T) {
	f, err := frame.Read(t.Context(), strings.NewReader("n,a,k,C,remark\n1,2.5,7,1,x\n2,1.5,7,4,y\n3,4,7,2,z\n"), nil)
	require.NoError(t, err)
	c, err := Choose(f, Roles{})
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "C"}, frame.Names(append(c.X, c.Y...)))
	assert.Equal(t, "[{n numbers the rows} {k constant} {remark text}]", fmt.Sprint(c.LeftOut))
	assert.Contains(t, c.Warnings[0].Message, `"C" is predicted instead`)
	_, err = Choose(f, Roles{X: c.X, Y: c.X})
	assert.ErrorContains(t, err, "named twice")
}

func TestTheColumnWithTheGapsIsNamed(t *testing.T) {
	f, err := frame.Read(t.Context(), strings.NewReader("a,b,y\n1,,2\n2,,3\n3,4,\n"), nil)
	require.NoError(t, err)
	_, _, err = Complete(f, f.Columns()...)
	assert.ErrorContains(t, err, `leave out "b", which has only 1 value`)
}

func TestBounds(t *testing.T) {
	low, high, _, err := ParseBounds("-1.5:")
	require.NoError(t, err)
	assert.Equal(t, -1.5, *low)
	assert.Nil(t, high)
	for _, text := range []string{":", "5", "2:1", "a:b", "0:inf"} {
		_, _, _, err := ParseBounds(text)
		assert.ErrorContains(t, err, "LO:HI", text)
	}
}

func TestACountThatAloneExplainsTheTargetIsKept(t *testing.T) {
	count, noise, curve := make([]float64, 40), make([]float64, 40), make([]float64, 40)
	for i := range count {
		count[i], noise[i] = float64(i), math.Sin(float64(1000*i*i))
		curve[i] = 0.05*float64(i*i) + noise[i]
	}
	for want, y := range map[string][]float64{"speed,wind": curve, "wind": slices.Sorted(slices.Values(curve))} {
		f, err := frame.New(frame.Numbers("speed", count), frame.Numbers("wind", noise), frame.Numbers("y", y))
		require.NoError(t, err)
		c, err := Choose(f, Roles{})
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(frame.Names(c.X), ","))
	}
}
