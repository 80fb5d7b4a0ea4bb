package beamforecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/forecast"
	"example.com/covary/frame"
	"example.com/covary/gp"
)

func TestTheSampleDoesNotDependOnTheSplit(t *testing.T) {
	rng, f := rand.New(rand.NewPCG(1, 1)), &lowestFn{}
	var ranks []uint64
	for range 5 * forecast.SampleSize {
		ranks = append(ranks, rng.Uint64())
	}
	for _, size := range []int{1, 700, len(ranks)} {
		var merged lowRanks
		for bundle := range slices.Chunk(ranks, size) {
			var own lowRanks
			for _, rank := range bundle {
				own = f.AddInput(own, rank)
			}
			merged = f.MergeAccumulators(merged, own)
		}
		assert.Equal(t, slices.Sorted(slices.Values(ranks))[:forecast.SampleSize], merged.Ranks)
	}
}

func joined(t *testing.T, parts []Rows) (whole Rows, problem Problem) {
	next := func(r *Rows) bool {
		if len(parts) == 0 {
			return false
		}
		*r, parts = parts[0], parts[1:]
		return true
	}
	joinRows(t.Context(), "", next, func(r Rows) { whole = r }, func(p Problem) { problem = p })
	return whole, problem
}

func TestJoiningIgnoresTheOrderOfDelivery(t *testing.T) {
	row := func(shop string, time float64) Rows {
		return Rows{Key: []forecast.KeyPart{{Column: "shop", Value: shop}}, Times: []float64{time}, Values: []float64{10 * time}}
	}
	one, _ := joined(t, []Rows{row("North", 1), row("NORTH", 3), row("north", 2)})
	other, _ := joined(t, []Rows{row("north", 2), row("NORTH", 3), row("North", 1)})
	assert.Equal(t, one, other)
	assert.Equal(t, []float64{10, 20, 30}, one.Values)

	dated := row("North", 4)
	dated.Dates = true
	_, problem := joined(t, []Rows{row("North", 1), dated})
	assert.Contains(t, problem.Reason, "dates")
}

func TestBlocksHoldEveryRowOnceWithItsLine(t *testing.T) {
	defer func(size int) { blockBytes = size }(blockBytes)
	blockBytes = 300
	text := "\ufeffshop;note;day;sales\n"
	for day := range 100 {
		text += fmt.Sprintf("a;\"two\nlines\";%d;%d,5\n", day, day)
	}
	blocks, next := 0, 0.0
	err := readBlocks(t.Context(), strings.NewReader(text), "Shop", frame.Options{}, func(b block) error {
		found, bad, err := Columns{By: []string{"shop"}, Time: "day", Value: "sales"}.split(b, "")
		require.Empty(t, bad)
		for _, r := range found {
			blocks++
			assert.Equal(t, 2+2*int(next), r.Line)
			for i := range r.Times {
				assert.Equal(t, []float64{next, next + 0.5}, []float64{r.Times[i], r.Values[i]})
				next++
			}
		}
		return err
	})
	require.NoError(t, err)
	assert.Equal(t, 100.0, next)
	assert.Greater(t, blocks, 4)
}

func TestBareCarriageReturnsAreNamed(t *testing.T) {
	err := readBlocks(t.Context(), strings.NewReader("shop,t,y\ra,1,2\ra,2,3\r"), "shop", frame.Options{}, func(block) error { return nil })
	assert.ErrorContains(t, err, "carriage return")
}

func TestASpecSurvivesTheTrip(t *testing.T) {
	spec := &forecast.Spec{Ahead: 3, Quantiles: []float64{0.1}, Settings: forecast.Settings{
		Likelihood: gp.NegativeBinomial(2), Bounds: &gp.Bounds{Low: 0.1, High: math.Inf(1)}, Effort: forecast.Quick,
		Events: []forecast.Event{{Name: "fair", Time: 19000}}, Seasons: []float64{14},
	}}
	text, err := encodeSpec(spec)
	require.NoError(t, err)
	got, err := decodeSpec(text)
	require.NoError(t, err)
	assert.Equal(t, spec.Likelihood.String(), got.Likelihood.String())
	got.Likelihood = spec.Likelihood
	assert.Equal(t, spec, got)
}
