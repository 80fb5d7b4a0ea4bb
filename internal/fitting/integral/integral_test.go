package integral

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/testkit/fittest"
)

func TestTheFitsOwnTailsAreATwentieth(t *testing.T) {
	space := fittest.Space(t, "rbf")
	axes := priorAxes(space)
	evaluator, err := space.Model.Evaluator(t.Context(), space.Stats.Data)
	require.NoError(t, err)
	f, z := Integrand{space, evaluator, axes}, make([]float64, len(axes))
	m, err := space.Model.WithParams(f.ValuesAt(z))
	require.NoError(t, err)
	best, err := m.Condition(t.Context(), space.Stats.Data)
	require.NoError(t, err)
	r, err := f.newRecorder(t.Context(), best, 1)
	require.NoError(t, err)
	assert.InDelta(t, best.Evidence().Log, r.logEvidence(t.Context(), 0, z), 1e-9)
	assert.InDelta(t, 0.05, r.features[0][len(r.features[0])-1], 1e-9)
	// The data span 0 to 39, and the samples are compared half as far again on each side.
	assert.InDelta(t, -19.5, floats.Min(r.at.Column(0)), 1e-9)
	assert.InDelta(t, 58.5, floats.Max(r.at.Column(0)), 1e-9)
}
