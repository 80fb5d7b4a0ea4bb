package spatial

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"html"
	"io"
	"math"
	"slices"

	"example.com/covary/gp"
)

// Band is a layer of a raster: a value for each cell, or NaN where there is none.
type Band struct {
	Name   string
	Values []float64
}

// WriteGeoTIFF writes the bands as a GeoTIFF of 64-bit numbers. Degrees are marked as WGS 84.
// Other places keep their coordinates, with no reference system: the data do not name one.
//
// Go's TIFF libraries write neither floating-point samples nor these tags.
func (g *Grid) WriteGeoTIFF(w io.Writer, bands ...Band) error {
	const headerSize, mostBytes = 8, 1 << 31
	cells := g.Columns * g.Rows
	if len(bands) == 0 || slices.ContainsFunc(bands, func(b Band) bool { return len(b.Values) != cells }) {
		return fmt.Errorf("%w: a raster needs some bands, each with a value for all %d cells", gp.ErrData, cells)
	}
	size := 8 * int64(cells) * int64(len(bands))
	if size > mostBytes || len(bands) > math.MaxUint16 {
		return fmt.Errorf("%w: the raster would be above 2 GiB; take larger cells or fewer bands", gp.ErrTooLarge)
	}
	// A buffered writer keeps its first error for Flush.
	out, directory := bufio.NewWriter(w), uint32(headerSize+size)
	put := func(data any) { _ = binary.Write(out, binary.LittleEndian, data) }
	put([]byte("II*\x00"))
	put(directory)
	for _, band := range bands {
		put(band.Values)
	}
	tags := g.tags(bands, headerSize)
	put(uint16(len(tags)))
	// A value of more than four bytes follows the directory, and its entry says where.
	var long []byte
	for _, tag := range tags {
		value, _ := binary.Append(nil, binary.LittleEndian, tag.value)
		put([]uint16{tag.number, tag.kind})
		put(uint32(len(value)) / sizes[tag.kind])
		if len(value) <= 4 {
			put(append(value, 0, 0, 0)[:4])
			continue
		}
		put(directory + uint32(2+12*len(tags)+4+len(long)))
		long = append(append(long, value...), make([]byte, len(value)%2)...)
	}
	put(uint32(0)) // there is no further image
	put(long)
	return out.Flush()
}

// tag is an entry of a TIFF's directory.
type tag struct {
	number, kind uint16
	value        any
}

// The kinds of value, and the bytes that each takes.
const tiffText, tiffShort, tiffLong, tiffDouble = 2, 3, 4, 12

var sizes = map[uint16]uint32{tiffText: 1, tiffShort: 2, tiffLong: 4, tiffDouble: 8}

// tags are in the order of their numbers. Each band is one strip, and the first starts at the offset.
func (g *Grid) tags(bands []Band, offset uint32) []tag {
	size, count := uint32(8*g.Columns*g.Rows), len(bands)
	var offsets []uint32
	names := "<GDALMetadata>"
	for i, band := range bands {
		offsets = append(offsets, offset+uint32(i)*size)
		// GDAL takes the escapes off twice.
		names += fmt.Sprintf(`<Item name="DESCRIPTION" sample="%d" role="description">%s</Item>`, i, html.EscapeString(html.EscapeString(band.Name)))
	}
	tags := []tag{
		{256, tiffLong, uint32(g.Columns)},
		{257, tiffLong, uint32(g.Rows)},
		{258, tiffShort, slices.Repeat([]uint16{64}, count)}, // bits in a sample
		{259, tiffShort, uint16(1)},                          // no compression
		{262, tiffShort, uint16(1)},                          // zero is black
		{273, tiffLong, offsets},
		{277, tiffShort, uint16(count)},
		{278, tiffLong, uint32(g.Rows)}, // in a strip
		{279, tiffLong, slices.Repeat([]uint32{size}, count)},
		{284, tiffShort, uint16(2)},                         // band after band
		{338, tiffShort, make([]uint16, count-1)},           // the other bands are no colours
		{339, tiffShort, slices.Repeat([]uint16{3}, count)}, // floating point
		{33550, tiffDouble, []float64{g.Cell, g.Cell, 0}},
		{33922, tiffDouble, []float64{0, 0, 0, g.Left, g.Top, 0}},
		{34735, tiffShort, []uint16{1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326}}, // geographic, cells are areas, WGS 84
		{42112, tiffText, []byte(names + "</GDALMetadata>\x00")},
		{42113, tiffText, []byte("nan\x00")}, // no data
	}
	return slices.DeleteFunc(tags, func(t tag) bool { return (t.number == 338 && count == 1) || (t.number == 34735 && !g.Degrees) })
}
