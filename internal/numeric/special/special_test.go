package special

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestLogNormalCDFIsContinuousIntoTheTail(t *testing.T) {
	logCDF, hazard := LogNormalCDF(-30)
	assert.InEpsilon(t, math.Log(NormalCDF(-30)), logCDF, 1e-14)
	assert.InEpsilon(t, distuv.UnitNormal.Prob(-30)/NormalCDF(-30), hazard, 1e-12)
}

func TestTheTableOfLogNormalCDF(t *testing.T) {
	for z := -10.0; z < 10; z += 0.0137 {
		wantLog, wantHazard := LogNormalCDF(z)
		logCDF, hazard := QuickLogNormalCDF(z)
		require.InDelta(t, wantLog, logCDF, 1e-12, z)
		require.InDelta(t, wantHazard, hazard, 1e-12, z)
	}
}
