package columns

import (
	"fmt"
	"math"
	"math/rand/v2"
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
		"n":           {func(i int) any { return i + 1 }, numbering},
		"listing":     {func(i int) any { return 10001 + i }, numbering},
		"instant":     {func(i int) any { return 3 + i + i/3 }, numbering},
		"countdown":   {func(i int) any { return 5000 - i }, numbering},
		"ticket no":   {func(i int) any { return 100 * i * i }, numbering},
		"PID":         {func(i int) any { return i * 7919 % 10007 }, "identifier"},
		"name":        {func(i int) any { return fmt.Sprintf("%c%c", 'a'+i/8, 'a'+i%8) }, "identifier or free text"},
		"k":           {func(int) any { return 3 }, constant},
		"country":     {func(int) any { return "no" }, "the same in every row"},
		"speed":       {func(i int) any { return 10 + i }, ""},
		"load":        {func(i int) any { return 2 * i }, ""},
		"built":       {func(i int) any { return 1980 + i }, ""},
		"age":         {func(i int) any { return 20 + i }, ""},
		"day":         {func(i int) any { return i + 1 }, ""},
		"area":        {func(i int) any { return 50 + i*i }, ""},
		"paid":        {func(i int) any { return i * 7919 % 10007 }, ""},
		"AMOUNT_PAID": {func(i int) any { return i * 7919 % 10007 }, ""},
		"brand":       {func(i int) any { return fmt.Sprint("b", max(14, i)) }, ""},
		"town":        {func(i int) any { return []string{"a", "b", "c"}[i%3] }, ""},
		"has garden":  {func(i int) any { return []string{"yes", ""}[i%2] }, ""},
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

func TestWhatSeemsToNumberTheRowsIsKeptIfItIsAQuantity(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	of := func(f func(i float64) float64) (values []float64) {
		for i := range 40 {
			values = append(values, f(float64(i)))
		}
		return values
	}
	count, scattered := of(func(i float64) float64 { return i }), of(func(i float64) float64 { return math.Mod(i*7919, 10007) })
	noise := of(func(float64) float64 { return rng.NormFloat64() })
	for name, c := range map[string]struct {
		x, y []float64
		kept bool
	}{
		"speed":   {count, of(func(i float64) float64 { return 0.05*i*i + rng.NormFloat64() }), true},
		"threads": {count, of(func(i float64) float64 { return 100*math.Pow(i, 0.8) + 5*rng.NormFloat64() }), true},
		"listing": {count, slices.Sorted(slices.Values(of(func(float64) float64 { return rng.NormFloat64() }))), false},
		"entry":   {count, of(func(float64) float64 { return rng.NormFloat64() }), false},
		"NO":      {scattered, of(func(i float64) float64 { return scattered[int(i)] + 500*rng.NormFloat64() }), true},
		"PID":     {scattered, of(func(float64) float64 { return rng.NormFloat64() }), false},
	} {
		f, err := frame.New(frame.Numbers(name, c.x), frame.Numbers("wind", noise), frame.Numbers("y", c.y))
		require.NoError(t, err)
		chosen, err := Choose(f, Roles{})
		require.NoError(t, err)
		assert.Equal(t, c.kept, len(chosen.X) == 2, name)
	}
}

func TestASweptInputIsToldFromTheRunsNumberByItsName(t *testing.T) {
	count := []float64{1, 2, 3, 4}
	f, err := frame.New(frame.Numbers("run", count), frame.Numbers("threads", count), frame.Numbers("y", []float64{9, 4, 5, 7}))
	require.NoError(t, err)
	chosen, err := Choose(f, Roles{Swept: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"threads"}, frame.Names(chosen.X))
}

func TestRepeatedWordsAmongFewNumbersAreLevels(t *testing.T) {
	assert.True(t, MixesWordsAndNumbers(column(t, "kids", func(i int) any { return []string{"1", "2", "3", "4+"}[i%4] })))
	assert.False(t, MixesWordsAndNumbers(column(t, "kids", func(i int) any { return map[bool]any{true: "2x", false: i % 4}[i == 9] })))
}

func TestDegreesAreKnownByNameAndRange(t *testing.T) {
	assert.True(t, HoldsAngles(column(t, "Wind dir (deg)", func(i int) any { return (340 + i) % 360 })))
	assert.False(t, HoldsAngles(column(t, "direction", func(i int) any { return i % 4 })))
	assert.False(t, HoldsAngles(column(t, "direct cost", func(i int) any { return 9 * i })))
}

func TestADriftAlongAnIdentifierIsReported(t *testing.T) {
	order, y := column(t, "order_no", func(i int) any { return i + 1 }), column(t, "v", func(i int) any { return i + 5*(i%2) })
	f, err := frame.New(order, column(t, "a", func(i int) any { return i * 7919 % 13 }), y)
	require.NoError(t, err)
	chosen, err := Choose(f, Roles{})
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, frame.Names(chosen.X))
	assert.Contains(t, chosen.Warnings[0].Message, `"v" drifts with the order of the rows`)
}
