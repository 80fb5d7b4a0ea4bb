package solver

import (
	"fmt"
	"math"
	"reflect"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/kernels"
)

// Problem is a checked model with its data. Nobody changes what it refers to,
// so a Solution may keep it.
type Problem struct {
	Kernel kernels.Kernel
	X      points.Set
	// Y holds the right-hand sides as its columns: the targets, then the trend's functions.
	Y points.Set
	// The noise is Noise·I + diag(NoiseVar) + NoiseCov. The last two may be empty.
	Noise    float64
	NoiseVar []float64
	NoiseCov linalg.Matrix
	// MissingWeights, unless nil, has an entry for each row, of any sign. A solver
	// that gives a lower bound then sets Penalty to Σ weight·missing, for the missing
	// variances of InverseDiagonal, where it would use the weights 1/(2·noise).
	// The other solvers ignore it.
	MissingWeights []float64
	Memory         Memory
}

// NoiseAt returns the variance of the noise in row i.
func (p *Problem) NoiseAt(i int) float64 {
	v := p.Noise
	if p.NoiseVar != nil {
		v += p.NoiseVar[i]
	}
	if p.NoiseCov.Rows > 0 {
		v += p.NoiseCov.At(i, i)
	}
	return v
}

// CapPrecision returns a row's diagonal entry of A⁻¹, lowered if rounding has
// made the row seem better known than its own noise allows.
func CapPrecision(diagonal, noise float64) float64 {
	const surelyBelowOne = 1 - 0x1p-50
	if diagonal*noise < surelyBelowOne || !(1/diagonal < noise) {
		return diagonal
	}
	return math.Nextafter(1/noise, 0)
}

// SameKernel reports whether a and b are known to be one kernel, with the same
// parameters. A workspace may then reuse its values.
func SameKernel(a, b kernels.Kernel) bool { return a != nil && reflect.DeepEqual(a, b) }

// Tiled returns the vector form of k. Sum lifts a user's kernel to one that has it.
func Tiled(k kernels.Kernel) tile.Kernel { return kernels.Sum(k).(tile.Kernel) }

// Memory is a limit in bytes on the large arrays of one call.
type Memory int64

// Allow refuses a task that needs more numbers than fit, and names the way out.
func (m Memory) Allow(numbers float64, task, remedy string) error {
	if need := 8 * numbers; need > float64(m) {
		return fault.Errorf(fault.ErrTooLarge, "%v: %s needs %s of memory and the limit is %s; %s, or raise the limit with %v",
			fault.ErrTooLarge, task, formatBytes(need), formatBytes(float64(m)), remedy, fault.Use("MaxMemory", ""))
	}
	return nil
}

func formatBytes(n float64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for n >= 1024 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", n, units[0])
}
