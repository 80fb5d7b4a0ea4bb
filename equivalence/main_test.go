package equivalence_test

import (
	"testing"

	"example.com/covary/internal/reference"
)

func TestMain(m *testing.M) { reference.RunSeeded(m) }
