package parallel

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWorkersNeverOutnumberTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU() + 62))
	assert.LessOrEqual(t, Workers(t.Context(), 1000), runtime.NumCPU())
	runtime.GOMAXPROCS(1)
	assert.Equal(t, 1, Workers(t.Context(), 1000))
	assert.Equal(t, 7, Workers(WithWorkers(t.Context(), 7), 1000))
}
