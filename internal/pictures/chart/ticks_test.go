package chart

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/plot"
)

func labels(ticks []plot.Tick) (all []string) {
	for _, tick := range ticks {
		all = append(all, tick.Label)
	}
	return all
}

func TestTicks(t *testing.T) {
	assert.Equal(t, []string{"-0.2", "0.0", "0.2", "0.4", "0.6"}, labels(RoundTicks{}.Ticks(-0.25, 0.7)))
	assert.Equal(t, "1700000000.1", RoundTicks{}.Ticks(1.7e9, 1.7e9+0.7)[1].Label)
	assert.Equal(t, "2e+20", RoundTicks{}.Ticks(0, 1e21)[1].Label)

	assert.Equal(t, []string{"1970", "1975", "1980", "1985", "1990"}, labels(DateTicks{}.Ticks(-100, 7400)))
	assert.Equal(t, []string{"Mar 1970", "May 1970", "Jul 1970", "Sep 1970"}, labels(DateTicks{}.Ticks(10, 280)))
	assert.Equal(t, []string{"18:00\n1970-01-01", "00:00\n1970-01-02", "06:00", "12:00", "18:00"}, labels(DateTicks{}.Ticks(0.7, 1.8)))
}
