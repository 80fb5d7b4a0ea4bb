package safetext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestControlsAreSpelledOut(t *testing.T) {
	assert.Equal(t, `\x1b[2J a b \u009b\u202e é 温`+"\uFFFD", Line("\x1b[2J a\nb\t\u009b\u202e é 温\xff"))
	assert.Equal(t, "a\n\tb\\r", Block("a\n\tb\r"))
	assert.Equal(t, "{\n\"\\u009b\\u007fé\"}", JSON("{\n\"\u009b\x7fé\"}"))
}

func TestShorten(t *testing.T) {
	assert.Equal(t, "éé…", Shorten("éééé", 3))
	assert.Equal(t, "ééé", Shorten("ééé", 3))
}
