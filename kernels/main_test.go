package kernels_test

import (
	"testing"

	"example.com/covary/internal/testkit/reference"
)

func TestMain(m *testing.M) { reference.RunSeeded(m) }
