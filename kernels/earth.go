package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/globe"
	"example.com/covary/internal/numeric/jet"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Earth returns k on the chord, in km, between two places on a globe of radius
// 6371 km. It takes two columns in degrees: the longitude, from −180 or from 0,
// and then the latitude. Unlike the great circle, the chord keeps every such k
// valid; up to 1,000 km the two differ by 0.1% or less.
//
// k is made of kernels of distance with one length each, such as [Matern32].
// A custom kernel sees three Cartesian coordinates.
func Earth(k Kernel) Kernel { return earth{lift(k)} }

const earthName = "earth"

func init() {
	entry := Entry{
		Name: earthName, Args: []string{"kernel"},
		Formula: "the kernel on the chord, in km, between (longitude, latitude) pairs", Use: "places on the globe",
	}
	vocabulary[earthName] = word{entry, func(call expr.Node, args map[string]expr.Node) (term, error) {
		if len(args) == 0 {
			return nil, call.Errorf("earth needs a kernel, as in earth(matern32(length=500))")
		}
		inner, err := read(args["kernel"])
		return earth{inner}, err
	}}
}

type earth struct{ inner term }

func (k earth) size() int                { return k.inner.size() }
func (k earth) with(params []Param) term { return earth{k.inner.with(params)} }
func (k earth) describe() Node           { return Node{Name: earthName, Parts: []Kernel{k.inner}} }
func (k earth) String() string           { return display(k) }

// Traits implements traits.Provider.
func (earth) Traits() traits.Traits {
	return traits.Traits{Operator: traits.Mapping, Globe: true, Cost: traits.Cost{Fixed: 1}}
}

func (k earth) check(x points.Set) error {
	if x.Dim != 0 && x.Dim != 2 {
		return fmt.Errorf("%w: earth takes two columns, the longitude and the latitude, not %d; "+
			"name them, as in select([0, 1], earth(matern32))", ErrModel, x.Dim)
	}
	if err := checkIsotropic(k.inner); err != nil {
		return err
	}
	if err := k.inner.check(points.Set{}); err != nil || x.Len == 0 {
		return err
	}
	return globe.Check(x.Column(0), x.Column(1))
}

// checkIsotropic refuses a kernel that depends on more than the distance.
func checkIsotropic(t term) error {
	switch k := t.(type) {
	case foreign:
		return nil
	case interface{ parts() operands }:
		for _, part := range k.parts() {
			if err := checkIsotropic(part); err != nil {
				return err
			}
		}
		return nil
	case leaf:
		if r, ok := k.formula.(radial); ok && len(r.lengths) > 1 {
			return fmt.Errorf("%w: %s has %d lengths, but on the globe there is one, in km", ErrModel, k.form.name, len(r.lengths))
		} else if ok || k.form == constantForm {
			return nil
		}
	}
	return fmt.Errorf("%w: earth takes kernels of distance, such as rbf, rq and the materns, and %s is not one", ErrModel, t.describe().Name)
}

func (k earth) Eval(x, y []float64) float64 {
	room := make([]float64, 6)
	globe.Place(room[:3], x[:1], x[1:2])
	globe.Place(room[3:], y[:1], y[1:2])
	return k.inner.Eval(room[:3:3], room[3:])
}

func inSpace(t tile.Tile) tile.Tile {
	t.X = globe.Place(t.Take(3*t.X.Len), t.X.Column(0), t.X.Column(1))
	t.Y = globe.Place(t.Take(3*t.Y.Len), t.Y.Column(0), t.Y.Column(1))
	return t
}

func (k earth) Fill(dst []float64, t tile.Tile) { k.inner.Fill(dst, inSpace(t)) }

func (k earth) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.inner.Differentiate(dst, inSpace(t), w, grad)
}

// Jet implements jet.Provider. A slope is per degree.
func (k earth) Jet(moving []bool) (jet.Kernel, error) {
	inSpace := slices.Repeat([]bool{slices.Contains(moving, true)}, 3)
	return mappedJet(k.inner, inSpace, func(dst, x []jet.Number) {
		sinLon, cosLon := phase(x[0], jet.Number{}, 360).SinCos()
		sinLat, cosLat := phase(x[1], jet.Number{}, 360).SinCos()
		parallel := cosLat.Scale(globe.Radius)
		dst[0], dst[1], dst[2] = parallel.Times(cosLon), parallel.Times(sinLon), sinLat.Scale(globe.Radius)
	})
}
