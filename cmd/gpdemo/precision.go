package main

import (
	"errors"
	"strconv"
)

// precision is a flag for the reciprocal of a variance. It is 0 until it is given.
type precision float64

func (p *precision) String() string { return strconv.FormatFloat(float64(*p), 'g', -1, 64) }
func (p *precision) Type() string   { return "NUMBER" }

func (p *precision) Set(text string) error {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !(v >= 1e-300 && v <= 1e300) {
		return errors.New("give a positive, finite number")
	}
	*p = precision(v)
	return nil
}
