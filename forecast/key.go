package forecast

import (
	"encoding/json"
	"strings"

	"example.com/covary/internal/files/safetext"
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
