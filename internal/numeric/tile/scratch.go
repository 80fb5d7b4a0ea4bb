package tile

import "example.com/covary/internal/numeric/points"

// Scratch is one goroutine's space for tiles that it cuts itself.
type Scratch struct{ arena *arena }

// Borrow returns scratch space, which is to be released.
func Borrow() Scratch { return Scratch{arenas.Get().(*arena)} }

// Release gives the space back.
func (s Scratch) Release() { arenas.Put(s.arena) }

// Tile returns the pairs of x and y. It overwrites the buffers of the tile before it.
func (s Scratch) Tile(x, y points.Set) Tile { return Tile{X: x, Y: y, scratch: s.arena[:]} }
