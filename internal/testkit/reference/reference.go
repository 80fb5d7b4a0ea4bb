// Package reference gives tests the expected values in testdata/reference,
// which were computed in 160-digit arithmetic.
package reference

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

// Load reads the cases of one file, for a test in a top-level package.
func Load[Case any](t *testing.T, name string) []Case {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "testdata", "reference", name))
	require.NoError(t, err)
	var cases []Case
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	return cases
}

// Rows is a matrix as the files hold it.
type Rows [][]float64

// Matrix returns the rows as a gonum matrix.
func (r Rows) Matrix() *mat.Dense { return mat.NewDense(len(r), len(r[0]), r.Flat()) }

// Flat returns the entries row by row.
func (r Rows) Flat() []float64 { return slices.Concat(r...) }

// Flat returns the entries of m row by row.
func Flat(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

// KnownNoise is a variance per row, or a full covariance, or neither.
type KnownNoise struct {
	Var []float64
	Cov mat.Symmetric
}

// UnmarshalJSON reads a list of numbers or a list of rows.
func (k *KnownNoise) UnmarshalJSON(text []byte) error {
	var rows Rows
	if json.Unmarshal(text, &rows) != nil {
		return json.Unmarshal(text, &k.Var)
	}
	k.Cov = mat.NewSymDense(len(rows), rows.Flat())
	return nil
}

// Match asserts that no entry is off by more than tolerance times the largest
// magnitude in want.
func Match(t assert.TestingT, field string, want, got []float64, tolerance float64) {
	if helper, ok := t.(interface{ Helper() }); ok {
		helper.Helper()
	}
	if !assert.Len(t, got, len(want), field) {
		return
	}
	var largest float64
	for _, v := range want {
		largest = max(largest, math.Abs(v))
	}
	for i := range want {
		if !(math.Abs(want[i]-got[i]) <= tolerance*largest) {
			t.Errorf("%s[%d] is %v, not %v: off by %.3g of the largest entry", field, i, got[i], want[i], math.Abs(want[i]-got[i])/largest)
			return
		}
	}
}
