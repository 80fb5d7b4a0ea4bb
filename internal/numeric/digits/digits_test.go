package digits_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/numeric/digits"
)

func TestText(t *testing.T) {
	for value, want := range map[float64]string{
		100: "100", 99.6: "100", 99.4: "99", -1234.5: "-1234", 0.012345: "0.012", 0: "0", 2.5e-7: "2.5e-07", 3.21e12: "3.2e+12",
	} {
		assert.Equal(t, want, digits.Text(value, 2))
	}
}
