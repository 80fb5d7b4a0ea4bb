package linalg

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MB pages under a large matrix. Each of its rows
// otherwise lies in pages of its own, and a sweep down a block of columns misses
// the address-translation cache at every row.
func preferHugePages(data []float64) {
	const large = 1 << 20 // numbers; the allocator starts such a block on a page
	if len(data) >= large {
		// This is only advice: a kernel that refuses it loses nothing but speed.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 8*len(data)), unix.MADV_HUGEPAGE)
	}
}
