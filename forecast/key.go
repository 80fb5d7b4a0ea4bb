package forecast

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strconv"
	"strings"

	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/panel"
)

// Key tells a series from the others of its collection.
type Key []KeyPart

// KeyPart is a series' cell in one of the columns of [Spec.By].
type KeyPart struct{ Column, Value string }

// String names the series, as in "shop north, product 12".
func (k Key) String() string {
	parts := make([]string, len(k))
	for j, part := range k {
		parts[j] = part.Column + " " + safetext.Shorten(part.Value, 60)
	}
	return strings.Join(parts, ", ")
}

// MarshalJSON writes an object, with each column's value.
func (k Key) MarshalJSON() ([]byte, error) {
	object := map[string]string{}
	for _, part := range k {
		object[part.Column] = part.Value
	}
	return json.Marshal(object)
}

// ID is the same for all spellings of a key, and differs between keys.
func (k Key) ID() string {
	var id []byte
	for _, part := range k {
		id = strconv.AppendQuote(id, panel.Fold(part.Value))
	}
	return string(id)
}

// Rank is a hash of the key's ID. It puts series in an order that does not depend on how their rows were stored.
func (k Key) Rank() uint64 {
	sum := sha256.Sum256([]byte(k.ID()))
	return binary.BigEndian.Uint64(sum[:])
}
